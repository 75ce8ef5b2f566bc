"""What the columns of an operator's sheet say about a document."""

from typing import Any

from extractors.sheets import Row
from extractors.text.dates import ORDERS, parse_date, spreadsheet_date

DESCRIPTIVE_COLUMNS = ("title", "date")


def described_by(row: Row | None) -> dict[str, Any]:
    """The `title`, `date` and `metadata` of a ListedDocument."""
    if row is None:
        return {}
    metadata, written = dict(row.extras), row["date"]
    iso = spreadsheet_date(written) or parse_date(written)
    if written and iso != written:
        metadata["date_as_written"] = written
    return {"title": row["title"] or None, "date": iso, "metadata": metadata}


def doubt_about(row: Row) -> str | None:
    """Of a date whose day and month could be either way round."""
    readings = [parse_date(row["date"], order) for order in ORDERS]
    if None in readings or parse_date(row["date"]) in readings:
        return None
    return (
        f"line {row.line}: {row['date']!r} may be {' or '.join(map(str, readings))}, so only the year of "
        "such dates is kept. Write them as YYYY-MM-DD."
    )
