"""The documents that an entry stands for, as the ledger takes them."""

from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

from extractors.feeds.own_text import has_full_text
from extractors.feeds.targets import Sighting, as_page
from harvester.crawling.frontier.tidying import tidy_key
from harvester.items import ListedDocument

SOURCE = "feeds"
# In a ledger row's details: the page that stands for an entry with no link of its own.
OWN_TEXT = "own_text"
# Likewise: the page that stands for an entry with its full text, should its link lead to less.
FULL_TEXT = "full_text"


def record_id(listed: ListedDocument) -> str:
    return f"{listed.source or SOURCE}/{tidy_key(listed.key)}"


def documents_of(
    sighting: Sighting, feed_url: str, hand_over: Callable[[ListedDocument], ListedDocument]
) -> Iterator[ListedDocument]:
    """The entry's own document first. `hand_over` gives each to the source that knows its address, if any."""
    entry = sighting.entry
    own, *attachments = sighting.targets
    date = entry.published.date().isoformat() if entry.published else None
    said = {"author": entry.author, "guid": entry.guid, "published": entry.published_as_written}
    text_as = OWN_TEXT if own.kind == "entry" else FULL_TEXT if has_full_text(entry) else None
    listed = ListedDocument(
        key=own.key,
        url=own.url,
        title=entry.title,
        date=date,
        metadata={"feed": [feed_url]} | {name: value for name, value in said.items() if value},
        details={text_as: as_page(entry)} if text_as else {},
    )
    main = hand_over(listed)
    yield main
    for attachment in attachments:
        # A court's entry describes its opinion. A blogger's does not describe a paper that it cites.
        is_publishers = _site(attachment.url) in (_site(own.url), _site(feed_url))
        listed = ListedDocument(
            key=attachment.key,
            url=attachment.url,
            expected_type=attachment.mime,
            title=entry.title if is_publishers else None,
            date=date if is_publishers else None,
            metadata={"feed": [feed_url], "entry": [record_id(main)]},
        )
        # A source that takes the entry's document fetches the publisher's files of it too.
        if not (main.source and is_publishers):
            yield hand_over(listed)


def _site(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")
