"""What a MARC record says of a thesis, in ProQuest's manner or in RDA's."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pymarc

from extractors.text.dates import parse_date
from extractors.theses.restrictions import Restriction, end_in, is_harmless

_NUMBER = re.compile(r"(?<![A-Z0-9])(?:AAI)?((?:[A-Z]{1,2})?\d{5,})(?!\d)")
_ORDER_NUMBER = re.compile(r"(?<!\d)(\d\d)-(\d\d?),?(\d{3})(?!\d)")
# A final full stop is MARC's punctuation, unless it ends an initial, an abbreviation or an ellipsis.
_FINAL_STOP = re.compile(r"(?<!\b[A-Z])(?<!\b[JS]r)(?<!\.)\.$")
# Each role as a term in $e, and as a code or its address in $4.
_ADVISOR = re.compile(r"advis[eo]r|supervisor|(thesis|dissertation) director|\b(ths|dgs)\b", re.IGNORECASE)
_AUTHOR = re.compile(r"^((joint |co-?)?author|dissertant)\W*$|\b(aut|dis)\b", re.IGNORECASE)
_GRANTOR = re.compile(r"degree[ -]grant|\bdgg\b", re.IGNORECASE)
_VENDOR = re.compile(r"proquest|university microfilms|\bumi\b", re.IGNORECASE)
_SMALL_WORDS = {"the", "of", "at", "in", "and", "de"}
_IN_ANY_NAME = {"university", "univ", "college"}
_RESTRICTIVE = re.compile(r"embargo|\brestricted|\bonly\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class ThesisRecord:
    control_number: str
    # Every ProQuest number in the record, as `numbers_in` spells them.
    numbers: tuple[str, ...]
    title: str
    authors: tuple[str, ...]
    advisors: tuple[str, ...]
    year: str
    university: str
    departments: tuple[str, ...]
    abstract: str
    subjects: tuple[str, ...]
    notes: tuple[str, ...]
    # Every 506 in its own words, and those among them that keep the thesis from the public.
    access_notes: tuple[str, ...]
    restrictions: tuple[Restriction, ...]
    language: str
    isbns: tuple[str, ...]


def numbers_in(text: str) -> list[str]:
    """The ProQuest numbers in a file's name or a field, without the prefix AAI and leading zeros."""
    text = _ORDER_NUMBER.sub(lambda match: match[1] + match[2].zfill(2) + match[3], text.upper())
    return [number.lstrip("0") for number in _NUMBER.findall(text)]


def describe(record: pymarc.Record) -> ThesisRecord:
    def values(tags: str, codes: str) -> tuple[str, ...]:
        return _values(record.get_fields(*tags.split()), codes)

    def trimmed(tags: str, codes: str) -> tuple[str, ...]:
        return _names(record.get_fields(*tags.split()), codes)

    def people(role: re.Pattern[str]) -> tuple[str, ...]:
        return _names((each for each in record.get_fields("700", "720") if _has_role(each, role)), "a")

    def control(tag: str) -> str:
        return next(((field.data or "") for field in record.get_fields(tag)), "")

    own = [value for value in values("035", "a") if re.search("MiAaPQ|UMI|AAI", value, re.IGNORECASE)]
    linked = re.findall(r"pqdiss:(\w+)", " ".join(values("856", "u")))
    dates = " ".join(
        (*values("792", "a"), *values("502", "da"), *values("260 264", "c"), control("008")[7:11])
    )
    year = re.search(r"(?<!\d)(1[5-9]|20)\d\d(?!\d)", dates)
    advisors = re.findall(
        r"^(?:Advis[eo]rs?|Supervisors?|Directors?): *(.+)", "\n".join(values("500", "a")), re.M
    )
    advisors = [_trim(name) for names in advisors for name in names.split(";")]
    named = (
        *trimmed("502", "c"),
        *re.findall(r"(?:--|—) *(.+?)[, ]*(?:\d{4}\W*)?$", "\n".join(values("502", "a")), re.M),
    )
    grantors = _grantors(record.get_fields("710"), named)
    return ThesisRecord(
        control_number=control("001").strip(),
        # A library's own 001 is no ProQuest number, and could be some other thesis's.
        numbers=tuple(dict.fromkeys(numbers_in(" ".join([*own, *linked])) or numbers_in(control("001")))),
        title=_title(record.get_fields("245")),
        authors=tuple(dict.fromkeys([*trimmed("100", "a"), *people(_AUTHOR)])),
        advisors=people(_ADVISOR) or tuple(advisors),
        year=year[0] if year else "",
        university=next(iter(_names(grantors, "a") or named), ""),
        departments=_names(grantors, "b"),
        abstract="\n\n".join(values("520", "a")),
        subjects=trimmed("650 653", "a"),
        notes=tuple(filter(None, map(_degree_note, record.get_fields("502")))),
        access_notes=values("506", "a"),
        restrictions=tuple(filter(None, map(_restriction, record.get_fields("506")))),
        language=control("008")[35:38].strip(" |"),
        isbns=values("020", "a"),
    )


