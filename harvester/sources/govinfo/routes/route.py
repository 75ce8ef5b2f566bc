"""What the routes share."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from typing import ClassVar, TypeVar

from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from harvester.crawling.frontier.intake import Checkpoint, Listed
from harvester.crawling.http.client import Client
from harvester.crawling.run.lifecycle import Run
from harvester.items import Failed, Skipped
from harvester.sources.govinfo.answers import Trouble, trouble_with
from harvester.sources.govinfo.committees import Committee
from harvester.sources.govinfo.listings import Entry, ShapeError
from harvester.sources.govinfo.packages import listed_package
from harvester.sources.govinfo.selection import Selection

T = TypeVar("T")

# Enters the packages yielded so far, so that their download need not wait for later listings.
ENTER_NOW = Checkpoint(lambda db: None)


async def read_listing(client: Client, url: str, parse: Callable[[Response], T]) -> T:
    """Fetch a listing and read it, or raise Trouble."""
    outcome: Response | Exception
    try:
        outcome = await client.get(url)
    except (Failed, Skipped, IgnoreRequest) as error:
        outcome = error
    if trouble := trouble_with(url, outcome):
        raise trouble
    assert isinstance(outcome, Response)
    try:
        return parse(outcome)
    except ShapeError as error:
        raise Trouble("refused", url, f"It has changed shape: {error}.") from None


class Route(ABC):
    name: ClassVar[str]

    def __init__(self, run: Run, base_url: str, selection: Selection) -> None:
        self.run = run
        self.base_url = base_url
        self.selection = selection

    @abstractmethod
    def read(self, waiting: list[Committee]) -> AsyncIterator[Listed]:
        """Yield the packages of the waiting committees, and strike off each that it could read.

        Raises Trouble when this way in is shut.
        """

    def listed(self, committee: Committee, entries: Iterable[Entry]) -> Iterator[Listed]:
        firsts: dict[str, Entry] = {}
        for entry in entries:
            firsts.setdefault(entry.package, entry)
        yield from (listed_package(self.base_url, entry, [committee.key]) for entry in firsts.values())
        if firsts:
            yield ENTER_NOW

    def report_lost(self, troubles: Iterable[Trouble]) -> None:
        for trouble in troubles:
            if trouble.kind != "absent":
                self.run.control.alarm(f"The listing {trouble.url} was lost. {trouble.reason}")

    def report_unread(self, committee: Committee, first: Trouble) -> None:
        self.run.control.alarm(
            f"Every listing of {committee.key} failed on the {self.name} route, such as {first}"
        )
