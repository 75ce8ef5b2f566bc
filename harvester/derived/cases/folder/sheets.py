"""The sheets that show how a volume was read: its Table of Cases, and its pagination."""

from collections.abc import Iterator
from pathlib import Path

from extractors.sheets import SheetWriter
from extractors.usreports.model import Leaf
from harvester.derived.cases.edition import Edition

TABLE_SHEET = "table-of-cases.csv"
PAGES_SHEET = "pages.csv"


def write_review_sheets(folder: Path, edition: Edition, leaves: dict[str, list[Leaf]]) -> None:
    """`leaves` has each print's pages, by its MD5."""
    with SheetWriter(
        folder / PAGES_SHEET, ("pdf_page", "page", "section", "source_md5"), quote_all=True
    ) as sheet:
        for md5, of_print in leaves.items():
            for leaf in of_print:
                sheet.write(
                    {
                        "pdf_page": leaf.pdf_page,
                        "page": leaf.label,
                        "section": leaf.section,
                        "source_md5": md5,
                    }
                )
    columns = ("caption", "page", "pdf_page", "case_id", "listed_on_pdf_page")
    with SheetWriter(folder / TABLE_SHEET, columns, quote_all=True) as sheet:
        for row in _table_rows(edition, leaves):
            sheet.write(dict(zip(columns, row, strict=True)))


def _table_rows(edition: Edition, leaves: dict[str, list[Leaf]]) -> Iterator[tuple[object, ...]]:
    named: dict[tuple[str, int], list[str]] = {}
    for case in edition.cases.values():
        for name in case.names:
            named.setdefault((name, case.first_page), []).append(case.id)
    for each in edition.prints:
        pdf_pages = {leaf.number: leaf.pdf_page for leaf in leaves[each.md5] if leaf.number}
        for entry in each.entries:
            if not entry.pages:
                yield entry.name, None, None, None, entry.listed_on
            for page in entry.pages:
                ids = named.get((entry.name, page)) or named.get((entry.name, page - 1), [])
                yield entry.name, page, pdf_pages.get(page), " ".join(ids), entry.listed_on
