"""Lists of feeds, as people keep them: OPML, a sheet, or text with an address on each line."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from extractors.errors import InputError
from extractors.feeds.bodies import one_line
from extractors.feeds.links import resolve
from extractors.feeds.model import Subscription
from extractors.feeds.opml import read_opml
from extractors.sheets import read_sheet
from extractors.text.markup import decode_markup

_LARGEST_LIST = 20_000_000
_LONGEST_ADDRESS = 2000
_CREDENTIALS = re.compile(r"[\w:]+//[^/?#]*@")
_BARE_HOST = re.compile(r"(?:(?:[\w-]+\.)+[\w-]+|localhost)(?::(?P<port>\d+))?(?:[/?#]|$)")
_HEADINGS = {"url": ("xmlUrl", "feed url", "feed", "rss", "address", "link"), "title": ("name", "text")}


@dataclass(slots=True)
class FeedList:
    feeds: list[Subscription] = field(default_factory=list)
    # What is wrong with the lines that gave no feed. Each names its line.
    problems: list[str] = field(default_factory=list)


def feed_address(written: str) -> str | None:
    """The address to poll, or None. Browsers hand feeds over as `feed://host` or `feed:https://host`."""
    address = resolve(re.sub(r"(?i)^feed:(?=http)", "", re.sub(r"(?i)^feed://", "http://", written.strip())))
    if not address or len(address.encode(errors="replace")) > _LONGEST_ADDRESS or not address.isprintable():
        return None
    # The archive would keep a user name and password.
    return None if _CREDENTIALS.match(address) else address.partition("#")[0]


def typed_address(typed: str) -> str | None:
    """The same, where `https://` may be left out. With a port other than 443, browsers take `http://`."""
    if host := _BARE_HOST.match(typed.strip()):
        typed = f"{'https' if host['port'] in (None, '443') else 'http'}://{typed.strip()}"
    return feed_address(typed)


def read_feed_list(path: Path) -> FeedList:
    if path.stat().st_size > _LARGEST_LIST:
        raise InputError(f"{path} is over {_LARGEST_LIST // 10**6} MB, too large for a feed list. Split it.")
    found = FeedList()

    def report(line: int, problem: str) -> None:
        found.problems.append(f"{path.name}, line {line}: {problem}")

    text = decode_markup(path.read_bytes())
    if text.lstrip()[:1] in ("<", ""):
        lines = read_opml(text)
        if re.search(r"<opml\b", text, re.I) and not re.search(r"</opml\s*>", text, re.I):
            report(
                text.rstrip().count("\n") + 1,
                "The file is cut off here, so feeds may be missing. Export it again.",
            )
    else:
        rows = read_sheet(
            path, ["url"], ["title"], aliases=_HEADINGS, headless=feed_address, on_bad_row=report
        )
        lines = [(row.line, Subscription(row["url"], one_line(row["title"]))) for row in rows]
    feeds: dict[str, Subscription] = {}
    for line, feed in lines:
        if url := feed_address(feed.url):
            feeds.setdefault(url, replace(feed, url=url, home_page=resolve(feed.home_page)))
        elif _CREDENTIALS.match(feed.url):
            report(line, "A user name or password in an address is not supported.")
        else:
            report(line, f"{feed.url[:100]!r} is no address that starts with http:// or https://.")
    if not feeds:
        raise InputError(f"{path} lists no feed. Give an OPML file, or text with one address on each line.")
    found.feeds = list(feeds.values())
    return found
