"""Project Gutenberg's books, from its mirrors. Its own site is for people, and blocks robots."""

import re
from collections.abc import AsyncIterator, Iterator
from typing import Any, ClassVar
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure

from extractors.corpora.gutenberg import CatalogEntry, read_book, read_catalog
from extractors.errors import ExtractionError
from extractors.tasks import identify
from extractors.types import mimes
from harvester import values
from harvester.crawling.arguments import Argument
from harvester.crawling.fetcher import Fetcher
from harvester.crawling.http.failures import UnwantedStatus, reason_for
from harvester.crawling.source import Services, Source
from harvester.crawling.spider import HarvestSpider
from harvester.items import Capture, Failed, Job, ListedDocument, Postponed, Quarantined, Skipped, Verdict

_MIRRORS = "https://gutenberg.pglaf.org,http://aleph.gutenberg.org,https://gutenberg.nabasny.com"
_CATALOGS = ("cache/epub/feeds/pg_catalog.csv.gz", "cache/epub/feeds/pg_catalog.csv")
_MISSING = (403, 404, 410)


def parse_mirrors(value: Any) -> list[str]:
    mirrors = [values.web_address(word).rstrip("/") for word in values.words(value)]
    if any(re.fullmatch(r"(www\.|m\.)?gutenberg\.org\.?", _host(mirror)) for mirror in mirrors):
        raise ValueError("Project Gutenberg's own site blocks robots; name a mirror from its MIRRORS.ALL")
    return mirrors


def _languages(value: Any) -> list[str]:
    codes = sorted(word.lower() for word in values.words(value))
    if not all(re.fullmatch("[a-z]{2,3}", code) for code in codes):
        raise ValueError("expected codes such as en,fr")
    return codes


def _host(url: str) -> str:
    return urlsplit(url).hostname or ""


def _places(number: str) -> list[str]:
    """Where a mirror may have a book, best first: generated UTF-8, and then UTF-8, 8-bit and ASCII."""
    folder = "/".join([*(number[:-1] or "0"), number])
    return [
        f"cache/epub/{number}/pg{number}.txt",
        *(f"{folder}/{number}{end}.txt" for end in ("-0", "-8", "")),
    ]


class GutenbergSource(Source):
    async def fetch(self, job: Job, fetcher: Fetcher) -> Capture:
        trouble: Verdict | None = None
        for mirror in job.entry.details["mirrors"]:
            try:
                if capture := await self._fetch_from(mirror, job.entry.key, fetcher):
                    return capture
            except (Failed, Skipped, Postponed) as verdict:
                fetcher.control.refuse_if_stopping()
                trouble = trouble or verdict
        raise trouble or Failed("No mirror has this book as plain text.")

    async def _fetch_from(self, mirror: str, number: str, fetcher: Fetcher) -> Capture | None:
        places = _places(number)
        for place in places:
            try:
                capture = await fetcher.download(
                    f"{mirror}/{place}", only_host=_host(mirror), is_guess=place != places[-1]
                )
            except UnwantedStatus as answer:
                if answer.response.status not in _MISSING:
                    raise
                continue
            # Some servers answer for a missing file with a web page.
            claims = await fetcher.workers.call(identify, capture.file, capture.name)
            if claims.content not in (mimes.HTML, mimes.XHTML, mimes.EMPTY):
                capture.metadata = {"fetched_from": capture.url}
                return capture
        return None

    async def describe(self, job: Job, services: Services) -> None:
        assert job.document is not None
        book = await services.workers.call(read_book, job.document.file)
        if book is None:
            raise Quarantined("The marks between the book and its licence are missing. It may be cut off.")
        job.document.content = book


class GutenbergSpider(HarvestSpider):
    """Project Gutenberg's books as plain text, without the licence header and footer."""

    name = "gutenberg"
    source = GutenbergSource()
    arguments: ClassVar = {
        "books": Argument(values.numbers, "Book numbers, such as `11,1342,2600-2610`. Default: all."),
        "languages": Argument(_languages, "Only books in these languages, such as `en,fr`."),
        "mirrors": Argument(parse_mirrors, "Mirrors, to be tried in this order.", _MIRRORS, selects=False),
    }

    async def start(self) -> AsyncIterator[Any]:
        self._catalogs = [f"{mirror}/{place}" for mirror in self.options["mirrors"] for place in _CATALOGS]
        yield self._catalog_request()

    def _catalog_request(self) -> Request:
        url = self._catalogs.pop(0)
        return Request(url, self.parse_catalog, errback=self.miss_catalog, meta={"only_host": _host(url)})

    async def parse_catalog(self, response: Response) -> AsyncIterator[Any]:
        numbers = self.options["books"] and frozenset(self.options["books"])
        try:
            found = self._books(await self.run.workers.call(read_catalog, response.body, numbers))
        except ExtractionError as error:
            found = self._look_further(str(error))
        for each in found:
            yield each

    def miss_catalog(self, failure: Failure) -> Iterator[Request | ListedDocument]:
        if not self.run.control.is_stopping:
            yield from self._look_further(reason_for(failure.value))

    def _look_further(self, reason: str) -> Iterator[Request | ListedDocument]:
        if self._catalogs:
            yield self._catalog_request()
        elif self.options["books"] and not self.options["languages"]:
            self.logger.warning("No mirror gave the catalog, so the books lack its subjects. %s", reason)
            yield from self._books([])
        else:
            self.alarm(f"No mirror gave the catalog. {reason} Name other mirrors=, or only books=.")

    def _books(self, catalog: list[CatalogEntry]) -> Iterator[Request | ListedDocument]:
        languages, mirrors = self.options["languages"], self.options["mirrors"]
        books = [entry for entry in catalog if entry.is_text and entry.is_in(languages)]
        if self.options["books"] and not languages:
            # The catalog is made weekly, and lacks the newest books.
            unknown = set(self.options["books"]) - {entry.number for entry in catalog}
            books += map(CatalogEntry, sorted(unknown))
        if not books:
            self.alarm("The catalog has no text with these numbers and languages.")
        for book in books:
            yield ListedDocument(
                key=str(book.number),
                url=f"{mirrors[0]}/{_places(str(book.number))[0]}",
                expected_type=mimes.TEXT,
                title=book.title,
                metadata={"number": book.number, **book.metadata},
                details={"mirrors": mirrors},
            )
