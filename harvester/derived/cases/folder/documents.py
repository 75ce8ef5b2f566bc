"""The HTML documents of a volume: one for each opinion, and one for each page of orders."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from html import escape
from itertools import zip_longest
from typing import NamedTuple
from urllib.parse import unquote

from extractors.text.dates import MONTHS
from extractors.usreports.model import Case, is_term
from harvester.derived.cases.edition import Edition, Print
from harvester.derived.cases.typography.markup import anchor

STYLESHEET = "style.css"


@dataclass(slots=True)
class Document:
    # The file's name, without its extension.
    stem: str
    volume: int
    first_page: int
    last_page: int
    source: Print
    # The opinion; or else the orders that start on the page, of which there may be none.
    cases: list[Case]
    is_orders: bool
    # The orders that go on from an earlier page.
    carried_over: list[Case] = field(default_factory=list)

    @property
    def citation(self) -> str:
        return "" if is_term(self.volume) else f"{self.volume} U.S. {self.first_page}"

    @property
    def reference(self) -> str:
        return self.citation or self.cases[0].reference

    @property
    def title(self) -> str:
        return "Orders" if self.is_orders else self.cases[0].title

    @property
    def pages(self) -> range:
        return range(self.first_page, self.last_page + 1)


class Text(NamedTuple):
    html: str
    # Where each writing is anchored, if not at its first page.
    writing_ids: Sequence[str] = ()


class Contents:
    """A volume's documents in the order of their pages, and the one that holds each page and case."""

    def __init__(self, edition: Edition) -> None:
        volume = edition.number
        orders = {
            page: Document("", volume, page, page, source, [], is_orders=True)
            for page, source in edition.pages.items()
            if source.sections[page] == "orders"
        }
        opinions = []
        for case in edition.standing.values():
            if case.kind != "TABLE" or case.is_slip:
                source = edition.source(case)
                opinions.append(
                    Document("", volume, case.first_page, case.last_page, source, [case], is_orders=False)
                )
            elif case.first_page in orders:
                orders[case.first_page].cases.append(case)
                for page in filter(orders.__contains__, range(case.first_page + 1, case.last_page + 1)):
                    orders[page].carried_over.append(case)
        self.documents = sorted([*orders.values(), *opinions], key=lambda document: document.first_page)
        starts: Counter[int] = Counter()
        for document in self.documents:
            starts[document.first_page] += 1
            cited = f"{volume}.US.{document.first_page}_{starts[document.first_page]}"
            document.stem = cited if document.citation else document.cases[0].id
        self.by_page = {
            page: each for each in opinions for page in each.pages if page in edition.pages
        } | orders
        self._by_case = {case.id: document for document in opinions for case in document.cases}

    def holder(self, case: Case) -> Document | None:
        return self._by_case.get(case.id) or self.by_page.get(case.first_page)


def folder_of(volume: int) -> str:
    return f"{'slips' if is_term(volume) else 'US'}/{volume}"


def volume_name(volume: int) -> str:
    return f"Slip opinions, October Term {volume}" if is_term(volume) else f"Volume {volume}"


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
