"""Reads the XML that ProQuest delivers with a thesis, for its files' names and the author's restrictions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from extractors.errors import ExtractionError
from extractors.text.dates import parse_date
from extractors.text.markup import Element, parse_xml, text_of
from extractors.theses.restrictions import Restriction, is_harmless

_HEAD_BYTES = 4096
_EMBARGOES = {"1": "six months", "2": "one year", "3": "two years"}
_NO_DELAY = re.compile(r"|0|no|none|no delay|immediate(ly)?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Submission:
    file: Path
    # The names of the thesis's own file, and of those that were handed in with it.
    main_name: str = ""
    attachments: tuple[str, ...] = ()
    restrictions: tuple[Restriction, ...] = ()


def read_submission(file: Path) -> Submission | None:
    """None for any other file. One that cannot be read may hide an embargo, and so counts as one."""
    if file.suffix.lower() != ".xml" or not file.is_file():
        return None
    try:
        with file.open("rb") as stream:
            # Without the zeros, UTF-16 reads as ASCII.
            head = stream.read(_HEAD_BYTES).replace(b"\0", b"")
            if b"DISS_submission" not in head and not _is_cut_off(file, head):
                return None
            stream.seek(0)
            root = parse_xml(stream.read())
    except (ExtractionError, OSError):
        return Submission(
            file, restrictions=(Restriction(f"{file.name} cannot be read, and may state an embargo"),)
        )
    return Submission(
        file,
        text_of(root.find(".//{*}DISS_binary")).strip(),
        tuple(text_of(each).strip() for each in root.iterfind(".//{*}DISS_file_name")),
        tuple(Restriction(f"{file.name}: {said}", until) for said, until in _restrictions(root)),
    )


def _is_cut_off(file: Path, head: bytes) -> bool:
    return file.stem.endswith("_DATA") and len(head) < _HEAD_BYTES and not head.rstrip().endswith(b">")


def _restrictions(root: Element) -> Iterator[tuple[str, str]]:
    sales = [each for each in root.iterfind(".//{*}DISS_sales_restriction") if each.get("code", "") != "0"]
    ends = [each.get("remove", "").strip() for each in sales if any(each.attrib.values())]
    for end in ends:
        yield (f"embargo until {end}" if end else "embargo with no end"), _day(end)
    code = next(root.iter("{*}DISS_submission"), root).get("embargo_code", "").strip()
    if code not in ("", "0") and not ends:
        # The file does not say on which day the time began to run.
        yield (f"embargo of {_EMBARGOES[code]}" if code in _EMBARGOES else f"embargo code {code}"), ""
    delay = text_of(root.find(".//{*}DISS_delayed_release")).strip()
    if not _NO_DELAY.fullmatch(delay):
        yield f"release delayed: {delay}", _day(delay)
    access = text_of(root.find(".//{*}DISS_access_option")).strip()
    if not is_harmless(access):
        yield access, ""


def _day(written: str) -> str:
    return parse_date(written, "month") or ""
