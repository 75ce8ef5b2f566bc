"""hOCR, the HTML in which Tesseract and the Internet Archive write OCR."""

import re
from itertools import groupby
from pathlib import Path

from extractors.formats.contents import make_content
from extractors.formats.scans.layers import layer_page
from extractors.model import Content
from extractors.options import ReadOptions
from extractors.text.markup import Element, decode_markup, parse_html, text_of

_LINES = {"ocr_line", "ocrx_line", "ocr_header", "ocr_footer", "ocr_caption", "ocr_textfloat"}
_WORDS = {"ocrx_word", "ocr_word"}
_LABEL = re.compile(r"""\blpageno\s+["']?([^;"']+)""")


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    root = parse_html(decode_markup(file.read_bytes(), options.charset))
    pages = []
    for number, page in enumerate(_of_class(root, {"ocr_page"}) or [root], 1):
        label = _LABEL.search(page.get("title", ""))
        pages.append(layer_page(number, _paragraphs(page), label[1] if label else None))
    return make_content(pages, options)


def _paragraphs(page: Element) -> list[str]:
    # A caption may be a line itself, or hold lines.
    lines = [line for line in _of_class(page, _LINES) if not _of_class(line, _LINES)]
    by_paragraph = groupby(lines or [page], lambda line: line.getparent())
    return ["\n".join(map(_line, paragraph)) for _, paragraph in by_paragraph]


def _line(line: Element) -> str:
    # A word may have an element for each letter, with white space between them.
    words = ["".join(text_of(word).split()) for word in _of_class(line, _WORDS)]
    return " ".join(filter(None, words)) or text_of(line)


def _of_class(parent: Element, classes: set[str]) -> list[Element]:
    return [each for each in parent.iterdescendants() if classes.intersection(each.get("class", "").split())]
