"""Title, author and dates as the file states them. The parsers would make up a title where there is none."""

import struct
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from extractors.formats.contents import Facts
from extractors.formats.office.ole import Storage
from extractors.text.charsets import decode
from extractors.text.markup import Element, local_name, text_of

_SUMMARY_KEYS = {2: "title", 3: "subject", 4: "author", 5: "keywords", 12: "created", 13: "modified"}
_CODE_PAGE_KEY = 1
_STRING, _WIDE_STRING, _TIME = 0x1E, 0x1F, 0x40
_CODE_PAGES = {1200: "utf-16-le", 10000: "mac-roman", 20127: "ascii", 20866: "koi8-r", 50220: "iso2022-jp"}
_CODE_PAGES |= {51932: "euc-jp", 51949: "euc-kr", 54936: "gb18030", 65001: "utf-8"}
_CODE_PAGES |= {28590 + part: f"iso8859-{part}" for part in range(1, 16)}


def xml_facts(root: Element, **tags: str) -> Facts:
    """For each fact, the text of the first element with one of the local names given for it."""
    found: dict[str, str] = {}
    for element in root.iter():
        if not len(element) and (text := text_of(element) if local_name(element) else ""):
            found.setdefault(local_name(element), text)
    return {key: next(filter(None, map(found.get, names.split())), None) for key, names in tags.items()}


def summary_facts(storage: Storage) -> Facts:
    """From a compound file's summary information (MS-OLEPS), as far as it is sound."""
    data = storage.read("\x05summaryinformation")
    facts: dict[str, str | None] = {}
    with suppress(struct.error):
        (start,) = struct.unpack_from("<I", data, 44)
        (count,) = struct.unpack_from("<I", data, start + 4)
        places = dict(struct.iter_unpack("<II", data[start + 8 : start + 8 + 8 * count]))
        code_page = 1252
        if _CODE_PAGE_KEY in places:
            (code_page,) = struct.unpack_from("<H", data, start + places[_CODE_PAGE_KEY] + 4)
        for key, name in _SUMMARY_KEYS.items():
            if key in places:
                facts[name] = _value(data, start + places[key], charset_of(code_page))
    return facts


def charset_of(code_page: int) -> str:
    return _CODE_PAGES.get(code_page, f"cp{code_page}")


def windows_time(ticks: int) -> str | None:
    """From tenths of microseconds since 1601."""
    try:
        return (datetime(1601, 1, 1, tzinfo=UTC) + timedelta(seconds=ticks // 10**7)).isoformat()
    except OverflowError:
        return None


def _value(data: bytes, place: int, charset: str) -> str | None:
    kind, length = struct.unpack_from("<H2xI", data, place)
    if kind == _TIME:
        return windows_time(struct.unpack_from("<Q", data, place + 4)[0])
    if kind == _WIDE_STRING:
        length, charset = 2 * length, "utf-16-le"
    elif kind != _STRING:
        return None
    raw = data[place + 8 : place + 8 + length]
    if charset == "utf-16-le":
        return raw.decode(charset, "replace").partition("\0")[0]
    return decode(raw.partition(b"\0")[0], charset)
