"""What a response's headers say."""

import re
import time
from collections.abc import Callable, Mapping
from datetime import UTC
from email.message import Message
from email.utils import parsedate_to_datetime

from scrapy.http import Headers, Response

_SECRET = r"cookie|authentic|authoriz|auth\b|token|secret|session|key|signature|credential|passw|[cx]srf"
_SECRET_NAME = re.compile(_SECRET, re.IGNORECASE)
# As a parameter, or as a password before the host.
_SECRET_IN_ADDRESS = re.compile(rf"[?&;][\w.-]{{0,40}}({_SECRET}|sig)\w{{0,40}}=|://[^/@\s]*@", re.IGNORECASE)
# These describe one transfer, which may have been compressed or resumed, and not the file that is kept.
_OF_THE_TRANSFER = ("content-encoding", "content-length", "content-range", "transfer-encoding")
# What frameworks call every download, so that a browser will not run it, or for want of a name.
_PLACEHOLDER_NAMES = ("f.txt", "json.txt", "response.bin", "null", "undefined")


def header_texts(headers: Headers) -> dict[str, str]:
    """The last value of each, by its name in lower case."""
    # Scrapy's own `items` looks each name up again, which shows in a crawl of small files.
    return {_text(name).lower(): _text(values[-1]) for name, values in dict.items(headers) if values}


def headers_to_keep(response: Response) -> list[tuple[str, str]]:
    """Each name with each of its values, less cookies and whatever looks like a secret or repeats ours."""
    sent = header_texts(response.request.headers) if response.request else {}
    ours = [value.split()[-1] for name, value in sent.items() if value.strip() and _SECRET_NAME.search(name)]
    pairs = ((_text(name), _text(value)) for name, values in dict.items(response.headers) for value in values)
    return [
        (name, value)
        for name, value in pairs
        if name.lower() not in _OF_THE_TRANSFER
        and not (_SECRET_NAME.search(name) or _SECRET_IN_ADDRESS.search(value))
        and not any(secret in value for secret in ours)
    ]


def brings_document(status: int, headers: Mapping[str, str]) -> bool:
    """With 202, a page or a message says that the document is yet to come, or is a challenge."""
    if status == 202:
        is_message = re.search(r"html|json|text/plain|^$", headers.get("content-type", "").lower())
        return not is_message and "retry-after" not in headers
    return 200 <= status < 300 and status not in (204, 205)


def is_replay(headers: Headers) -> bool:
    """A web archive's copy of an old error says nothing about the archive today."""
    return "Memento-Datetime" in headers


def retry_after(headers: Headers) -> float | None:
    """In seconds. A date is taken by the server's own clock, where it shows that."""
    said = header_texts(headers)
    written = said.get("retry-after", "").strip()
    if written.replace(".", "", 1).isdecimal():
        return float(written)
    until = _epoch_seconds(written)
    return None if until is None else max(until - (_epoch_seconds(said.get("date", "")) or time.time()), 0)


def charset_of(content_type: str | None) -> str | None:
    return _parameter("Content-Type", content_type, Message.get_content_charset)


def file_name_of(disposition: str | None) -> str | None:
    name = _parameter("Content-Disposition", disposition, Message.get_filename)
    return None if name and name.lower() in _PLACEHOLDER_NAMES else name


def _parameter(name: str, value: str | None, read: Callable[[Message], str | None]) -> str | None:
    if not value or "=" not in value:
        return None
    message = Message()
    message[name] = value
    try:
        return read(message)
    except (TypeError, ValueError):
        # The standard library trips over some malformed parameters in RFC 2231's form.
        return None


def _epoch_seconds(http_date: str) -> float | None:
    try:
        moment = parsedate_to_datetime(http_date)
        # The asctime form names no zone.
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None


def _text(value: bytes) -> str:
    try:
        return value.decode()
    except UnicodeDecodeError:
        return value.decode("latin-1")
