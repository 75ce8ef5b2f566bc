"""A document of the folder as an HTML page, with its heading, its links and its source."""

from collections.abc import Iterator, Sequence
from datetime import date
from html import escape
from itertools import zip_longest
from typing import NamedTuple
from urllib.parse import unquote

from extractors.text.dates import MONTHS
from extractors.usreports.model import Case
from harvester.derived.cases.edition import Print
from harvester.derived.cases.folder.contents import Document, volume_name
from harvester.derived.cases.typography.markup import anchor

STYLESHEET = "style.css"


class Text(NamedTuple):
    html: str
    # Where each writing is anchored, if not at its first page.
    writing_ids: Sequence[str] = ()


def html_page(title: str, body: str, *, root: str, metas: str = "") -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<title>{escape(title)}</title>\n{metas}<link rel="stylesheet" href="{root}{STYLESHEET}">\n'
        f"</head>\n<body>\n{body}</body>\n</html>\n"
    )


def render_document(
    document: Document, text: Text, before: Document | None, after: Document | None, *, has_pdf: bool
) -> str:
    links = [f'<a href="index.html">{volume_name(document.volume)}</a>']
    if has_pdf:
        links.append(f'<a href="{document.stem}.pdf">PDF</a>')
    for relation, label, other in (("prev", "Previous", before), ("next", "Next", after)):
        if other:
            links.append(
                f'<a rel="{relation}" href="{other.stem}.html">{label}: {escape(other.reference)}</a>'
            )
    nav = f"<nav>{' '.join(links)}</nav>\n"
    days = sorted({case.decided for case in document.cases if case.decided})
    cited = document.reference + (f" ({days[0][:4]})" if days else "")
    facts = (
        f"<p>{'; '.join(map(long_date, days))}</p>\n"
        if document.is_orders
        else _facts(document.cases[0], text.writing_ids)
    )
    flags = "".join(
        f'<p class="flag">To check: {escape(case.title)}: {escape(flag)}</p>\n'
        for case in document.cases
        for flag in case.public_flags
    )
    source = document.source
    edition = " (preliminary print)" if source.edition == "preliminary" else ""
    body = (
        f"{nav}<header>\n<h1>{escape(document.title)}</h1>\n"
        f'<p class="citation">{escape(cited)}{edition}</p>\n{facts}{flags}</header>\n'
        f"<main>\n{text.html}</main>\n{nav}<footer>{source_line(source)}</footer>\n"
    )
    metas = "".join(
        f'<meta name="{name}" content="{escape(value)}">\n' for name, value in _metas(document, days) if value
    )
    return html_page(f"{document.title}, {cited}", body, root="../../", metas=metas)


def render_forwarding(address: str) -> str:
    """What stands in for a slip once its case has a page, so that links to the slip still work."""
    body = f'<p>This slip opinion is now <a href="{address}">in the United States Reports</a>.</p>\n'
    refresh = f'<meta http-equiv="refresh" content="0; url={address}">\n'
    return html_page("Superseded slip opinion", body, root="../../", metas=refresh)


def source_line(source: Print) -> str:
    address = _public_address(source)
    shown = unquote(address.removeprefix("file:")) if address.startswith("file:") else address
    return f"Source: {escape(shown)} (MD5 {source.md5})"


def _public_address(source: Print) -> str:
    """Of a local file only the name, since its folders are the keeper's own affair."""
    return f"file:{source.url.rpartition('/')[2]}" if source.url.startswith("file:") else source.url


def long_date(day: str) -> str:
    parsed = date.fromisoformat(day)
    return f"{MONTHS[parsed.month - 1]} {parsed.day}, {parsed.year}"


def docket_line(case: Case) -> str:
    dockets = [docket for docket in (case.docket, *case.other_dockets) if docket]
    label = "Nos." if len(dockets) > 1 else "No."
    return f"{label} {escape('; '.join(dockets))}" if dockets else ""


def _facts(case: Case, writing_ids: Sequence[str]) -> str:
    events = (("Argued", case.argued), ("Decided", case.decided))
    facts = [docket_line(case), *(f"{event} {long_date(day)}" for event, day in events if day)]
    page = "PDF page" if case.is_slip else "p."
    writings = "".join(
        f'<li><a href="#{name or anchor(each.first_page)}">{each.kind.capitalize()}'
        f"{f': {escape(each.author)}' if each.author else ''}, {page} {each.first_page}</a></li>"
        for each, name in zip_longest(case.writings, writing_ids)
    )
    parts = (
        f"<p>{line}</p>\n" for line in (" · ".join(filter(None, facts)), escape(case.court_below)) if line
    )
    return "".join(parts) + (f'<ul class="writings">{writings}</ul>\n' if writings else "")


def _metas(document: Document, days: list[str]) -> Iterator[tuple[str, str]]:
    """A page of orders has a caption and a docket for each of its cases."""
    yield "citation", document.citation
    for case in document.cases:
        yield "caption", case.caption
        yield "docket", case.docket
        yield "other_dockets", "; ".join(case.other_dockets)
        yield "argued", case.argued
    yield from (("decided", day) for day in days)
    yield "source_url", _public_address(document.source)
    yield "source_md5", document.source.md5
