"""A list of addresses."""

import asyncio
import pickle
from collections.abc import AsyncIterator, Iterator
from itertools import chain, groupby, islice
from tempfile import TemporaryFile
from typing import Any, ClassVar
from urllib.parse import urlsplit

from extractors.errors import InputError
from extractors.sheets import Row, read_sheet
from extractors.types.claims import expected_type
from harvester import values
from harvester.archive.db.catalog import batches
from harvester.config import Config
from harvester.crawling.arguments import TEXT, Argument
from harvester.crawling.columns import DESCRIPTIVE_COLUMNS, date_warning, described_by
from harvester.crawling.fetcher import Fetcher
from harvester.crawling.frontier.handover import handed_over
from harvester.crawling.http.addresses import without_credentials
from harvester.crawling.source import Source
from harvester.crawling.spider import HarvestSpider
from harvester.errors import UsageError
from harvester.items import Capture, Job, ListedDocument

_URL_HEADINGS = {"url": ("urls", "uri", "link", "links", "href", "web address")}
_BOUNDS = ("min_size", "max_size")
# Further bad lines are only logged.
_MOST_ALARMS = 100
# At a polite pace, so many documents keep a host busy until the rest of a long list has been entered.
_HEAD_START = 500


def _file_type(value: Any) -> str:
    try:
        return expected_type(values.text(value))
    except InputError:
        raise ValueError("expected a file type, such as pdf, docx or application/pdf") from None


class UrlsSource(Source):
    async def fetch(self, job: Job, fetcher: Fetcher) -> Capture:
        return await fetcher.download(job.entry.url, **job.entry.details)


class UrlsSpider(HarvestSpider):
    """The documents at the addresses in a text, CSV or TSV file. Other columns become their metadata."""

    name = "urls"
    source = UrlsSource()
    arguments: ClassVar = {
        "urls": Argument(values.existing_path, "A text, CSV or TSV file of addresses.", required=True),
        "expect": Argument(_file_type, "The type that all must have, such as `pdf`.", selects=False),
        "min_size": Argument(values.size, "Skip smaller files, such as `128kB`.", selects=False),
        "max_size": Argument(values.size, "Skip larger files, such as `50MB`.", selects=False),
        "text": TEXT,
    }

    def prepare(self, config: Config) -> None:
        self._bounds = {name: self.options[name] for name in _BOUNDS if self.options[name] is not None}
        if self._bounds.get("min_size", 0) > self._bounds.get("max_size", float("inf")):
            raise UsageError("min_size is larger than max_size, so no file could pass. Change one of them.")
        self._unreported: list[tuple[int, str]] = []
        self._bad_lines = 0
        self._has_warned_of_dates = False
        rows = read_sheet(
            self.options["urls"],
            ["url"],
            DESCRIPTIVE_COLUMNS,
            aliases=_URL_HEADINGS,
            headless=lambda cell: values.is_web_address(_bare(cell)),
            on_bad_row=lambda line, reason: self._unreported.append((line, reason)),
        )
        # Reading the first row refuses a file that is no list. It is read only once, so a pipe will do.
        first = list(islice(rows, 1))
        if not first and not self._unreported:
            raise UsageError(f"{self.options['urls']} has a header, but no address under it.")
        self._rows = chain(first, rows)

    async def start(self) -> AsyncIterator[Any]:
        async for row in _each_host_early(self._readable_rows()):
            if listed := self._listed(row):
                yield handed_over(self.sources, self.run.config, listed)
            self._report_bad_lines()
        self._report_bad_lines()
        if self._bad_lines > _MOST_ALARMS:
            self.alarm(f"{self.options['urls']} has {self._bad_lines:,} bad lines. The log names each.")

    def _readable_rows(self) -> Iterator[Row]:
        try:
            yield from self._rows
        except InputError as error:
            self.alarm(f"The rest of the list was not read. {error}")

    def _listed(self, row: Row) -> ListedDocument | None:
        try:
            url = values.web_address(_bare(row["url"]) or "nothing")
        except ValueError as error:
            self._unreported.append((row.line, f"{without_credentials(row['url'])[:200]!r}: {error}."))
            return None
        if not self._has_warned_of_dates and (warning := date_warning(row)):
            self._has_warned_of_dates = True
            self.logger.warning("%s, %s", self.options["urls"], warning)
        return ListedDocument(
            key=_key(url),
            url=url,
            expected_type=self.options["expect"],
            details=self._bounds,
            **described_by(row),
        )

    def _report_bad_lines(self) -> None:
        for line, reason in self._unreported:
            self._bad_lines += 1
            report = self.alarm if self._bad_lines <= _MOST_ALARMS else self.logger.warning
            report(f"{self.options['urls']}, line {line}: {reason}")
        self._unreported.clear()


async def _each_host_early(rows: Iterator[Row]) -> AsyncIterator[Row]:
    """Of each long stretch of one host's rows, the first ones now and the others at the end.

    Entering a row takes ten times as long as reading it, so the last host of a sorted list would start late.
    """
    with TemporaryFile() as put_off:
        for _, stretch in groupby(rows, lambda row: row["url"].split("/", 3)[:3]):
            for number, batch in enumerate(batches(stretch, _HEAD_START)):
                if number:
                    pickle.dump(batch, put_off)
                    await asyncio.sleep(0)
                else:
                    for row in batch:
                        yield row
        put_off.seek(0)
        while put_off.peek(1):
            for row in pickle.load(put_off):
                yield row


def _bare(cell: str) -> str:
    """Mail programs put an address in angle brackets, and web pages leave unseen marks around it."""
    return cell.strip("<> \u200b\u200e\u200f\u2060")


def _key(url: str) -> str:
    """The address without what no server is told: its fragment, and the case of its host."""
    parts = urlsplit(url)
    query = f"?{parts.query}" if parts.query else ""
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path or '/'}{query}"
