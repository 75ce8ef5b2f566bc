"""`harvester feeds`."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from extractors.feeds.discovery import is_named_like_a_feed
from extractors.feeds.lists import read_feed_list
from extractors.feeds.model import Subscription
from extractors.feeds.opml import write_opml
from harvester.archive import Archive
from harvester.archive.db.catalog import Db
from harvester.cli._archive import archive_flag, archive_option
from harvester.cli._options import Parsed, json_option
from harvester.cli._output import print_json, print_table
from harvester.clock import timestamp
from harvester.config import load_config
from harvester.errors import Exit
from harvester.plural import counted
from harvester.sources.feeds.arguments import address
from harvester.sources.feeds.store import deciding, health
from harvester.sources.feeds.store.feed_list import ListedFeed

_FIELDS = ("url", "title", "home_page", "moved_from", "health", "problem", "failures", "entries")
_TIMES = ("added_at", "polled_at", "succeeded_at", "changed_at")

_addresses = click.argument(
    "urls", nargs=-1, required=True, type=Parsed("address", address), metavar="URL..."
)


@click.group()
def command() -> None:
    """Keep the list of feeds that `harvester crawl feeds` polls."""


@command.command()
@_addresses
@archive_flag
def add(urls: tuple[str, ...], folder: str | None) -> None:
    """Add feeds, by their own addresses or by their sites' home pages."""
    chosen = {url: Subscription(url) for url in urls}
    problems = []
    if pages := [url for url in chosen if not is_named_like_a_feed(url)]:
        from harvester.crawling.http.failures import reason_for
        from harvester.sources.feeds.discovery import find_feeds
        from harvester.sources.feeds.polling import NoFeed

        for url, found in find_feeds(pages).items():
            if isinstance(found, Subscription):
                chosen[url] = found
                click.echo(f"Found {found.url}", err=True)
            elif isinstance(found, NoFeed):
                del chosen[url]
                problems.append(f"{url} is a web page that offers no feed. Give the feed's own address.")
            else:
                click.echo(f"{url}: {reason_for(found)} Its first poll will look again.", err=True)
    _add(folder, list(chosen.values()), problems)


@command.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@archive_flag
def import_(file: Path, folder: str | None) -> None:
    """Add the feeds of an OPML, text or CSV file."""
    found = read_feed_list(file)
    _add(folder, found.feeds, found.problems)


@command.command("list")
@json_option
@archive_option
def list_(archive: Archive, as_json: bool) -> None:
    """List the feeds, with the health of each."""
    with archive.catalog.read() as db:
        listed = health.listed(db)
    if as_json:
        print_json(map(_as_dict, listed))
    elif not listed:
        click.echo("The feed list is empty. `harvester feeds add URL` starts it.")
    else:
        rows = (
            (feed.health, feed.entries, feed.polled_at, _due(feed), feed.url, feed.title) for feed in listed
        )
        print_table(["Health", "Entries", "Polled", "Due", "Address", "Title"], rows)
        troubled = ((feed.failures, feed.url, feed.problem) for feed in listed if feed.problem)
        print_table(["Failures", "Address", "Last problem"], troubled, "Problems")


@command.command()
@click.option("--out", type=click.File("wb", atomic=True), default="-", metavar="FILE", help="Write it here.")
@archive_option
def export(archive: Archive, out: Any) -> None:
    """Print the list as OPML, without the feeds that are gone."""
    with archive.catalog.read() as db:
        kept = [feed for feed in health.listed(db) if feed.state != "gone"]
    out.write(
        "".join(write_opml(Subscription(feed.url, feed.title, feed.home_page) for feed in kept)).encode()
    )


@command.command()
@_addresses
@archive_option
def remove(archive: Archive, urls: tuple[str, ...]) -> None:
    """Take feeds off the list. Their documents stay."""
    click.echo(f"Removed {_change(archive, urls, deciding.remove)}.")


@command.command()
@_addresses
@archive_option
def pause(archive: Archive, urls: tuple[str, ...]) -> None:
    """Stop polling feeds for now."""
    click.echo(f"Paused {_change(archive, urls, deciding.pause)}.")


@command.command()
@_addresses
@archive_option
def resume(archive: Archive, urls: tuple[str, ...]) -> None:
    """Make feeds due at once, even paused, failing or gone ones."""
    click.echo(f"Resumed {_change(archive, urls, deciding.resume)}.")


def _add(folder: str | None, subscriptions: Sequence[Subscription], problems: Sequence[str]) -> None:
    for problem in problems:
        click.echo(problem, err=True)
    if not subscriptions:
        sys.exit(Exit.WRONG_ARGUMENTS)
    config = load_config(overrides={"HARVESTER_ARCHIVE": folder})
    with Archive(config=config, create=True) as archive, archive.catalog.write() as db:
        added = len(deciding.add(db, subscriptions))
    known = f" ({len(subscriptions) - added:,} on the list already)" if added < len(subscriptions) else ""
    click.echo(f"Added {counted(added, 'feed')}{known}. `harvester crawl feeds` polls those that are due.")
    if problems:
        sys.exit(Exit.NEEDS_ATTENTION)


def _change(archive: Archive, urls: Sequence[str], change: Callable[[Db, str], object]) -> str:
    """All or none."""
    with archive.catalog.write() as db:
        for url in dict.fromkeys(urls):
            change(db, url)
    return counted(len(set(urls)), "feed")


def _due(feed: ListedFeed) -> str | None:
    if feed.state != "active":
        return None
    return timestamp(feed.due_at) if feed.due_at else feed.added_at


def _as_dict(feed: ListedFeed) -> dict[str, Any]:
    return {name: getattr(feed, name) for name in (*_FIELDS, *_TIMES)} | {"due_at": _due(feed)}
