"""Finds the dates in a listing, and the order in which its figures are meant."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from urllib.parse import urlsplit

from extractors.text.dates import MONTHS, ORDERS, Order, parse_date

# In Spanish, French, German, Italian, Portuguese and Dutch.
_OTHER_NAMES = (
    "enero janvier januar jänner gennaio janeiro januari",
    "febrero février fevrier februar febbraio fevereiro februari",
    "marzo mars märz março maart",
    "abril avril aprile",
    "mayo mai maggio maio mei",
    "junio juin juni giugno junho",
    "julio juillet juli luglio julho",
    "agosto août aout augustus",
    "septiembre setiembre septembre settembre setembro sept",
    "octubre octobre oktober ottobre outubro",
    "noviembre novembre novembro",
    "diciembre décembre decembre dezember dicembre dezembro",
)
_MONTHS = {
    name: number
    for number, (english, others) in enumerate(zip(MONTHS, _OTHER_NAMES, strict=True), 1)
    for name in (english.lower(), english[:3].lower(), *others.split())
}
_NAME = "|".join(sorted(_MONTHS, key=len, reverse=True))
_DAY = r"\d\d?(?:st|nd|rd|th|er|º)?"
_YEAR = r"(?:1[6-9]|20)\d\d"
DATE = re.compile(
    rf"(?<![\w/])(?<!\w[.-])(?:(?P<year_first>{_YEAR}(?P<mark>[-/.])\d\d?(?P=mark)\d\d?)"
    rf"|(?P<figures>\d\d?(?P<sign>[-/.])\d\d?(?P=sign)(?:{_YEAR}|\d\d))"
    rf"|(?P<month_first>(?:{_NAME})\.? ?{_DAY}(?: ?, ?|\.? ){_YEAR})"
    rf"|(?P<day_first>{_DAY}[-/. ]*(?:of |de )?(?:{_NAME})"
    rf"(?:[-/., ]+(?:del? )?{_YEAR}|[-/ ]\d\d(?![:,]\s?\d)))"
    rf"|(?P<month_only>(?:{_NAME})[., ]+(?:de )?{_YEAR}))(?![-/.]?\d|-?[a-su-z])",
    re.I,
)
_WITHOUT_YEAR = re.compile(
    rf"\b(?:(?:{_NAME})\.? {_DAY}|{_DAY}\.? (?:de )?(?:{_NAME}))\b(?![.,]? ?\d{{4}})", re.I
)
_ENGLISH = re.compile(r"\b(?:the|of|and|for|to|with|by)\b", re.I)
_NOT_ENGLISH = re.compile(r"\b(?:de|del|la|le|les|du|des|der|und|von|vom|het|van|di|da|el|et|och|og)\b", re.I)
# Meetings are listed before they are held.
_YEARS_AHEAD = 5


def dates_in(text: str, order: Order | None) -> Iterator[tuple[re.Match[str], str]]:
    """Each with its value in ISO 8601."""
    for found in DATE.finditer(text):
        if value := _value(found, order):
            yield found, value


def day_in_year(text: str, year: str) -> str | None:
    """Of a text such as "June 17", which stands under that year."""
    found = _WITHOUT_YEAR.search(text)
    return next((value for _, value in dates_in(f"{found[0]} {year}", None)), None) if found else None


def is_date(found: re.Match[str]) -> bool:
    """Whether a match of DATE can be read as one. `45-1-02` is a docket."""
    return any(_value(found, order) for order in ORDERS)


def order_of(text: str, language: str | None, url: str) -> Order:
    """By the dates that can be read in only one way, and failing that by the page's language."""
    found = list(DATE.finditer(text))
    figures = [each for each in found if each["figures"]]
    # With hyphens and a short year, it may as well be a docket.
    figures = [each for each in figures if not re.fullmatch(r"\d+-\d+-\d\d", each[0])] or figures
    readable = Counter(order for order in ORDERS for each in figures if _value(each, order))
    if readable["day"] != readable["month"]:
        return "day" if readable["day"] > readable["month"] else "month"
    if figures and all(each["sign"] == "." for each in figures):
        return "day"
    tongue, _, region = (language or "").strip().lower().replace("_", "-").partition("-")
    if region:
        return "month" if region in ("us", "pr", "ph") else "day"
    if tongue != "en" and (tongue or len(_NOT_ENGLISH.findall(text)) > len(_ENGLISH.findall(text))):
        return "day"
    # English is written both ways.
    if re.search(r"\.(?:uk|ie|au|nz|in|za|eu|sg|hk|ke|ng)$", urlsplit(url).hostname or ""):
        return "day"
    spelt = Counter(order for order in ORDERS for each in found if each[f"{order}_first"])
    return "day" if spelt["day"] > spelt["month"] else "month"


def _value(found: re.Match[str], order: Order | None) -> str | None:
    numbers = re.findall(r"\d+", found[0])
    if found["year_first"]:
        return parse_date("-".join(numbers))
    year = numbers.pop()
    if len(year) == 2:
        year = ("20" if 2000 + int(year) <= date.today().year + _YEARS_AHEAD else "19") + year
    if found["figures"]:
        return parse_date("/".join([*numbers, year]), order)
    name = re.search(_NAME, found[0].lower())
    return parse_date("-".join([year, str(_MONTHS[name[0]]), *numbers])) if name else None
