"""Dates as people and programs write them. What can be read in two ways is never guessed."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import Literal

# Which comes first in a date such as 3/4/2021.
Order = Literal["day", "month"]
ORDERS: tuple[Order, ...] = ("day", "month")
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905

_MONTH_NUMBERS = {name[:3].lower(): number for number, name in enumerate(MONTHS, 1)}
_NAME = "|".join([*MONTHS, "Sept", *_MONTH_NUMBERS])
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_FORMS = (
    r"(?P<year>\d{4})(?:[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?)?",
    r"(?P<year>[12]\d{3})(?P<month>\d\d)(?P<day>\d\d)?",
    rf"(?P<month>{_NAME})[-. ]*{_DAY}[-, ]+{_YEAR}",
    rf"(?P<month>{_NAME})[-., ]+(?P<year>\d{{4}})",
    # Many languages start a month's name as English does.
    rf"{_DAY}[-/. ]*(?:of )?(?P<month>{_NAME})[a-z]*[-/., ]+{_YEAR}",
)
_FIGURES = rf"(\d\d?)([-/.])(\d\d?)\2{_YEAR}"
_WEEKDAY = rf"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |[^\W\d]+\.?, ?(?=\d\d?\b|{_NAME}))"
_TIME = (
    r"(?:T|,? (?:at |- )?)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r"(?: ?(?P<half>[ap])\.?m\b\.?)?(?: ?(?P<zone>[a-z]{1,5}\b))?"
    r"(?: ?(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?(?: \(.*\))?"
)
_IN_TEXT = (
    rf"(?<![\w/.-])(?:\d{{4}}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{{4}}"
    rf"|(?:{_NAME})\.? \d\d?(?:st|nd|rd|th)?,? \d{{4}}"
    rf"|(?:\d\d?(?:st|nd|rd|th)?[-. ]+(?:of )?)?(?:{_NAME})[-., ]+\d{{4}})(?![-/.]?\d)"
)
# Hours from UTC of the names that mail and feeds may use. Most other names stand for several zones.
_ZONES = {"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "AST": -4, "ADT": -3, "EST": -5, "EDT": -4}
_ZONES |= {"CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_LONGEST = 100
_DAY_IN_NAME = re.compile(r"(?<!\d)(1[4-9]\d\d|20\d\d)([-_. ]?)(\d\d)\2(\d\d)(?!\d)")
# Scanners, cameras and telephones name a file for the moment at which they made it.
_BY_A_DEVICE = re.compile(
    r"(?:scan|scanned|camscanner|adobe scan|img|image|dsc|pxl|photo|screen ?shot|whatsapp image)(?![a-z])",
    re.I,
)
_CHECKSUM = re.compile(r"(?=[0-9]*[a-f])[0-9a-f]{16,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)


def parse_date(written: str, order: Order | None = None, *, short_years: bool = False) -> str | None:
    """As much of a day as is certain, in ISO 8601: without `order`, `3/4/2021` gives only its year.

    With `short_years`, a year of two digits is the last one that ended so.
    """
    text = re.sub(_WEEKDAY, "", _split_time(written)[0], flags=re.I)
    if figures := re.fullmatch(_FIGURES, text, re.A):
        first, separator, second, year = figures.groups()
        # In 21-03-04, even the year might come first.
        short_years = short_years and order is not None
        readings = {
            "day": _iso(year, second, first, short_years),
            "month": _iso(year, first, second, short_years),
        }
        # Only the day-first world writes dates with dots.
        if order or separator == ".":
            return readings[order or "day"]
        days = set(filter(None, readings.values()))
        return year if len(days) > 1 else next(iter(days), None)
    for form in _FORMS:
        if match := re.fullmatch(form, text, re.I | re.A):
            return _iso(match["year"], match["month"], match.groupdict().get("day"), short_years)
    return None


def find_date(text: str) -> str | None:
    """As `parse_date`, of the first date among other words. A number alone is not taken for a year."""
    found = re.finditer(_IN_TEXT, " ".join(text.split()), re.I | re.A)
    return next(filter(None, (parse_date(match[0]) for match in found)), None)


def date_in_name(name: str) -> str | None:
    """As in SOL18860315.pdf or `Minutes 15 March 1886.tif`. A number alone may be a page's, so is no year."""
    if _BY_A_DEVICE.match(name):
        return None
    name = _CHECKSUM.sub(" ", name)
    in_figures = _DAY_IN_NAME.findall(name)
    days = {parse_date(f"{year}-{month}-{day}") for year, _, month, day in in_figures} - {None}
    if len(days) > 1:
        return None
    found = days.pop() if days else find_date(name.replace("_", " "))
    return found if found and found <= date.today().isoformat() else None


def parse_moment(written: str) -> datetime | None:
    """A whole day with its time, or at midnight. It has a zone only if one is stated."""
    with suppress(ValueError):
        return datetime.fromisoformat(written.strip())
    day, clock = parse_date(written, short_years=True), _split_time(written)[1]
    if day is None or len(day) < len("2021-04-03"):
        return None
    try:
        return datetime.combine(date.fromisoformat(day), _time_of_day(clock) if clock else time())
    except ValueError:
        return None


def spreadsheet_date(cell: str) -> str | None:
    """A spreadsheet saves a date that has lost its format as a count of days."""
    if not re.fullmatch("[0-6][0-9]{4}", cell):
        return None
    return (_SPREADSHEET_EPOCH + timedelta(int(cell))).isoformat()


def _split_time(written: str) -> tuple[str, re.Match[str] | None]:
    text = " ".join(written.split())[:_LONGEST]
    clock = re.search(_TIME, text, re.I | re.A)
    if clock:
        # Unix programs write the year after the time.
        year = re.fullmatch(r" \d{4}", text[clock.end() :])
        text = text[: clock.start()] + (year[0] if year else "")
    return text.rstrip(" .,"), clock


def _iso(year: str, month: str | None, day: str | None, short_years: bool) -> str | None:
    if len(year) == 2:
        if not short_years:
            return None
        year = f"20{year}" if int(f"20{year}") <= date.today().year else f"19{year}"
    try:
        number = _MONTH_NUMBERS.get((month or "")[:3].lower()) or int(month or 1)
        whole = date(int(year), number, int(day or 1)).isoformat()
    except ValueError:
        return None
    return whole if day else whole[:7] if month else whole[:4]


def _time_of_day(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"].lower() == "p" else 0)
    zone = None
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        # In mail, -0000 says that the zone is not known.
        zone = UTC if clock["sign"] == "+" else None
        if offset:
            zone = timezone(offset if clock["sign"] == "+" else -offset)
    elif (name := (clock["zone"] or "").upper()) in _ZONES:
        zone = timezone(timedelta(hours=_ZONES[name]))
    return time(hour, int(clock["minute"]), int(clock["second"] or 0), tzinfo=zone)
