"""For benchmarks.us_reports: italics against Poppler's fonts, and the words of the flowing form."""

import csv
import re
import subprocess
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from lxml import etree, html

# Runs of text, each with "italic", "small-caps" or "".
Runs = Iterable[tuple[str, str]]

_LETTERS = re.compile(r"[^\W\d_]+")
# Poppler places text in pixels, three to two points. The typesetter's line stands above this.
_TOP_OF_PAGE = 150


def styled_words(pdf: Path, folder: Path) -> dict[str, tuple[int, int]]:
    """For each style: the words that both readings give it, and those that either does.

    A word is known by its page, its letters, and how often they have stood on that page before.
    """
    with (folder / "pages.csv").open(encoding="utf-8", newline="") as lines:
        pdf_pages = {row["page"]: row["pdf_page"] for row in csv.DictReader(lines)}
    ours = {
        pdf_pages[page.get("value")]: _words(_our_runs(page))
        for file in folder.glob("*_*.html")
        for page in html.parse(file).getroot().find_class("page")
    }
    command = ["pdftohtml", "-xml", "-i", "-q", "-stdout", "-fontfullname", str(pdf)]
    fonts: dict[str, str] = {}
    both: Counter[str] = Counter()
    either: Counter[str] = Counter()
    for page in etree.fromstring(subprocess.check_output(command), etree.XMLParser(recover=True)):
        fonts |= {font.get("id"): font.get("family") for font in page.iter("fontspec")}
        if own := ours.get(page.get("number")):
            theirs = _words(_poppler_runs(page, fonts))
            both.update(style for *_, style in own & theirs)
            either.update(style for *_, style in own | theirs)
    return {style: (both[style], either[style]) for style in ("italic", "small-caps")}


def flowing_words(printed: Path, flowing: Path) -> tuple[int, int]:
    """The words that both folders' documents have, and those that either has. Hyphens are left out."""
    both = either = 0
    for file in printed.glob("*/*/*.*.html"):
        pages, flow = (html.parse(each).getroot() for each in (file, flowing / file.relative_to(printed)))
        for added in [*pages.find_class("head"), *flow.find_class("star"), *flow.find_class("pnum")]:
            added.drop_tree()
        texts = (
            "\n".join(filter(None, (each.text_content() for each in pages.xpath(path))))
            for path in ("//pre[not(@class)]", "//pre[@class='notes']")
        )
        ours = _counted(" ".join(each.text_content() for each in flow.find_class("flowing")))
        # The hyphen of "official- and personal-capacity" breaks no word.
        theirs = _counted(re.sub(r"(?<=\w)-\n\s*(?!and )", "", " ".join(texts)))
        both, either = both + (ours & theirs).total(), either + (ours | theirs).total()
    return both, either


def _counted(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text.replace("-", "")))


def _words(runs: Runs) -> set[tuple[str, int, str]]:
    text, styles = "", []
    for run, style in runs:
        # Poppler keeps ligatures, and sets accents apart.
        run = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", re.sub("[´˜¨ˆ¸] ?", "", run)))
        text += run
        styles += [style] * len(run)
    seen: Counter[str] = Counter()
    words = set()
    for word in _LETTERS.finditer(text):
        seen[word[0]] += 1
        words.add((word[0], seen[word[0]], styles[word.start()]))
    return words


def _our_runs(page: html.HtmlElement) -> Iterator[tuple[str, str]]:
    for text in page.xpath(".//pre//text() | text()"):
        parent = text.getparent().getparent() if text.is_tail else text.getparent()
        around = {each.get("class", each.tag) for each in (parent, *parent.iterancestors())}
        yield text, "italic" if "i" in around else "small-caps" if "sc" in around else ""


def _poppler_runs(page: etree._Element, fonts: dict[str, str]) -> Iterator[tuple[str, str]]:
    end = 0
    for run in page.iter("text"):
        if int(run.get("top")) > _TOP_OF_PAGE:
            font, left = fonts[run.get("font")], int(run.get("left"))
            yield "" if abs(left - end) <= 1 else " ", ""
            yield "".join(run.itertext()), "italic" if "Italic" in font else "small-caps" * ("SC-" in font)
            end = left + int(run.get("width"))
