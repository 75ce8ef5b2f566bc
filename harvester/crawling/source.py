"""What is special about the documents of one source."""

from dataclasses import dataclass

from extractors.options import ReadOptions
from harvester.crawling.fetcher import Fetcher
from harvester.crawling.http.politeness import Politeness
from harvester.crawling.services.catalog import CatalogAccess
from harvester.crawling.services.workers import Workers
from harvester.items import Capture, Job, ListedDocument


@dataclass(frozen=True, slots=True)
class Services:
    """What a source may use to check and describe a document."""

    catalog: CatalogAccess
    workers: Workers


class Source(Politeness):
    """Holds no state and sees no spider argument, so that `worker` and `reprocess` can use it anywhere.

    All that it needs to know about a document is in `job.entry`. Any method may raise a `Verdict`.
    """

    def recognise(self, url: str, base_url: str | None) -> ListedDocument | None:
        """The document of this source that an address in a listing stands for, if any.

        `base_url` is the spider's in harvester.toml, where that names a mirror.
        """
        return None

    async def fetch(self, job: Job, fetcher: Fetcher) -> Capture:
        return await fetcher.download(job.entry.url)

    def is_screened(self, job: Job) -> bool:
        """Whether `job.capture` could be an error page, a challenge or a wall."""
        return True

    async def verify(self, job: Job, services: Services) -> None:
        """Check `job.capture` further, once its type claims agree, and perhaps set `job.fingerprint`."""

    def read_options(self, job: Job, usual: ReadOptions) -> ReadOptions:
        return usual

    async def describe(self, job: Job, services: Services) -> None:
        """Having `job.document`, add to `job.descriptions`."""
