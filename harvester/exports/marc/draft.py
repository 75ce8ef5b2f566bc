"""A record in the making, with what every record of an online text has."""

import re
import textwrap
from datetime import UTC, datetime

import langcodes
import pymarc

from extractors.text.cleaning import clean_line
from harvester.values import is_web_address

# ISO 2709 allows a field 9,999 bytes and a record 99,999. A character takes up to four.
LONGEST_VALUE = 2000
_LONGEST_ADDRESS = 9000
_ROOM_FOR_NOTES = 60_000
_OWN_CODE = "Harvester"
_ARTICLES = {
    "eng": "an?|the",
    "fre": "l[ea]|les|une?|l(?=['’])",
    "ger": "der|die|das|eine?",
    "spa": "el|la|l[oa]s|una?",
    "ita": "il|l[oae]|gli|un[oa]?|l(?=['’])",
    "por": "[oa]s?|uma?",
}


class Draft:
    def __init__(self, record_id: str, *, date: str | None, language: str | None, is_federal: bool) -> None:
        self.record = pymarc.Record(force_utf8=True, leader="00000nam a22000003i 4500")
        self._language = _marc_language(language)
        self._note_bytes = 0
        now, federal = datetime.now(UTC), "f" if is_federal else "|"
        year = f"s{date[:4]}    " if date and re.match(r"[0-9]{4}", date) else "nuuuuuuuu"
        place = "dcu" if is_federal else "xx "
        self.control("005", f"{now:%Y%m%d%H%M%S}.0")
        self.control("006", f"m     o  d {federal}      ")
        self.control("007", "cr |||||||||||")
        self.control("008", f"{now:%y%m%d}{year}{place}     o    {federal}000 0 {self._language} d")
        self.add("035", "  ", ("a", f"({_OWN_CODE}){record_id}"))
        self.add("040", "  ", ("a", _OWN_CODE), ("b", "eng"), ("e", "rda"), ("c", _OWN_CODE))
        self.add("336", "  ", ("a", "text"), ("b", "txt"), ("2", "rdacontent"))
        self.add("337", "  ", ("a", "computer"), ("b", "c"), ("2", "rdamedia"))
        self.add("338", "  ", ("a", "online resource"), ("b", "cr"), ("2", "rdacarrier"))

    def number(self, number: str, issuer: str = _OWN_CODE) -> None:
        self.control("001", clean_line(number)[:LONGEST_VALUE])
        self.control("003", issuer)

    def control(self, tag: str, data: str) -> None:
        self.record.add_ordered_field(pymarc.Field(tag, data=data))

    def add(self, tag: str, indicators: str, *subfields: tuple[str, str]) -> None:
        cleaned = [pymarc.Subfield(code, clean_line(value)[:LONGEST_VALUE]) for code, value in subfields]
        self.record.add_ordered_field(pymarc.Field(tag, pymarc.Indicators(*indicators), cleaned))

    def note(self, tag: str, text: str, indicators: str = "  ") -> None:
        """A long one runs on in further fields, for as long as the record has room."""
        for part in textwrap.wrap(ended(text), LONGEST_VALUE):
            self._note_bytes += len(part.encode())
            if self._note_bytes <= _ROOM_FOR_NOTES:
                self.add(tag, indicators, ("a", part))

    def title(self, title: str, remainder: str | None = None) -> None:
        """Add the author first."""
        title = clean_line(title.replace("``", '"').replace("''", '"'))[: LONGEST_VALUE - 2]
        articles = _ARTICLES.get(self._language, _ARTICLES["eng"])
        article = re.match(rf"(?i)[\"'\[(]{{0,2}}(?:{articles})(?: |(?<=l)['’])[\"'\[(]{{0,2}}(?=\w)", title)
        # Whether the title needs an entry beside the author's, and the characters that sorting skips.
        has_author = "1" if self.record.get_fields("110") else "0"
        indicators = f"{has_author}{article.end() if article else 0}"
        if remainder:
            self.add("245", indicators, ("a", f"{title.rstrip(' :')} :"), ("b", ended(remainder)))
        else:
            self.add("245", indicators, ("a", ended(title)))

    def publication(self, place: str, publisher: str, date: str | None) -> None:
        year = f"{date[:4]}." if date else "[date of publication not identified]"
        self.add("264", " 1", ("a", f"{place} :"), ("b", f"{publisher},"), ("c", year))

    def extent(self, pages: int | None) -> None:
        noun = "page" if pages == 1 else "pages"
        counted = f" ({pages} {noun})" if pages else ""
        self.add("300", "  ", ("a", f"1 online resource{counted}"))

    def genre(self, term: str) -> None:
        self.add("655", " 7", ("a", f"{term}."), ("2", "lcgft"))

    def link(self, address: str | None, part: str | None = None) -> None:
        """An address is never cut short."""
        if address and len(address.encode()) <= _LONGEST_ADDRESS:
            subfields = [pymarc.Subfield("3", clean_line(part)[:200])] if part else []
            subfields.append(pymarc.Subfield("u", clean_line(address).replace(" ", "%20")))
            indicators = pymarc.Indicators("4" if is_web_address(address) else " ", "0")
            self.record.add_ordered_field(pymarc.Field("856", indicators, subfields))


def ended(text: str) -> str:
    text = text.rstrip(" ,;:/")
    return text if text.endswith(".") else f"{text}."


def _marc_language(code: str | None) -> str:
    try:
        return langcodes.Language.get(code or "und").to_alpha3(variant="B")
    except (LookupError, ValueError):
        return "und"
