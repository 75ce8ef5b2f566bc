"""A feed's older pages: for its whole history, or for the entries that have passed since the last poll."""

from collections.abc import AsyncIterator, Sequence

from w3lib.url import add_or_replace_parameter

from extractors.feeds.links import Rewrite
from extractors.feeds.targets import Seen, Sighting, sight
from harvester.crawling.http.client import Client
from harvester.crawling.http.failures import ConnectionFailed, UnwantedStatus, may_pass
from harvester.crawling.services.workers import Workers
from harvester.items import Failed, Skipped
from harvester.sources.feeds.polling import Poll, read_older_page

_MOST_PAGES = 2000
# A feed that has changed beyond recognition must not be read to its start unasked.
_MOST_PAGES_FOR_A_GAP = 50


class Pages:
    """The pages of one poll, newest first. `wants_all` goes on past the entries that are `known`."""

    def __init__(
        self, first: Poll, known: Sequence[Seen], rules: Sequence[Rewrite], *, wants_all: bool
    ) -> None:
        self._first = first
        self._rules = rules
        self._wants_all = wants_all
        self._known = {each.key: each for each in known}
        self._keys_met: set[str] = set()
        # Whether entries may lie between those that were read and those that were known.
        self.has_gap = bool(known and first.feed and first.feed.entries and not first.feed.cut_off)
        # Why a page that there is, or may be, was not read.
        self.problem: str | None = None

    async def sight_first(self, workers: Workers) -> list[Sighting]:
        return await self._sight(workers, self._first)

    @property
    def goes_on(self) -> bool:
        return self.has_gap or self._wants_all

    async def older(
        self, client: Client, workers: Workers, *, is_patient: bool
    ) -> AsyncIterator[tuple[Poll, list[Sighting]]]:
        """With `is_patient`, a passing failure is raised, so that the whole poll is made again."""
        page, visited = self._first, {self._first.url}
        is_guess = bool(page.feed and not page.feed.older and (self._wants_all or page.feed.is_wordpress))
        most = _MOST_PAGES if self._wants_all else _MOST_PAGES_FOR_A_GAP
        while self.goes_on and page.feed:
            number = str(len(visited) + 1)
            url = add_or_replace_parameter(self._first.url, "paged", number) if is_guess else page.feed.older
            if url is None or url in visited:
                return
            if len(visited) >= most:
                self.problem = f"It has more than {most:,} pages."
                return
            visited.add(url)
            try:
                page = await read_older_page(client, workers, url, page, is_guess=is_guess)
            except (Failed, Skipped) as trouble:
                if _is_passing(trouble) and is_patient:
                    raise Failed(f"One of its older pages could not be read. {trouble}") from None
                if _is_passing(trouble) or not is_guess:
                    self.problem = f"Its page {url} could not be read. {trouble}"
                return
            if page.feed and page.feed.cut_off:
                self.problem = f"Its page {url} is cut off."
            met = len(self._keys_met)
            yield page, await self._sight(workers, page)
            # A server that ignores the page's number gives the same entries for ever.
            if is_guess and len(self._keys_met) == met:
                return

    async def _sight(self, workers: Workers, page: Poll) -> list[Sighting]:
        if page.feed is None:
            return []
        known = list(self._known.values())
        sightings = await workers.call(sight, page.feed.entries, known, self._first.url, self._rules)
        if any(each.before and each.before.key not in self._keys_met for each in sightings):
            self.has_gap = False
        self._keys_met.update(each.seen.key for each in sightings)
        self._known |= {each.seen.key: each.seen for each in sightings}
        return sightings


def _is_passing(trouble: Exception) -> bool:
    if isinstance(trouble, UnwantedStatus):
        return may_pass(trouble.response.status)
    return isinstance(trouble, ConnectionFailed)
