"""What a PDF says about itself: title, author, dates."""

import re
from datetime import datetime

from extractors.formats.pdf.document import Pdf
from extractors.formats.pdf.native.pdfium import raw, read_string

_TEXT_FIELDS = {
    "title": b"Title",
    "author": b"Author",
    "subject": b"Subject",
    "keywords": b"Keywords",
    "creator": b"Creator",
    "producer": b"Producer",
}
_DATE_FIELDS = {"created": b"CreationDate", "modified": b"ModDate"}
_DATE = re.compile(
    r"(?:D:)?(\d{4})(\d\d)?(\d\d)?(?:(\d\d)(\d\d)?(\d\d)?(?:(Z)|([+-]\d\d)'?(\d\d)?)?)?(?![\d/-])"
)


def read_properties(pdf: Pdf) -> dict[str, str | None]:
    texts = {name: _field(pdf, key) for name, key in _TEXT_FIELDS.items()}
    return {**texts, **{name: iso_date(_field(pdf, key)) for name, key in _DATE_FIELDS.items()}}


def iso_date(written: str) -> str | None:
    """A PDF date such as D:20240131120000-05'00' in ISO 8601, as precise as it was given."""
    match = _DATE.match(written)
    if not match:
        return None
    year, month, day, hour, minute, second, utc, zone_hour, zone_minute = match.groups()
    zone = utc or (f"{zone_hour}:{zone_minute or '00'}" if zone_hour else "")
    moment = f"{year}-{month or '01'}-{day or '01'}T{hour or '00'}:{minute or '00'}:{second or '00'}{zone}"
    try:
        datetime.fromisoformat(moment)
    except ValueError:
        return None
    return moment if hour else "-".join(filter(None, (year, month, day)))


def _field(pdf: Pdf, key: bytes) -> str:
    return " ".join(read_string(raw.FPDF_GetMetaText, pdf.handle, key).split())
