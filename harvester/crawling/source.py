"""What is special about the documents of one source."""

from typing import TYPE_CHECKING

from extractors.options import ReadOptions
from harvester.items import Capture, Job, ListedDocument

if TYPE_CHECKING:
    from harvester.crawling.http.fetcher import Fetcher
    from harvester.crawling.run.lifecycle import Run


class Source:
    """Holds no state and sees no spider argument, so that `worker` and `reprocess` can use it anywhere.

    All that it needs to know about a document is in `job.entry`. Any method may raise a `Verdict`.
    """

    # The least gap between two requests to a host, in seconds, unless the operator sets DOWNLOAD_DELAY.
    delay = 1.0
    # The first pause after an error, in seconds. It doubles with each further one.
    backoff = 1.0
    # The least pause, in seconds, after a 429 that names none.
    rate_limit_pause = 0.0

    def recognise(self, url: str, base_url: str | None) -> ListedDocument | None:
        """The document of this source that an address in a list or a feed stands for, if any.

        `base_url` is the spider's in harvester.toml, where that names a mirror.
        """
        return None

    def is_error_page(self, url: str) -> bool:
        """Whether a redirect to this address is the site's way of saying that it has no such file."""
        return False

    async def fetch(self, job: Job, fetcher: "Fetcher") -> Capture:
        return await fetcher.download(job.entry.url)

    async def verify(self, job: Job, run: "Run") -> None:
        """Check `job.capture` further, once its type claims agree, and perhaps set `job.fingerprint`."""

    def read_options(self, job: Job, usual: ReadOptions) -> ReadOptions:
        return usual

    async def describe(self, job: Job, run: "Run") -> None:
        """Having `job.document`, add to `job.descriptions`."""
