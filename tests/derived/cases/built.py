"""The sample volume as a file, and the sheets of a folder of cases."""

import csv

from extractors.formats.pdf.document import open_pdf
from extractors.usreports.typeset import read_leaf
from harvester.demo.volume import typeset, volume_pages


def write_volume(file, pages=None):
    file.write_bytes(typeset((pages or volume_pages()).values()))
    return file


def leaves_of(file):
    with open_pdf(file) as pdf:
        return [read_leaf(pdf, number) for number in range(1, pdf.page_count + 1)]


def preliminary_print(*numbers):
    """A part of the sample volume, with these pages."""
    pages = volume_pages(cover="PRELIMINARY PRINT")
    return {name: pages[name] for name in ("title", *numbers)}


def read_rows(sheet):
    with sheet.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def cases_in(folder):
    return {row["case_id"]: row for row in read_rows(folder / "cases.csv")}


def save_rows(sheet, rows, encoding="utf-8", **dialect):
    rows = list(rows)
    with sheet.open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return sheet
