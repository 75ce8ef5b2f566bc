"""Web pages: all that a browser would show, or the article alone."""

import re
from pathlib import Path

from extractors.formats.contents import absolute, iso_time, make_content
from extractors.model import Content
from extractors.options import ReadOptions
from extractors.text.blocks import Block, make_page
from extractors.text.markup import Element, decode_markup, parse_html, text_of
from extractors.text.web.visible import visible_blocks
from extractors.types import mimes

_META_NAMES = {
    "author": ("author", "dc.creator", "dcterms.creator", "citation_author"),
    "description": ("description", "dc.description", "og:description"),
    "created": ("article:published_time", "dcterms.created", "dcterms.issued", "dc.date", "created", "date"),
    "modified": ("article:modified_time", "dcterms.modified", "last-modified", "changed"),
}
_SELF_CLOSED = re.compile(r"<(script|style|title|textarea|iframe|a)\b([^<>]*)/>")
# The article's finder would lose all that follows such nesting, which unclosed tags cause.
_TOO_DEEP_FOR_AN_ARTICLE = f"boolean({'/'.join(['*'] * 250)})"
_CDATA = re.compile(r"<!\[CDATA\[(.*?)\]\]>", re.S)


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    source = decode_markup(file.read_bytes(), options.charset)
    root = parse_xhtml(source) if mime == mimes.XHTML else parse_html(source)
    facts = _describe(root)
    blocks: list[Block] = []
    if options.article and not root.xpath(_TOO_DEEP_FOR_AN_ARTICLE):
        from extractors.text.web.articles import find_article

        blocks, found = find_article(source, root, options.base_url)
        # The page's own tag gives the time of day too.
        facts |= found | {"created": iso_time(facts["created"] or "") or found.get("created")}
    page = make_page(blocks or visible_blocks(root), options.layout)
    return make_content([page], options, facts, links_in(root, options.base_url))


def parse_xhtml(source: str) -> Element:
    """Much XHTML is not well formed, so it is read as HTML, once what HTML would misread is rewritten."""
    source = _CDATA.sub(lambda data: data[1].replace("&", "&amp;").replace("<", "&lt;"), source)
    return parse_html(_SELF_CLOSED.sub(r"<\1\2></\1>", source))


def links_in(root: Element, base_url: str | None = None) -> list[str]:
    if (base := root.find(".//base[@href]")) is not None:
        base_url = absolute(base.get("href", ""), base_url)
    targets = (link.get("href") or link.get("src") or "" for link in root.iter("a", "area", "frame"))
    return [absolute(target, base_url) for target in dict.fromkeys(targets) if target[:1] not in ("", "#")]


def _describe(root: Element) -> dict[str, str | None]:
    stated: dict[str, str] = {}
    for meta in root.iter("meta"):
        name = meta.get("name") or meta.get("property") or meta.get("http-equiv") or ""
        if value := meta.get("content"):
            stated.setdefault(name.lower(), value)
    facts = {key: next(filter(None, map(stated.get, names)), None) for key, names in _META_NAMES.items()}
    titles = (title for title in root.iter("title") if next(title.iterancestors("svg"), None) is None)
    # GPO's hearings have titles that begin with a dash.
    title = text_of(next(titles, None)).removeprefix("- ")
    return facts | {
        "title": title or stated.get("og:title") or text_of(root.find(".//h1")),
        "language": root.get("lang") or root.get("xml:lang") or stated.get("content-language"),
    }
