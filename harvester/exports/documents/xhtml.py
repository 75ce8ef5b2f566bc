"""A document as XHTML: metadata in the head, a div.page for each page, then the links."""

import json
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

from extractors.errors import ExtractionError
from extractors.files import replacing
from extractors.model import Page
from extractors.text.blocks import paragraphs_markup
from extractors.text.markup import Element, local_name, parse_xml, xml_safe
from harvester.exports.documents.text import facts_of
from harvester.exports.naming import Namer
from harvester.records import Record

_STYLE = (
    "p, td, th { white-space: pre-wrap } li { white-space: pre-line } "
    "ol > li:not([value]) { list-style: none } "
    ".page + .page, .links { border-top: 1px solid #888 } "
    "table { border-collapse: collapse; margin: 1em 0 } "
    "td, th { border: 1px solid #bbb; padding: 0.2em 0.5em }"
)
_STRUCTURE = {"p", "pre", "table", "caption", "thead", "tbody", "tr", "td", "th", "ul", "ol", "li", "del"}
_STRUCTURE |= {f"h{level}" for level in range(1, 7)}
_MEMBER_FACTS = ("mime", "title", "date", "status", "reason")
_FOLLOWABLE = ("http://", "https://", "ftp://", "mailto:")


def write_xhtml(families: Iterable[Sequence[Record]], out: Path) -> int:
    """A file for each document with its members. Returns their number."""
    out.mkdir(parents=True, exist_ok=True)
    namer, written = Namer(), 0
    for family in families:
        with replacing(out / namer.path_for(family[0], ".xhtml")) as draft:
            draft.write_bytes(as_xhtml(family).encode())
        written += 1
    return written


def as_xhtml(records: Sequence[Record]) -> str:
    """One XHTML document for the first record, with the others, its members, inside."""
    top = records[0]
    members = [
        _member(member.id.removeprefix(f"{top.id}!/"), facts_of(member), member.links, member.pages)
        for member in records[1:]
    ]
    return render_xhtml(top.title or top.name, facts_of(top), top.links, top.pages, members)


def render_xhtml(
    title: str | None,
    metadata: Mapping[str, Any],
    links: Iterable[str],
    pages: Iterable[Page],
    members: Iterable[str] = (),
) -> str:
    """Well formed, whatever the values hold. A list in `metadata` gives one meta element for each item."""
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        "<!DOCTYPE html>",
        '<html xmlns="http://www.w3.org/1999/xhtml">',
        "<head>",
        '<meta charset="UTF-8"/>',
        f"<title>{escape(title or '')}</title>",
        *(line for name, value in metadata.items() for line in _meta(name, value)),
        f"<style>{_STYLE}</style>",
        "</head>",
        "<body>",
        *(_page(page, f' id="page-{page.number}"') for page in pages),
        *_link_list(links),
        *members,
    ]
    return xml_safe("\n".join([*lines, "</body>", "</html>", ""]))


def _member(path: str, facts: Mapping[str, Any], links: Iterable[str], pages: Iterable[Page]) -> str:
    """A div.member, to be given to `render_xhtml` with the container."""
    data = _data({"path": path} | {key: facts.get(key) for key in _MEMBER_FACTS})
    lines = [f"<h2>{escape(path)}</h2>", *map(_page, pages), *_link_list(links)]
    return "\n".join([f'<div class="member"{data}>', *lines, "</div>"])


def _meta(name: str, value: Any) -> list[str]:
    # To a browser these two names are instructions, and a harvested document gives none.
    if name.lower() in ("referrer", "viewport"):
        name = f"document-{name}"
    values = [item for item in (value if isinstance(value, list | tuple) else [value]) if item is not None]
    texts = (item if isinstance(item, str) else json.dumps(item, ensure_ascii=False) for item in values)
    return [f'<meta name="{escape(name)}" content="{escape(text)}"/>' for text in texts]


def _page(page: Page, anchor: str = "") -> str:
    facts = {"number": page.number, "label": page.label, "method": page.method, "quality": page.quality}
    return f'<div class="page"{anchor}{_data(facts)}>\n{_body(page)}\n</div>'


def _data(facts: Mapping[str, Any]) -> str:
    return "".join(f' data-{key}="{escape(str(value))}"' for key, value in facts.items() if value is not None)


def _body(page: Page) -> str:
    if page.html:
        try:
            return _inner(parse_xml(f"<div>{xml_safe(page.html)}</div>".encode()))
        except ExtractionError:
            pass  # The text says the same, without the structure.
    return paragraphs_markup(page.text)


def _inner(element: Element) -> str:
    """A fragment may have come from an archive that others can write to, so only bare structure passes."""
    parts = [escape(element.text or "", quote=False)]
    for child in element:
        name = local_name(child)
        if name in _STRUCTURE:
            numbers = (key for key in ("colspan", "rowspan", "value") if child.get(key, "").isdecimal())
            attributes = "".join(f' {key}="{child.get(key)}"' for key in numbers)
            parts.append(f"<{name}{attributes}>{_inner(child)}</{name}>")
        elif name:
            parts.append("<br/>" if name == "br" else _inner(child))
        parts.append(escape(child.tail or "", quote=False))
    return "".join(parts)


def _link_list(links: Iterable[str]) -> list[str]:
    items = [f"<li>{_link(link)}</li>" for link in links]
    return ['<ul class="links">', *items, "</ul>"] if items else []


def _link(address: str) -> str:
    text = escape(address)
    return f'<a href="{text}">{text}</a>' if address.lower().startswith(_FOLLOWABLE) else text
