"""Visits the pages that are due, a few of each host at a time, and enters what they give."""

import asyncio
import logging
from dataclasses import replace

from scrapy.exceptions import IgnoreRequest

from extractors.listings.model import Selectors
from extractors.tasks import explain
from harvester.archive.db.catalog import Db, batches
from harvester.crawling.http.failures import UnwantedStatus, reason_for
from harvester.crawling.run.lifecycle import Run
from harvester.errors import HarvesterError
from harvester.items import ListedDocument, Postponed, Skipped, Verdict
from harvester.sources.site import known_links
from harvester.sources.site.frontier import Frontier
from harvester.sources.site.preview import Preview
from harvester.sources.site.recent import Recent
from harvester.sources.site.store import pages
from harvester.sources.site.store.pages import Page
from harvester.sources.site.traps import LONGEST_ADDRESS, Traps, view_of
from harvester.sources.site.visiting import Findings, Visitor
from harvester.sources.site.yields import Yields

logger = logging.getLogger(__name__)

_VISITS_AT_ONCE = 16
_VISITS_OF_A_HOST = 4


class Walk:
    def __init__(self, run: Run, source: str, selectors: Selectors) -> None:
        self._run = run
        self._options = run.spider.options
        self._visitor = Visitor(run, source, selectors)
        self._frontier = Frontier(run)
        self._yields = Yields(run.control, self._frontier, selectors)
        self._has_lost_listing = False
        self._traps = Traps(keeps_pages=self._options["pages"])
        self._preview = Preview(run.crawler.settings, self._options["limit"])
        self._listed = Recent[bool]()
        self._room = asyncio.Semaphore(_VISITS_AT_ONCE)
        # Those that may have pages due, and those that are not to be asked again in this run.
        self._waiting_hosts: set[str] = set()
        self._closed_hosts: set[str] = set()

    async def go(self) -> None:
        named = [Page(url=url, reason="named") for url in self._options["url"]]
        self._waiting_hosts.update(await self._frontier.write(pages.begin, named))
        # One task for each host, so that a slow one holds up no other.
        tasks: dict[str, asyncio.Task[None]] = {}
        try:
            while tasks or self._waiting_hosts:
                for host in self._waiting_hosts - tasks.keys():
                    self._waiting_hosts.remove(host)
                    tasks[host] = asyncio.create_task(self._walk_host(host))
                await asyncio.wait(tasks.values(), timeout=1, return_when=asyncio.FIRST_COMPLETED)
                for host in [host for host, task in tasks.items() if task.done()]:
                    tasks.pop(host).result()
        finally:
            for task in tasks.values():
                task.cancel()
        if not (self._should_stop or self._closed_hosts or self._has_lost_listing):
            await self._yields.judge_walk()

    async def _walk_host(self, host: str) -> None:
        while host not in self._closed_hosts and not self._should_stop:
            due = await self._frontier.read(pages.due, host, _VISITS_OF_A_HOST)
            if not due:
                return
            await asyncio.gather(*map(self._visit, due))

    @property
    def _should_stop(self) -> bool:
        return self._run.control.is_stopping or self._run.feeder.has_reached_limit or self._preview.is_full

    async def _visit(self, page: Page) -> None:
        if not self._traps.allows(page):
            await self._frontier.write(pages.give_up, page, try_again=False)
            return
        async with self._room:
            try:
                found = await self._visitor.visit(page)
            except HarvesterError:
                raise
            except Exception as error:
                await self._lose(page, error)
            else:
                await self._enter(page, found)

    async def _lose(self, page: Page, error: Exception) -> None:
        if isinstance(error, Postponed) or self._run.control.is_stopping:
            # The page stays due, and the gate has said why.
            self._closed_hosts.add(page.host)
            return
        status = error.response.status if isinstance(error, UnwantedStatus) else None
        is_lasting = isinstance(error, Skipped | IgnoreRequest) or status in (400, 401, 403, 404, 410)
        # Any site has dead links, and corners that are closed to robots.
        if is_lasting and page.reason in ("linked", "mapped") and not page.documents:
            logger.warning("The page %s is left out. %s", page.url, reason_for(error))
        else:
            reason = reason_for(error) if isinstance(error, Verdict | IgnoreRequest) else explain(error)
            self._run.control.alarm(f"The listing {page.url} was lost. {reason}")
            self._has_lost_listing = True
        self._traps.note_visit(page, had_news=False)
        await self._frontier.write(pages.give_up, page, try_again=not is_lasting)

    async def _enter(self, page: Page, found: Findings) -> None:
        onward = await self._onward(page, found)
        documents = [*found.documents, found.itself] if found.itself else found.documents
        mapped = [
            Page(url=each.url, reason="mapped", lastmod=each.metadata["lastmod"])
            for each in documents
            if "lastmod" in each.metadata and len(each.url) <= LONGEST_ADDRESS
        ]
        await self._refresh_changed(documents, mapped, found.public_only)
        count = self._yields.note_page(page, found)

        def change(db: Db, scope: str) -> None:
            pages.add(db, scope, onward, trust_lastmod=not self._options["refresh"])
            pages.finish(db, scope, page, count)
            pages.note_files(db, scope, mapped)

        if found.is_file:
            await self._run.catalog.write(known_links.remember, page.url, "file")
        *earlier, last = list(batches(documents)) or [[]]
        for batch in earlier:
            await self._run.intake.enter(batch, public_only=found.public_only)
        await self._frontier.commit(last, change, public_only=found.public_only)
        self._waiting_hosts.update(each.host for each in onward)
        if self._run.is_dry:
            self._preview.show(documents)

    async def _onward(self, page: Page, found: Findings) -> list[Page]:
        """The pages to go on to, as far as they are no trap."""
        has_new_documents = found.is_file or any(each.key not in self._listed for each in found.documents)
        for each in found.documents:
            self._listed[each.key] = True
        if (
            found.fingerprint
            and not has_new_documents
            and self._traps.is_endless_copy(page, found.fingerprint)
        ):
            self._traps.note_visit(page, had_news=False)
            return []
        view = view_of(page.url)
        # A listing may link to a page for each of its documents. A calendar links to more of itself.
        deeper = [
            each for each in found.pages if each.reason == "linked" and not (view and view_of(each.url))
        ]
        is_judged = page.reason == "continues" or view is not None
        had_news = has_new_documents or not is_judged or bool(await self._frontier.read(pages.unmet, deeper))
        self._traps.note_visit(page, had_news=had_news)
        barren = 0 if had_news else page.barren + 1
        onward = [
            replace(each, barren=barren) if each.reason == "continues" else each for each in found.pages
        ]
        return [each for each in onward if self._traps.allows(each)]

    async def _refresh_changed(
        self, documents: list[ListedDocument], mapped: list[Page], public_only: bool
    ) -> None:
        changed = await self._frontier.read(pages.changed_files, mapped) if mapped else set()
        for batch in batches(each for each in documents if each.key in changed):
            await self._run.intake.enter(batch, public_only=public_only, have_changed=True)
