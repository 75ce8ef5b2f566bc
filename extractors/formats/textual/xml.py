"""XML, as the text of its elements. Feeds and SVG drawings are XML too."""

import re
from html import unescape
from itertools import groupby
from pathlib import Path
from typing import Any

from lxml import etree

from extractors.formats.contents import make_content
from extractors.formats.html import links_in
from extractors.formats.office.properties import xml_facts
from extractors.model import Content
from extractors.options import ReadOptions
from extractors.text.blocks import Block, make_page
from extractors.text.markup import Element, local_name, parse_html, parse_xml
from extractors.text.web.visible import visible_blocks

_ESCAPED_HTML = re.compile(r"</(?:p|a|div|span|b|i|em|strong|li|td)>|<(?:br|img)\b[^<>]*>", re.I)
# Programs, pictures in base 64, and the settings of a flat OpenDocument.
_CODE = ("script", "style", "binData", "binary-data", "binary", "binaryData", "config-item")
# These stand apart from their neighbours even in the midst of running text.
_BLOCKS = {"p", "para", "paragraph", "br", "lb", "div", "li", "item", "title", "head", "td", "entry", "note"}
_WORDS_IN_ATTRIBUTES: Any = etree.XPath(
    " | ".join(
        f"//@{name}" for name in ("content", "Content", "CONTENT", "text", "Text", "TEXT", "UnicodeString")
    )
)


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    root = parse_xml(file.read_bytes(), recover=True)
    blocks: list[Block] = []
    links = [str(value) for value in root.xpath("//@*[local-name()='href' or local-name()='url']")]  # type: ignore[union-attr]
    for text in _texts(root):
        if _ESCAPED_HTML.search(text):
            page = parse_html(text)
            blocks += visible_blocks(page)
            links += links_in(page)
        else:
            blocks.append(text)
    facts = xml_facts(
        root,
        title="title",
        language="language",
        author="creator author",
        created="created issued published pubDate date",
        modified="modified updated lastBuildDate",
    )
    return make_content([make_page(blocks, options.layout)], options, facts, links)


def _texts(root: Element) -> list[str]:
    """Some files keep their words in attributes, and some all their data."""
    paragraphs = _paragraphs(root)
    worded = _WORDS_IN_ATTRIBUTES(root)
    if sum(map(len, worded)) > sum(map(len, paragraphs)) > 0:
        lines = groupby(worded, lambda value: value.getparent().getparent())
        return [*paragraphs, *(" ".join(values) for _, values in lines)]
    return paragraphs or [" ".join(map(str, each.values())) for each in root.iter("{*}*")]


def _paragraphs(root: Element) -> list[str]:
    """An element among words is part of their sentence; any other starts a paragraph."""
    paragraphs: list[list[str]] = [[]]
    running = [False]
    for event, node in etree.iterwalk(root, events=("start", "end", "comment", "pi")):
        name = local_name(node)
        if event == "end":
            running.pop()
        if name and (not running[-1] or name in _BLOCKS) and paragraphs[-1]:
            paragraphs.append([])
        if event == "start":
            running.append(running[-1] or name == "p" or _has_words(node))
            paragraphs[-1].append(_own_text(node, name))
        elif node.tail:
            paragraphs[-1].append(node.tail)
    return list(filter(None, (" ".join("".join(parts).split()) for parts in paragraphs)))


def _own_text(node: Element, name: str) -> str:
    if name:
        return "" if name in _CODE else node.text or ""
    # An entity is never resolved, but the names that HTML has made common need no definition.
    return unescape(node.text or "")


def _has_words(element: Element) -> bool:
    return any(text and not text.isspace() for text in (element.text, *(child.tail for child in element)))
