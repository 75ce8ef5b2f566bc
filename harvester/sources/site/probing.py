"""Finds out where doubtful links lead, with as few requests as will do."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from extractors.listings.addresses import identity, shape_of
from extractors.listings.answers import kind_of_answer
from extractors.listings.model import Kind, Link
from harvester.crawling.http.failures import ForbiddenByRobots, UnwantedStatus, reason_for
from harvester.crawling.http.headers import header_texts
from harvester.crawling.run.lifecycle import Run
from harvester.items import Verdict
from harvester.sources.site import known_links
from harvester.sources.site.known_links import Answer
from harvester.sources.site.recent import Recent

logger = logging.getLogger(__name__)

HEAD = 2048
# So many links of one shape stand for the others, if they agree.
_SAMPLE = 3


def kind_of(response: Response) -> Kind:
    return kind_of_answer(header_texts(response.headers).get("content-type"), response.body[:HEAD])


class Prober:
    def __init__(self, run: Run) -> None:
        self._run = run
        # Pages that are read side by side share most of their links.
        self._asked = Recent[asyncio.Future[Answer]]()

    async def files_among(
        self, links: Sequence[Link], to_visit: set[str], other_files: int, meta: dict[str, Any]
    ) -> dict[str, str]:
        """The addresses of files, each `probed` or `presumed`. A link `to_visit` is left to its visit."""
        if not links:
            return {}
        urls, is_refresh = [link.url for link in links], self._run.spider.options["refresh"]
        known = await self._run.catalog.read(known_links.recall, urls, forget_dead=is_refresh)
        groups: dict[tuple[str, bool], list[Link]] = defaultdict(list)
        for link in links:
            if link.is_promising or link.url not in to_visit:
                groups[shape_of(link.url), link.is_promising].append(link)
        await self._probe([link for group in groups.values() for link in _sample(group, known)], known, meta)
        files: dict[str, str] = {}
        for group in groups.values():
            if _kinds(group, known) == {"file"}:
                files |= {link.url: "presumed" for link in group if known.get(link.url) != "dead"}
        rest = []
        for group in groups.values():
            # A row often links to a page about its file. Without such files, no link is written off.
            is_beside_files = _kinds(group, known) == {"page"} and len(files) + other_files >= len(group) / 2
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

    async def _probe(self, links: list[Link], known: dict[str, Answer], meta: dict[str, Any]) -> None:
        """One at a time, so that a page of many links takes no more than its share of the downloader."""
        for link in links:
            if link.url not in known:
                key = identity(link.url)
                self._asked[key] = self._asked.get(key) or asyncio.create_task(self._ask(link, meta))
                known[link.url] = await self._asked[key]

    async def _ask(self, link: Link, meta: dict[str, Any]) -> Answer:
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
        kind: Answer = kind_of(response) if response.status == 200 else "dead"
        if kind == "dead":
            logger.info("The link to %s is dead.", link.url)
        await self._run.catalog.write(known_links.remember, link.url, kind)
        return kind


def _sample(group: list[Link], known: dict[str, Answer]) -> list[Link]:
    """The first, the last and one between, unless enough are known."""
    if sum(link.url in known for link in group) >= _SAMPLE:
        return []
    return [group[0], group[len(group) // 2], group[-1]]


def _kinds(group: list[Link], known: dict[str, Answer]) -> set[Answer]:
    return {known[link.url] for link in group if link.url in known} - {"dead", "unknown"}
