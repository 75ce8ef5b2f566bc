"""ALTO, the XML in which Chronicling America and many libraries ship their OCR."""

from pathlib import Path

from extractors.formats.contents import make_content
from extractors.formats.scans.layers import layer_page
from extractors.model import Content
from extractors.ocr.hyphens import LINE_END_HYPHEN
from extractors.options import ReadOptions
from extractors.text.markup import Element, local_name, parse_xml


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    root = parse_xml(file.read_bytes())
    pages = [
        layer_page(number, map(_block, page.iter("{*}TextBlock")), page.get("PRINTED_IMG_NR"))
        for number, page in enumerate(root.iter("{*}Page"), 1)
    ]
    return make_content(pages, options)


def _block(block: Element) -> str:
    return "\n".join(filter(None, map(_line, block.iter("{*}TextLine")))).replace(
        f"{LINE_END_HYPHEN}\n", LINE_END_HYPHEN
    )


def _line(line: Element) -> str:
    words = list(line.iter("{*}String"))
    text = " ".join(filter(None, map(_word, words)))
    is_joined = bool(words) and _is_half(words[-1], "HypPart1")
    if not is_joined and any(local_name(child) == "HYP" for child in line):
        return text.removesuffix("-") + LINE_END_HYPHEN
    return text


def _word(word: Element) -> str:
    """Both halves of a broken word may state the whole of it."""
    if _is_half(word, "HypPart2"):
        return ""
    return word.get("SUBS_CONTENT" if _is_half(word, "HypPart1") else "CONTENT", "").strip()


def _is_half(word: Element, which: str) -> bool:
    return word.get("SUBS_TYPE") == which and bool(word.get("SUBS_CONTENT"))
