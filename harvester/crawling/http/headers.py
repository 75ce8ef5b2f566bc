"""What a response's headers say."""

import time
from collections.abc import Callable
from email.message import Message
from email.utils import parsedate_to_datetime

from scrapy.http import Headers


def header_texts(headers: Headers) -> dict[str, str]:
    """The last value of each, by its name in lower case."""
    # Scrapy's own `items` looks each name up again, which shows in a crawl of small files.
    return {_text(name).lower(): _text(values[-1]) for name, values in dict.items(headers) if values}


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
    return _parameter("Content-Disposition", disposition, Message.get_filename)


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
        return parsedate_to_datetime(http_date).timestamp()
    except (ValueError, OverflowError):
        return None


def _text(value: bytes) -> str:
    try:
        return value.decode()
    except UnicodeDecodeError:
        return value.decode("latin-1")
