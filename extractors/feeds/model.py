"""The plain data that reading a feed gives."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from extractors.errors import ExtractionError
from extractors.text.dates import parse_moment


class FeedError(ExtractionError):
    """What came is no feed, or too little of one to trust."""


@dataclass(frozen=True, slots=True)
class Attachment:
    """A document that an entry encloses, or links to in its body."""

    url: str
    # The type that the feed announces for it.
    mime: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    guid: str | None = None
    # Absolute, and always http(s).
    link: str | None = None
    title: str | None = None
    author: str | None = None
    # In UTC. Feeds get dates wrong, so no date ever decides whether an entry is new.
    published: datetime | None = None
    published_as_written: str | None = None
    # The entry's own body, as markup and as plain text.
    html: str = ""
    text: str = ""
    # The feed gives that body as the entry's content, and not as its summary.
    has_content: bool = False
    attachments: tuple[Attachment, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Feed:
    title: str | None
    home_page: str | None
    entries: list[Entry]
    # For how many seconds the publisher asks not to be polled again.
    ttl: int | None = None
    # The file ends early. `entries` holds those that came whole, and there may be more.
    cut_off: bool = False
    # The address of the page with the entries before these, where the feed names it.
    older: str | None = None
    # It comes from WordPress, which has such pages and does not name them.
    is_wordpress: bool = False


@dataclass(frozen=True, slots=True)
class Subscription:
    """A line of a feed list."""

    url: str
    title: str | None = None
    home_page: str | None = None
    # The address that led to it, such as its site's.
    moved_from: str | None = None


def publication_time(written: str | None) -> datetime | None:
    """In UTC, which a date with no zone is taken to be in. None unless it states a plausible year."""
    text = (written or "").strip()
    if re.fullmatch("1[0-9]{9}", text):
        return datetime.fromtimestamp(int(text), UTC)
    if re.fullmatch(r"[0-9]{4}(-[0-9]{2})?", text):
        # A month or a year stands for its first day.
        text = f"{text}-01-01"[:10]
    moment = parse_moment(text)
    if moment is None or not 1000 < moment.year < 3000:
        return None
    moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    # Publishing programs write the start of 1970 for an entry that has no date.
    return moment if moment.timestamp() else None
