"""What to collect for the entries of one poll, and under which keys."""

import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from extractors.feeds.bodies import is_recording
from extractors.feeds.identity import Marks, digest, distinct_entries, marks_of, recognise
from extractors.feeds.links import Rewrite, canonical, rewrite
from extractors.feeds.model import Entry

# The page that an entry links to, a document that it encloses or cites, or its own text.
Kind = Literal["article", "attachment", "entry"]
_OWN_TEXT = "/entry-"


@dataclass(frozen=True, slots=True)
class Seen:
    """What is remembered of an entry: enough to know it again, and the key of its document."""

    marks: Marks
    key: str


@dataclass(frozen=True, slots=True)
class Target:
    key: str
    kind: Kind
    url: str
    mime: str | None = None


@dataclass(frozen=True, slots=True)
class Sighting:
    """An entry in this poll, with what was remembered of it, if anything."""

    entry: Entry
    seen: Seen
    before: Seen | None
    targets: list[Target]


def sight(
    entries: Sequence[Entry], known: Sequence[Seen], feed_url: str, rules: Sequence[Rewrite] = ()
) -> list[Sighting]:
    """Give each entry one document of its own, and its attachments.

    That document is the page that it links to. If it has no link, or another entry of this feed has that
    page already, it is the entry's own text: so the page is not doubled, and the entry is not lost.
    """
    entries = distinct_entries(entries)
    marks = [marks_of(entry) for entry in entries]
    matches = recognise(marks, [seen.marks for seen in known])
    taken = {seen.key for seen in known}
    sightings = []
    for at, entry in enumerate(entries):
        before = known[matches[at]] if at in matches else None
        link = entry.link and rewrite(entry.link, rules, feed_url)
        # A podcast's notes have words to collect, and its sound has none.
        page = link if link and not is_recording(link) else None
        gained_link = bool(before and page and not before.marks.link and _OWN_TEXT in before.key)
        key = before.key if before and not gained_link else _new_key(page, marks[at], feed_url, taken)
        taken.add(key)
        own = Target(key, "article" if link and _OWN_TEXT not in key else "entry", link or feed_url)
        targets = [own, *_attachments(entry, feed_url, rules)]
        sightings.append(Sighting(entry, Seen(marks[at], key), before, targets))
    return sightings


def key_for(url: str) -> str:
    """The same in every feed, so that an article which several of them announce is fetched once."""
    return f"{_host(url)}/{digest(canonical(url))}"


def as_page(entry: Entry) -> str:
    """An entry's own text, as a web page."""
    title = html.escape(entry.title or "")
    return (
        f'<!DOCTYPE html>\n<html><head><meta charset="utf-8"><title>{title}</title></head>\n'
        f"<body>{f'<h1>{title}</h1>' if title else ''}\n{entry.html}\n</body></html>\n"
    )


def _new_key(link: str | None, marks: Marks, feed_url: str, taken: set[str]) -> str:
    if link and key_for(link) not in taken:
        return key_for(link)
    key = f"{_host(feed_url)}{_OWN_TEXT}{digest(canonical(feed_url), *marks)}"
    # An entry that has since been edited may hold the key that its old marks gave.
    while key in taken:
        key = f"{_host(feed_url)}{_OWN_TEXT}{digest(key)}"
    return key


def _attachments(entry: Entry, feed_url: str, rules: Sequence[Rewrite]) -> Iterator[Target]:
    for attachment in entry.attachments:
        url = rewrite(attachment.url, rules, feed_url)
        yield Target(key_for(url), "attachment", url, attachment.mime)


def _host(url: str) -> str:
    return (urlsplit(url).hostname or "")[:253]
