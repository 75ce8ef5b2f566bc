"""How a source gets the bytes of one job."""

import asyncio
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from extractors.digests import Hasher, digest_file
from extractors.errors import ExtractionError
from extractors.files import replacing
from extractors.model import Digest
from extractors.tasks import explain
from extractors.text.cleaning import clean_line
from extractors.types import mimes
from extractors.types.registry import type_for_extension
from harvester.crawling.http.client import Client
from harvester.crawling.http.failures import UnwantedStatus, reason_for
from harvester.crawling.http.headers import file_name_of, header_texts, headers_to_keep
from harvester.crawling.http.partial import Bounds, PartialFile
from harvester.crawling.incoming import body_file, file_for
from harvester.crawling.services.workers import Workers
from harvester.errors import blaming_the_disk
from harvester.items import Capture, Failed, Job, Skipped, Unchanged, Verdict
from harvester.values import is_web_address

_LONGEST_NAME = 255


class Fetcher:
    """Its requests pass through Scrapy's downloader like any other. A failure is raised as a Verdict."""

    def __init__(self, job: Job, client: Client, workers: Workers, step_aside: Callable[[], None]) -> None:
        """`step_aside` lets the host's other documents pass this one, which has long to wait."""
        self.step_aside = step_aside
        self.control = client.control
        self.longest_pause = client.gate.longest_pause
        self.workers = workers
        self._client = client
        self._job = job
        self._entry = job.entry

    async def download(
        self, url: str, *, min_size: int | None = None, max_size: int | None = None, **meta: Any
    ) -> Capture:
        """Stream a document to disk. `meta` is the request's, such as `patience` or `dont_redirect`."""
        bounds = Bounds(limit=self.workers.limits.max_file_size, least=min_size, most=max_size)
        partial = PartialFile(file_for(self._job, url), bounds)
        headers = {"Accept": "*/*", "Accept-Encoding": "identity"}
        meta |= {"partial_file": partial, "dont_cache": True}
        validators = self._conditions() if url == self._entry.url else {}
        conditions = {self._entry.validated_url: validators} if validators else {}
        response = await self._request(url, headers, meta | {"conditions": conditions})
        if response.status == 304 and response.url in conditions:
            # A file that an older one has replaced is also "not modified since".
            modified = header_texts(response.headers).get("last-modified")
            if self._entry.etag or modified in (None, self._entry.last_modified):
                raise Unchanged
            response = await self._request(url, headers, meta)
        if "on_disk" not in response.flags:
            raise UnwantedStatus(response)
        said = {name: clean_line(value) for name, value in header_texts(response.headers).items()}
        return Capture(
            file=partial.file,
            digest=response.meta["digest"],
            url=response.url,
            name=self._entry.name or _name(said.get("content-disposition"), url, response.url),
            content_type=said.get("content-type"),
            etag=said.get("etag"),
            last_modified=said.get("last-modified"),
            captured_at=self._entry.captured_at,
            headers=said,
            http_status=response.status,
            http_headers=headers_to_keep(response),
            may_be_cut_off="unproven" in response.flags,
        )

    async def get(self, url: str, **meta: Any) -> Response:
        """Fetch into memory something small that is not the document itself."""
        response = await self._request(url, {}, meta)
        if response.status not in (200, 201, 203):
            raise UnwantedStatus(response)
        return response

    async def keep(self, body: bytes, name: str, content_type: str | None = None) -> Capture:
        """Take these bytes for the document."""
        file = file_for(self._job, name)
        digest = await asyncio.to_thread(self._write, file, [body])
        return Capture(file=file, digest=digest, url=self._entry.url, name=name, content_type=content_type)

    async def listed_body(self) -> Capture:
        """Take the bytes that came with the listing. If they are gone, a live page is fetched again."""
        entry, kept = self._entry, body_file(self._job.scratch)
        if not kept.exists():
            if entry.captured_at or not is_web_address(entry.url):
                raise Failed("Its bytes came with its listing, and are not here. Run that crawl again.")
            return await self.download(entry.url)
        file = file_for(self._job, entry.url)
        with kept.open("rb") as stream:
            status, said = json.loads(stream.readline())
            digest = await asyncio.to_thread(self._write, file, iter(lambda: stream.read(1024**2), b""))
        return Capture(
            file=file,
            digest=digest,
            url=entry.url,
            name=entry.name or _name(said.get("content-disposition"), entry.url, entry.url),
            content_type=said.get("content-type"),
            captured_at=entry.captured_at,
            headers=said,
            http_status=status,
            http_headers=headers_to_keep(Response(entry.url, headers=said)),
        )

    async def copy(self, path: Path) -> Capture:
        """Take a local file for the document. Never pass a path that remote content has named."""
        file = file_for(self._job, self._entry.url)
        digest, etag = await asyncio.to_thread(self._copy, path, file)
        return Capture(
            file=file, digest=digest, url=self._entry.url, name=self._entry.name or path.name, etag=etag
        )

    async def make(self, write: Callable[[Path], None], name: str, stamp: str) -> Capture:
        """Take for the document what `write` makes of local files. `stamp` changes whenever they do."""
        if self._conditions().get("If-None-Match") == stamp:
            raise Unchanged
        file = file_for(self._job, self._entry.url)
        digest = await asyncio.to_thread(self._make, write, file)
        return Capture(file=file, digest=digest, url=self._entry.url, name=clean_line(name), etag=stamp)

    def _make(self, write: Callable[[Path], None], file: Path) -> Digest:
        try:
            with blaming_the_disk(file), replacing(file) as draft:
                write(draft)
        except ExtractionError as error:
            raise Failed(str(error)) from None
        Bounds(limit=self.workers.limits.max_file_size).check(file.stat().st_size, whole=True)
        return digest_file(file)

    def _copy(self, path: Path, file: Path) -> tuple[Digest, str]:
        status = path.stat()
        etag = f"{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"
        if self._conditions().get("If-None-Match") == etag:
            raise Unchanged
        Bounds(limit=self.workers.limits.max_file_size).check(status.st_size, whole=True)
        return self._write(file, _chunks_of(path)), etag

    def _write(self, file: Path, chunks: Iterable[bytes]) -> Digest:
        hasher = Hasher()
        with blaming_the_disk(file):
            file.parent.mkdir(parents=True, exist_ok=True)
            # What a killed run has left may be read-only.
            file.unlink(missing_ok=True)
            with file.open("wb") as stream:
                for data in chunks:
                    self.control.refuse_if_stopping()
                    stream.write(data)
                    hasher.update(data)
        return hasher.digest()

    async def _request(self, url: str, headers: Mapping[str, str], meta: Mapping[str, Any]) -> Response:
        if not is_web_address(url):
            raise Skipped("Only http and https addresses are followed.")
        listed = self._entry.request
        # What was named for one site is not for another.
        if urlsplit(url)[:2] == urlsplit(self._entry.url)[:2]:
            headers = {
                **headers,
                **{name.title(): value for name, value in listed.get("headers", {}).items()},
            }
        own: dict[str, Any] = {"source": self._entry.source, "public_only": self._entry.public_only}
        own |= {"entry_pk": self._entry.pk, "step_aside": self.step_aside}
        try:
            return await self._client.get(url, headers, **{**listed.get("meta", {}), **own, **meta})
        except Verdict:
            raise
        except (IgnoreRequest, ValueError) as error:
            raise Failed(reason_for(error)) from None

    def _conditions(self) -> dict[str, str]:
        entry = self._entry
        validators = {"If-None-Match": entry.etag, "If-Modified-Since": entry.last_modified}
        return {name: value for name, value in validators.items() if value and entry.action == "refresh"}


def _chunks_of(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as stream:
            while data := stream.read(1024**2):
                yield data
    except OSError as error:
        raise Failed(explain(error)) from None


def _name(disposition: str | None, listed: str, answered: str) -> str:
    """A listed `report.pdf` keeps its name when it redirects to `error.html`, so that the claims disagree."""
    first, last = (unquote(PurePosixPath(urlsplit(url).path).name) for url in (listed, answered))
    promises = type_for_extension(PurePosixPath(first).suffix[1:].lower()) not in (None, mimes.HTML)
    name = file_name_of(disposition) or (first if promises else last) or urlsplit(answered).hostname or ""
    return clean_line(name.replace("\\", "/").rpartition("/")[2])[-_LONGEST_NAME:] or "unnamed"
