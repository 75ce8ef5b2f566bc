"""The index of each volume and of the whole set."""

from collections.abc import Collection, Mapping, Sequence
from html import escape
from itertools import groupby

from extractors.usreports.model import Case, is_term
from harvester.derived.cases.citing.links import order_anchor
from harvester.derived.cases.edition import Edition
from harvester.derived.cases.folder.contents import Contents, folder_of, volume_name
from harvester.derived.cases.folder.documents import (
    docket_line,
    html_page,
    long_date,
    source_line,
)
from harvester.derived.cases.folder.sheets import PAGES_SHEET, TABLE_SHEET
from harvester.derived.cases.typography.markup import anchor
from harvester.plural import counted

_EDITIONS = {
    "bound": "bound volume",
    "case": "single cases",
    "preliminary": "preliminary print",
    "excerpt": "excerpt",
    "slip": "slips without a page",
}


def volume_index(edition: Edition, contents: Contents) -> str:
    cases = list(edition.cases.values())
    title = f"United States Reports, Volume {edition.number}"
    parts = [
        f'<nav><a href="../../index.html">All volumes</a> <a href="{TABLE_SHEET}">Table of Cases (CSV)</a> '
        f'<a href="{PAGES_SHEET}">Pagination (CSV)</a></nav>\n',
        f"<header>\n<h1>{title}</h1>\n<p>{summary(edition)}</p>\n</header>\n<main>\n",
    ]
    flagged = [
        [*_cells(case, contents)[:2], escape("; ".join(case.public_flags))] for case in cases if case.flags
    ]
    parts.append(_table("<h2>To check</h2>", ("Page", "Case", "Why"), flagged))
    for kind, heading in (("opinion", "Opinions"), ("in-chambers", "Opinions in chambers")):
        rows = [[*_cells(case, contents), case.decided] for case in cases if case.kind == kind]
        parts.append(_table(f"<h2>{heading}</h2>", ("Page", "Case", "Docket", "Decided"), rows))
    orders = [case for case in cases if case.kind == "TABLE"]
    orders.sort(key=lambda case: (not case.decided, case.decided))
    if orders:
        parts.append("<h2>Orders</h2>\n")
    for day, of_day in groupby(orders, lambda case: case.decided):
        rows = [_cells(case, contents) for case in of_day]
        label = f"<summary>{long_date(day) if day else 'Undated'} ({len(rows):,})</summary>"
        parts.append(f"<details>{_table(label, ('Page', 'Case', 'Docket'), rows)}</details>\n")
    parts.append(f"</main>\n<footer>{'<br>'.join(map(source_line, edition.prints))}</footer>\n")
    return html_page(title, "".join(parts), root="../../")


def term_index(edition: Edition, contents: Contents) -> str:
    title = volume_name(edition.number)
    rows = [
        [*_cells(case, contents)[1:], case.decided, escape("; ".join(case.public_flags))]
        for case in edition.standing.values()
    ]
    body = (
        '<nav><a href="../../index.html">All volumes</a></nav>\n'
        f"<header>\n<h1>{title}</h1>\n<p>{summary(edition)}</p>\n</header>\n"
        f"<main>\n{_table('', ('Case', 'Docket', 'Decided', 'To check'), rows)}</main>\n"
    )
    return html_page(title, body, root="../../")


def set_index(summaries: Mapping[int, str]) -> str:
    rows = [
        [f'<a href="{folder_of(volume)}/index.html">{volume}{" Term" if is_term(volume) else ""}</a>', text]
        for volume, text in summaries.items()
    ]
    body = (
        "<header>\n<h1>United States Reports</h1>\n</header>\n"
        f"<main>\n{_table('', ('Volume', 'Contents'), rows)}</main>\n"
    )
    return html_page("United States Reports", body, root="")


def tally(cases: Collection[Case]) -> str:
    orders = sum(case.kind == "TABLE" for case in cases)
    flagged = sum(bool(case.flags) for case in cases)
    return f"{counted(len(cases) - orders, 'opinion')}, {counted(orders, 'order')}, {flagged:,} flagged"


def tally_of(edition: Edition) -> str:
    moved_on = len(edition.cases) - len(edition.standing)
    note = f"; {counted(moved_on, 'slip')} now in a volume" if moved_on else ""
    return tally(edition.standing.values()) + note


def summary(edition: Edition) -> str:
    kinds = " and ".join(dict.fromkeys(_EDITIONS[each.edition] for each in edition.prints))
    return f"{kinds.capitalize()}: {tally_of(edition)}"


def _cells(case: Case, contents: Contents) -> list[str]:
    name = escape(case.title)
    if holder := contents.holder(case):
        place = "" if holder.first_page == case.first_page else f"#{anchor(case.first_page)}"
        place = f"#{escape(order_anchor(case))}" if holder.is_orders else place
        name = f'<a href="{holder.stem}.html{place}">{name}</a>'
    return [str(case.first_page), name, docket_line(case)]


def _table(heading: str, columns: Sequence[str], rows: list[list[str]]) -> str:
    if not rows:
        return ""
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>\n" for row in rows)
    return (
        f"{heading}\n<table>\n<thead><tr><th>{'</th><th>'.join(columns)}</th></tr></thead>\n{body}</table>\n"
    )
