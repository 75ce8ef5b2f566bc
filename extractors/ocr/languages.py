"""Tesseract's languages: which are installed, and which of them a page is in."""

import os
import shutil
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

ORIENTATION_DATA = "osd"
_DATA_FOLDERS = ("share/tesseract-ocr/*/tessdata", "share/tessdata", "share/tesseract/tessdata")

# The languages that a word list tells, by their ISO 639-1 codes.
CODES = {
    **{"en": "eng", "fr": "fra", "de": "deu", "es": "spa", "it": "ita", "pt": "por", "nl": "nld"},
    **{"ca": "cat", "ro": "ron", "sv": "swe", "nb": "nor", "da": "dan", "is": "isl", "fi": "fin"},
    **{"hu": "hun", "lt": "lit", "lv": "lav", "pl": "pol", "cs": "ces", "sk": "slk", "sl": "slv"},
    **{"sh": "hrv", "tr": "tur", "id": "ind", "tl": "fil", "vi": "vie", "el": "ell", "ru": "rus"},
    **{"uk": "ukr", "bg": "bul", "mk": "mkd"},
}
# By the names that Tesseract's detector gives to scripts. The commonest language comes first.
SCRIPTS = {
    "Arabic": ("ara", "fas", "urd"),
    "Armenian": ("hye",),
    "Bengali": ("ben",),
    "Cyrillic": ("rus", "ukr", "bul", "srp", "mkd", "bel"),
    "Devanagari": ("hin", "mar", "nep", "san"),
    "Fraktur": ("frk", "deu_latf"),
    "Greek": ("ell", "grc"),
    "Han": ("chi_sim", "chi_tra", "jpn"),
    "Hangul": ("kor",),
    "Hebrew": ("heb", "yid"),
    "Hiragana": ("jpn",),
    "Japanese": ("jpn",),
    "Katakana": ("jpn",),
    "Korean": ("kor",),
    "Tamil": ("tam",),
    "Thai": ("tha",),
}
_NAMES = {
    **{"eng": "English", "fra": "French", "deu": "German", "spa": "Spanish", "ita": "Italian"},
    **{"por": "Portuguese", "nld": "Dutch", "cat": "Catalan", "ron": "Romanian", "swe": "Swedish"},
    **{"nor": "Norwegian", "dan": "Danish", "isl": "Icelandic", "fin": "Finnish", "hun": "Hungarian"},
    **{"lit": "Lithuanian", "lav": "Latvian", "pol": "Polish", "ces": "Czech", "slk": "Slovak"},
    **{"slv": "Slovene", "hrv": "Croatian", "tur": "Turkish", "ind": "Indonesian", "fil": "Filipino"},
    **{"vie": "Vietnamese", "ell": "Greek", "rus": "Russian", "ukr": "Ukrainian", "bul": "Bulgarian"},
    **{"mkd": "Macedonian", "ara": "Arabic", "hye": "Armenian", "ben": "Bengali", "hin": "Hindi"},
    **{"frk": "Fraktur", "chi_sim": "Chinese", "kor": "Korean", "heb": "Hebrew", "jpn": "Japanese"},
    **{"tam": "Tamil", "tha": "Thai"},
}


def installed_languages() -> list[str]:
    """Tesseract's codes, such as "eng". Empty when there is no language data, and so no OCR."""
    return sorted(installed_data() - {ORIENTATION_DATA})


def installed_data() -> set[str]:
    folder = data_folder()
    return {file.stem for file in folder.glob("*.traineddata")} if folder else set()


def without_word_list(codes: Iterable[str]) -> list[str]:
    """Those, such as Latin, that only a trial reading can tell."""
    known = {*CODES.values(), *(code for script in SCRIPTS.values() for code in script)}
    return [code for code in codes if code not in known]


def package_of(code: str) -> str:
    """Debian's name."""
    return f"tesseract-ocr-{code.replace('_', '-')}"


def advice_on(code: str) -> str:
    return (
        f"It seems to have pages in {_NAMES.get(code, code)}, which Tesseract lacks, so their text may be "
        f"wrong. Install the language (Debian: {package_of(code)}), and read them again."
    )


def data_folder() -> Path | None:
    return _find_data(os.environ.get("TESSDATA_PREFIX"))


@cache
def _find_data(chosen: str | None) -> Path | None:
    if chosen:
        folders = [Path(chosen), Path(chosen, "tessdata")]
    else:
        program = shutil.which("tesseract")
        roots: list[str | Path] = [
            *([Path(program).parent.parent] if program else []),
            sys.prefix,
            "/usr",
            "/usr/local",
            "/opt/homebrew",
        ]
        folders = [
            folder
            for root in roots
            for name in _DATA_FOLDERS
            for folder in sorted(Path(root).glob(name), reverse=True)
        ]
    return next((folder for folder in folders if any(folder.glob("*.traineddata"))), None)
