"""The date in a file's name."""

import re
from datetime import date

from extractors.text.dates import find_date, parse_date

_DAY = re.compile(r"(?<!\d)(1[4-9]\d\d|20\d\d)([-_. ]?)(\d\d)\2(\d\d)(?!\d)")
# Scanners, cameras and telephones name a file for the moment at which they made it.
_BY_A_DEVICE = re.compile(
    r"(?:scan|scanned|camscanner|adobe scan|img|image|dsc|pxl|photo|screen ?shot|whatsapp image)(?![a-z])",
    re.I,
)
_CHECKSUM = re.compile(r"(?=[0-9]*[a-f])[0-9a-f]{16,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)


def date_in_name(name: str) -> str | None:
    """As in SOL18860315.pdf or `Minutes 15 March 1886.tif`. A number alone may be a page's, so is no year."""
    if _BY_A_DEVICE.match(name):
        return None
    name = _CHECKSUM.sub(" ", name)
    days = {parse_date(f"{year}-{month}-{day}") for year, _, month, day in _DAY.findall(name)} - {None}
    if len(days) > 1:
        return None
    found = days.pop() if days else find_date(name.replace("_", " "))
    return found if found and found <= date.today().isoformat() else None