def _title(fields: Sequence[pymarc.Field]) -> str:
    """With its subtitle, and the number and name of its part."""
    title, last = "", ""
    for code, value in (each for field in fields for each in field.subfields):
        if code not in ("a", "b", "n", "p") or not (words := _trim(_tidy(value))):
            continue
        if code in ("a", "b"):
            mark = ":"
        elif (last, code) == ("n", "p"):
            mark = ","
        else:
            mark = "" if title.endswith((".", "?", "!")) else "."
        title, last = f"{title}{mark} {words}" if title else words, code
    return title


def _degree_note(field: pymarc.Field) -> str:
    """RDA gives in parts what older records give as a sentence."""
    if whole := _values([field], "a"):
        return " ".join(whole)
    degree = " ".join(_values([field], "b")).rstrip(" ,;")
    granted = ", ".join(_names([field], "cd"))
    if not (degree or granted):
        return ""
    return "--".join(filter(None, [f"Thesis ({degree})" if degree else "Thesis", granted])) + "."


def _grantors(bodies: Sequence[pymarc.Field], named: Sequence[str]) -> list[pymarc.Field]:
    """The 710s of the university, and not those of a sponsor or vendor. `named` is what 502 calls it."""
    stated = [each for each in bodies if _has_role(each, _GRANTOR)]
    names = _names(stated, "a") or named

    def is_implied(body: pymarc.Field) -> bool:
        name = " ".join(_values([body], "a"))
        if _values([body], "e4") or _VENDOR.search(name):
            return False
        return not name or not names or any(_is_same_body(name, each) for each in names)

    return [*stated, *filter(is_implied, bodies)]


def _is_same_body(*names: str) -> bool:
    """One name may leave out the campus or add a department, shorten its words, or be mere initials."""
    words = (re.findall(r"\w+", name.casefold()) for name in names)
    fewer, more = sorted(([word for word in each if word not in _SMALL_WORDS] for each in words), key=len)
    if "".join(fewer) == "".join(word[0] for word in more):
        return True
    fewer, more = ([word for word in each if word not in _IN_ANY_NAME] for each in (fewer, more))
    shared = (any(word.startswith(other) or other.startswith(word) for other in more) for word in fewer)
    return fewer[:1] == more[:1] or all(shared)


def _restriction(field: pymarc.Field) -> Restriction | None:
    notes = _values([field], "abdf")
    said, day = " ".join(notes), next(iter(_names([field], "g")), "")
    if day:
        return Restriction(f"MARC 506: {said} Available from {day}".replace("  ", " "), parse_date(day) or "")
    if field.indicator1 == "0" and not _RESTRICTIVE.search(said):
        return None
    if all(map(is_harmless, notes)) and (notes or field.indicator1 != "1"):
        return None
    return Restriction(f"MARC 506: {said or 'Restrictions apply.'}", end_in(said))


def _has_role(field: pymarc.Field, role: re.Pattern[str]) -> bool:
    return any(map(role.search, _values([field], "e4")))


def _values(fields: Iterable[pymarc.Field], codes: str) -> tuple[str, ...]:
    return tuple(_tidy(value) for field in fields for value in field.get_subfields(*codes))


def _names(fields: Iterable[pymarc.Field], codes: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(_trim, _values(fields, codes)))))


def _tidy(value: str) -> str:
    # Catalogues store an accent apart from its letter, and a search for the name would then miss it.
    return unicodedata.normalize("NFC", " ".join(value.split()))


def _trim(value: str) -> str:
    return _FINAL_STOP.sub("", value.strip().rstrip(" /:;,"))
