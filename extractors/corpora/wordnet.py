"""WordNet's data files, as words and their glosses."""

import re
from pathlib import Path

from extractors.errors import ExtractionError
from extractors.model import Content, Page
from extractors.ocr.quality import score_text
from extractors.text.charsets import decode
from extractors.text.cleaning import clean_text

PARTS_OF_SPEECH = {"data.noun": "noun", "data.verb": "verb", "data.adj": "adjective", "data.adv": "adverb"}

# A search finds pages, and all nouns on one would be found by any two words.
_SYNSETS_A_PAGE = 100
_LICENCE_LINE = re.compile(r"  \d+ ?(.*)")
_SYNSET = re.compile(r"\d{8} \d\d [nvasr] ([0-9a-f]{2}) ([^|]*)\|(.*)")
# Says where an adjective may stand.
_POSITION = re.compile(r"\((a|p|ip)\)$")


def read_glosses(file: Path, part_of_speech: str) -> Content:
    """A line for each set of synonyms: `word, word: gloss`."""
    licence, lines = [], []
    for number, line in enumerate(decode(file.read_bytes()).splitlines(), 1):
        if notice := _LICENCE_LINE.fullmatch(line):
            licence.append(notice[1])
        elif synset := _SYNSET.fullmatch(line):
            words = synset[2].split()[: 2 * int(synset[1], 16) : 2]
            written = ", ".join(_POSITION.sub("", word).replace("_", " ") for word in words)
            lines.append(f"{written}: {synset[3].strip()}")
        elif line.strip():
            raise ExtractionError(f"Line {number} of the {part_of_speech}s is not in WordNet's format.")
    texts = [
        clean_text("\n".join(lines[start : start + _SYNSETS_A_PAGE]))
        for start in range(0, len(lines), _SYNSETS_A_PAGE)
    ]
    return Content(
        pages=[Page(number, text, quality=score_text(text)) for number, text in enumerate(texts, 1)],
        page_count=len(texts),
        title=f"WordNet: {part_of_speech}s",
        metadata={
            "language": "en",
            "part_of_speech": part_of_speech,
            "synsets": len(lines),
            "licence": clean_text(" ".join(" ".join(licence).split())),
        },
    )
