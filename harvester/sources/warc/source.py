"""Takes a capture's bytes out of its web archive. Nothing is asked of the network."""

import asyncio
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from scrapy.http import Response

from extractors.digests import digest_file
from extractors.warc.captures import Head, read_head, write_body
from extractors.warc.records import DamagedRecordError, Record
from harvester.crawling.fetcher import Fetcher
from harvester.crawling.http.headers import headers_to_keep
from harvester.crawling.incoming import file_for
from harvester.crawling.source import Services, Source
from harvester.errors import blaming_the_disk
from harvester.items import Capture, Failed, Job, Quarantined, Skipped
from harvester.sources.warc import places
from harvester.sources.warc.places import Place

_CHANGED = "Its web archive is gone or has changed. Crawl that file again."


class _NotWhole(Quarantined):
    """Reading the same record again would give the same."""

    final = True


class WarcSource(Source):
    delay = 0

    async def fetch(self, job: Job, fetcher: Fetcher) -> Capture:
        if reason := job.entry.details.get("skip"):
            raise Skipped(reason)
        return await asyncio.to_thread(_take_out, job, fetcher.workers.limits.max_file_size)

    async def verify(self, job: Job, services: Services) -> None:
        capture, details = job.capture, job.entry.details
        assert capture is not None
        if job.entry.action != "reread":
            head = await asyncio.to_thread(_head_of, job)
            # A 304's headers do not describe the body.
            if head.status == 200:
                capture.http_status = head.status
                capture.http_headers = headers_to_keep(Response(job.url, headers=_by_name(head)))
            capture.content_type = head.content_type if head.status == 200 else details["content_type"]
            capture.metadata = {
                "captured_at": capture.captured_at,
                "payload_digest": details["payload_digest"],
            }
        if details.get("cut"):
            raise _NotWhole(f"The capture is not whole. {details['cut']}")


def _take_out(job: Job, limit: int) -> Capture:
    entry, file = job.entry, file_for(job, job.entry.url)
    with _record(job, "body_at") as record, blaming_the_disk(file):
        file.parent.mkdir(exist_ok=True)
        file.unlink(missing_ok=True)
        with file.open("wb") as target:
            body = write_body(record, read_head(record), target, limit)
    if body.sha256 != entry.details["sha256"]:
        raise Failed(_CHANGED)
    return Capture(
        file=file,
        digest=digest_file(file),
        url=entry.url,
        name=entry.name or "index",
        content_type=entry.details["content_type"],
        captured_at=entry.captured_at,
    )


def _head_of(job: Job) -> Head:
    with _record(job, "head_at") as record:
        return read_head(record)


@contextmanager
def _record(job: Job, which: str) -> Iterator[Record]:
    try:
        with places.opened(Place(**job.entry.details[which]), job.scratch.parent) as record:
            yield record
    except (DamagedRecordError, FileNotFoundError, KeyError, zipfile.BadZipFile, zlib.error):
        raise Failed(_CHANGED) from None


def _by_name(head: Head) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for name, value in head.headers:
        values.setdefault(name.title(), []).append(value)
    return values
