"""Finds out where doubtful links lead, with as few requests as will do."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from extractors.listings.addresses import identity, shape_of
from extractors.listings.answers import kind_of_answer
from extractors.listings.model import Kind, Link
from harvester.archive.db.catalog import Db
from harvester.archive.ledger import memos
from harvester.crawling.frontier.tidying import tidy_key
from harvester.crawling.http.failures import ForbiddenByRobots, UnwantedStatus, reason_for
from harvester.crawling.http.headers import header_texts
from harvester.crawling.run.lifecycle import Run
from harvester.items import Verdict
from harvester.sources.site.recent import Recent
from harvester.sources.site.source import SOURCE

logger = logging.getLogger(__name__)

HEAD = 2048
# So many links of one shape stand for the others, if they agree.
_SAMPLE = 3
# A dead link may be mended.
_DEAD_FOR_SECONDS = 7 * 86400


def kind_of(response: Response) -> Kind:
    return kind_of_answer(header_texts(response.headers).get("content-type"), response.body[:HEAD])


def remember(db: Db, url: str, kind: str) -> None:
    memos.note(db, SOURCE, _key(url), {"kind": kind, "at": int(time.time())})


class Prober:
    def __init__(self, run: Run) -> None:
        self._run = run
        # Pages that are read side by side share most of their links.
        self._asked = Recent[asyncio.Future[str]]()

    async def files_among(
        self, links: Sequence[Link], to_visit: set[str], other_files: int, meta: dict[str, Any]
    ) -> dict[str, str]:
        """The addresses of files, each `probed` or `presumed`. A link `to_visit` is left to its visit."""
        known = await self._recall(links)
        groups: dict[tuple[str, bool], list[Link]] = defaultdict(list)
        for link in links:
            groups[shape_of(link.url), link.is_promising].append(link)
        asked = [
            group
            for group in groups.values()
            if any(
                link.is_promising or link.url not in to_visit or known.get(link.url) == "file"
                for link in group
            )
        ]
        await self._probe([link for group in asked for link in _sample(group, known)], known, meta)
        files: dict[str, str] = {}
        for group in asked:
            if _kinds(group, known) == {"file"}:
                files |= {link.url: "presumed" for link in group if known.get(link.url) != "dead"}
        rest = []
        for group in asked:
            # A row often links to a page about its file. Without such a file, no link is written off.
            is_beside_files = _kinds(group, known) == {"page"} and len(files) + other_files >= len(group)
            if group[0].is_promising or not is_beside_files:
                rest += [link for link in group if link.url not in files and link.url not in to_visit]
        await self._probe(rest, known, meta)
        for link in links:
            if known.get(link.url) == "file":
                files[link.url] = "probed"
            elif known.get(link.url) == "unknown" and link.is_promising:
                # The ledger tries it again, and shows a person why it fails.
                files[link.url] = "presumed"
        return files

    async def _recall(self, links: Sequence[Link]) -> dict[str, str]:
        keys = {link.url: _key(link.url) for link in links}
        said = await self._run.catalog.read(memos.recall, SOURCE, keys.values()) if keys else {}
        stale_at = float("inf") if self._run.spider.options["refresh"] else time.time() - _DEAD_FOR_SECONDS
        return {
            url: said[key]["kind"]
            for url, key in keys.items()
            if key in said and (said[key]["kind"] != "dead" or said[key]["at"] > stale_at)
        }

    async def _probe(self, links: list[Link], known: dict[str, str], meta: dict[str, Any]) -> None:
        """One at a time, so that a page of many links takes no more than its share of the downloader."""
        for link in links:
            if link.url not in known:
                key = _key(link.url)
                self._asked[key] = self._asked.get(key) or asyncio.create_task(self._ask(link, meta))
                known[link.url] = await self._asked[key]

    async def _ask(self, link: Link, meta: dict[str, Any]) -> str:
        """Many servers answer HEAD wrongly, so this asks for the whole and hangs up after the start."""
        headers = {"Accept": "*/*", "Accept-Encoding": "identity"}
        try:
            response = await self._run.client.get(link.url, headers, keep_first=HEAD, dont_cache=True, **meta)
            if response.status not in (200, 404, 410):
                raise UnwantedStatus(response)
        except (Verdict, IgnoreRequest, ValueError) as error:
            self._run.control.refuse_if_stopping()
            level = logging.DEBUG if isinstance(error, ForbiddenByRobots) else logging.WARNING
            logger.log(level, "It is not known whether %s is a document. %s", link.url, reason_for(error))
            return "unknown"
        kind = kind_of(response) if response.status == 200 else "dead"
        if kind == "dead":
            logger.info("The link to %s is dead.", link.url)
        await self._run.catalog.write(remember, link.url, kind)
        return kind


def _sample(group: list[Link], known: dict[str, str]) -> list[Link]:
    """The first, the last and one between, unless enough are known."""
    if sum(link.url in known for link in group) >= _SAMPLE:
        return []
    return [group[0], group[len(group) // 2], group[-1]]


def _kinds(group: list[Link], known: dict[str, str]) -> set[str]:
    return {known[link.url] for link in group if link.url in known} - {"dead", "unknown"}


def _key(url: str) -> str:
    return tidy_key(identity(url))
