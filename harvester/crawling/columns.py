"""What the columns of an operator's sheet say about a document."""

import re
from typing import Any

from extractors.sheets import Row
from extractors.text.dates import ORDERS, parse_date, spreadsheet_date

DESCRIPTIVE_COLUMNS = ("title", "date")
# A spreadsheet's count of days before 1927, or a year of another calendar.
_NO_YEAR = re.compile("2[1-9][0-9]{2}|[3-9][0-9]{3}")


def described_by(row: Row | None) -> dict[str, Any]:
    """The `title`, `date` and `metadata` of a ListedDocument."""
    if row is None:
        return {}
    metadata, written = dict(row.extras), row["date"]
    iso = None if _NO_YEAR.fullmatch(written) else spreadsheet_date(written) or parse_date(written)
    if written and iso != written:
        metadata["date_as_written"] = written
    return {"title": row["title"] or None, "date": iso, "metadata": metadata}


def date_warning(row: Row) -> str | None:
    """Of a date whose day and month could be either way round, or that is a mere number."""
    if row["date"].isdecimal() and not described_by(row)["date"]:
        return (
            f"line {row.line}: {row['date']!r} is no date, so none is kept. If it is a spreadsheet's "
            "count of days, format the column as YYYY-MM-DD."
        )
    readings = [parse_date(row["date"], order) for order in ORDERS]
    if None in readings or parse_date(row["date"]) in readings:
        return None
    return (
        f"line {row.line}: {row['date']!r} may be {' or '.join(map(str, readings))}, so only the year of "
        "such dates is kept. Write them as YYYY-MM-DD."
    )
