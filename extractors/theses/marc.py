"""Reads MARC records of theses, ProQuest's or a library's own, from ISO 2709 or MARCXML."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pymarc
from lxml import etree

from extractors.errors import InputError
from extractors.theses.records import ThesisRecord, describe

_TERMINATOR = b"\x1d"


@dataclass(frozen=True, slots=True)
class DamagedRecord:
    position: int
    reason: str


def read_marc(path: Path) -> Iterator[ThesisRecord | DamagedRecord]:
    data = path.read_bytes()
    if data.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
        records: Iterator[pymarc.Record | str] = _xml_records(path)
    elif _TERMINATOR in data and re.search(rb"\d{5}[a-z ]{3}", data[:64]):
        records = map(
            _binary_record,
            filter(None, (part.strip(b"\xef\xbb\xbf\0\x1a \r\n") for part in data.split(_TERMINATOR))),
        )
    else:
        raise InputError(f"{path} is neither ISO 2709 nor MARCXML. Export the records in one of these forms.")
    position = 0
    for position, record in enumerate(records, 1):
        yield DamagedRecord(position, record) if isinstance(record, str) else describe(record)
    if not position:
        raise InputError(f"{path} holds no MARC records. Export them as ISO 2709 or MARCXML.")


def _binary_record(data: bytes) -> pymarc.Record | str:
    if not data[:5].isdigit():
        return "it does not start with a leader"
    if int(data[:5]) != len(data) + 1:
        # Line breaks that a transfer put inside the record shift every field after them.
        data = data.translate(None, b"\r\n")
    # Leaders are often wrong about the encoding, but MARC-8 with accents is never valid UTF-8.
    try:
        is_utf8 = "\x1b" not in data.decode()
    except UnicodeDecodeError:
        is_utf8 = False
    data = data[:9] + (b"a" if is_utf8 else b" ") + data[10:] + _TERMINATOR
    try:
        return pymarc.Record(data, hide_utf8_warnings=True)
    except (pymarc.PymarcException, ValueError, IndexError) as error:
        return str(error) or type(error).__name__


def _xml_records(path: Path) -> Iterator[pymarc.Record | str]:
    try:
        with path.open("rb") as file:
            for _, element in etree.iterparse(file, tag="{*}record", resolve_entities=False, no_network=True):
                # OAI-PMH wraps each MARC record in a `record` of its own.
                if element.find("{*}datafield") is not None:
                    yield pymarc.Record(fields=list(_xml_fields(element)))
                element.clear()
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path} is not well-formed XML: {error}. Export the records again.") from error


def _xml_fields(record: etree._Element) -> Iterator[pymarc.Field]:
    for field in record.iterfind("{*}controlfield"):
        yield pymarc.Field(field.get("tag", ""), data=field.text or "")
    for field in record.iterfind("{*}datafield"):
        parts = [
            pymarc.Subfield(each.get("code", ""), each.text or "") for each in field.iterfind("{*}subfield")
        ]
        indicators = pymarc.Indicators(field.get("ind1", " "), field.get("ind2", " "))
        yield pymarc.Field(field.get("tag", ""), indicators, parts)
