"""The sample volume as a file, and the sheets of a folder of cases."""

import csv

from extractors.formats.pdf.document import open_pdf
from extractors.usreports.pages.typeset import read_leaf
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


def case_file(*numbers):
    """These pages of the sample volume, as a library gives one case."""
    pages = volume_pages()
    return typeset(pages[number] for number in numbers)


def slip(
    text="The lamp was unlit.", docket="08–6", day="January 7, 2031", opening="JUSTICE NORTH, concurring."
):
    """A slip opinion without a syllabus. By default it is that of the sample volume's first case."""
    page = f"""{"":22}Cite as: 900 U. S. ____ (2031){"":20}1

{"":28}Per Curiam

SUPREME COURT OF THE UNITED STATES
{"":28}_________________
{"":30}No. {docket}
{"":28}_________________

{"":12}ANN ABEL, PETITIONER v. BEN BAKER

{"":4}ON WRIT OF CERTIORARI TO THE SUPREME COURT OF EREWHON
{"":26}[{day}]

  {opening}
  {text} See 900 U. S. 1301, and post, at 1."""
    return typeset([page])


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
