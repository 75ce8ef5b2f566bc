"""How a govinfo package is fetched, proven intact and described."""

import asyncio
import logging

from extractors.errors import ExtractionError, LimitError, WorkerError
from extractors.govinfo.mods import Mods, read_mods
from extractors.govinfo.premis import MODS, Fixity, check_package, place_of
from extractors.model import Document
from harvester.crawling.fetcher import Fetcher
from harvester.crawling.source import Services, Source
from harvester.items import Capture, Description, Job, ListedDocument, Quarantined, Skipped
from harvester.sources.govinfo import addresses
from harvester.sources.govinfo.contents.description import describe_package
from harvester.sources.govinfo.contents.download import PackageDownload
from harvester.sources.govinfo.packages import package_at

logger = logging.getLogger(__name__)


class PackageSource(Source):
    delay = 3.0

    def is_error_page(self, url: str) -> bool:
        return addresses.is_error_page(url)

    def recognise(self, url: str, base_url: str | None) -> ListedDocument | None:
        return package_at(url, base_url)

    async def fetch(self, job: Job, fetcher: Fetcher) -> Capture:
        return await PackageDownload(job, fetcher).get()

    async def verify(self, job: Job, services: Services) -> None:
        assert job.capture is not None
        try:
            fixity: Fixity = await services.workers.call(
                check_package, job.capture.file, services.workers.limits
            )
        except LimitError as error:
            raise Skipped(f"It is past a limit: {error}.") from None
        except WorkerError:
            raise
        except ExtractionError as error:
            raise Quarantined(f"The package cannot be checked: {error}.") from None
        job.fingerprint = fixity.fingerprint
        job.descriptions[job.entry.id] = Description(metadata={"fixity": _summary(fixity)})
        if fixity.mismatched:
            raise Quarantined("A file does not have the SHA-256 that the package's PREMIS record gives.")
        if fixity.missing:
            raise Quarantined("The ZIP lacks a file that the package's MODS record lists.")

    async def describe(self, job: Job, services: Services) -> None:
        assert job.document is not None
        await asyncio.to_thread(describe_package, job, job.document, await _mods_of(job.document, services))


def _summary(fixity: Fixity) -> dict[str, object]:
    faults = {"mismatched": fixity.mismatched, "missing": fixity.missing}
    counts = {"verified": len(fixity.verified), "without_digest": len(fixity.without_digest)}
    return {**counts, **{name: places for name, places in faults.items() if places}}


async def _mods_of(package: Document, services: Services) -> Mods | None:
    for member in package.members:
        if place_of(member.name) == MODS:
            try:
                return await services.workers.call(read_mods, await asyncio.to_thread(member.file.read_bytes))
            except ExtractionError as error:
                # Only a package that a person has released gets this far.
                logger.warning("%s goes without its MODS record: %s", package.name, error)
    return None
