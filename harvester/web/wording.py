"""Values as people read them, for the templates."""

import json
import re
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from markupsafe import Markup

from extractors.text.dates import MONTHS
from extractors.types import mimes
from extractors.types.registry import format_of
from harvester.archive.decisions import Decision
from harvester.archive.review.queue import Matter
from harvester.clock import epoch_seconds, timestamp
from harvester.plural import counted
from harvester.summary import readable_size
from harvester.web.subject import subject_of, subjects

_TYPE_NAMES = {
    mimes.HTML: "Web page",
    mimes.TEXT: "Text",
    mimes.EML: "E-mail",
    mimes.EMPTY: "Empty file",
    mimes.UNKNOWN: "Unknown type",
    "image/jpeg": "JPEG",
    "image/tiff": "TIFF",
    "application/x-page-images+zip": "Page images",
    "application/alto+xml": "ALTO",
}
_METHODS = {
    "text": "Born-digital text",
    "ocr-layer": "OCR that came with the file",
    "ocr": "OCR by Harvester",
    "none": "Needs OCR",
}
_DECISIONS = {
    "release": "Released",
    "reject": "Rejected",
    "retry": "Retried",
    "withdraw": "Withdrawn",
    "erase": "Erased",
    "keep-whole": "Kept whole",
}
_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))


def day(date: str) -> str:
    """Of a year, a month or a day in ISO 8601. Anything else stays as it is."""
    if match := re.match(r"(\d{4})-(0[1-9]|1[0-2])(?:-(\d\d))?(?!\d)", date):
        return f"{int(match[3]) if match[3] else ''} {MONTHS[int(match[2]) - 1]} {match[1]}".strip()
    return date


def moment(stamp: str) -> str:
    return f"{day(stamp)}, {stamp[11:19]} UTC"


def _duration(seconds: float) -> str:
    unit, length = next((each for each in _UNITS if seconds >= 1.5 * each[1]), _UNITS[-1])
    return counted(max(round(seconds / length), 1), unit)


def ago(when: str | float) -> Markup:
    """Also for times to come. The exact time is in the tooltip."""
    stamp = when if isinstance(when, str) else timestamp(when)
    age = time.time() - epoch_seconds(stamp)
    words = "just now" if abs(age) < 10 else f"{_duration(age)} ago" if age > 0 else f"in {_duration(-age)}"
    return Markup('<time datetime="{}" title="{}">{}</time>').format(stamp, moment(stamp), words)


def type_name(mime: str) -> str:
    usual = next(iter(format_of(mime).extensions), "")
    return _TYPE_NAMES.get(mime) or usual.upper() or mime


def heading(record: Any) -> str:
    return str(record.title or getattr(record, "name", None) or record.id)


def file_name(matter: Matter) -> str:
    """Ids may end in a hash, so the address serves better."""
    path = matter.id if matter.is_member else unquote(matter.url.partition("?")[0])
    return path.rstrip("/").rpartition("/")[2][:200] or matter.id


def decision_name(decision: Decision) -> str:
    if subject := subject_of(decision):
        return subject.decision_name(decision)
    if decision.kind == "ocr":
        return f"Asked for OCR of page {decision.value['page']}"
    return _DECISIONS.get(decision.kind, decision.kind)


def field_name(name: str) -> str | None:
    """The label of a field that people type in."""
    return next((each.field_names[name] for each in subjects() if name in each.field_names), None)


def as_text(value: object) -> str:
    """A metadata value."""
    if isinstance(value, list):
        return "; ".join(map(as_text, value))
    if isinstance(value, dict):
        return ", ".join(as_text(each) for each in value.values() if each not in (None, "", []))
    return value if isinstance(value, str) else json.dumps(value)


def with_commands(text: str) -> Markup:
    """Harvester's messages put commands between backticks."""
    parts = str(text).split("`")
    return Markup().join(
        Markup("<code>{}</code>").format(part) if place % 2 and place < len(parts) - 1 else part
        for place, part in enumerate(parts)
    )


_OWN = (counted, day, moment, ago, type_name, heading, file_name, decision_name, as_text, with_commands)
FILTERS: dict[str, Callable[..., object]] = {
    **{each.__name__: each for each in _OWN},
    "size": readable_size,
    "figure": "{:,}".format,
    "method_name": _METHODS.get,
    "field_name": field_name,
}
