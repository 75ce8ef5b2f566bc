"""A download on its way to disk: hashed as it comes, and able to go on where it was cut."""

import asyncio
import re
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from extractors.digests import Hasher
from extractors.model import Digest
from harvester.crawling.http.failures import ConnectionFailed, CutOff
from harvester.crawling.http.transport.compression import codings_in, decompress
from harvester.errors import blaming_the_disk
from harvester.items import OutOfBounds, Skipped

# Beside a partial file, and only while it can be resumed: the address and the validator that it came with.
RESUME_SUFFIX = ".resume"
_CHUNK = 1024**2
_QUICKER_THAN_A_THREAD = 32 * 1024
_CONTENT_RANGE = re.compile(r"bytes (\d{1,18})-(\d{1,18})/(\d{1,18})")
_GZIP_NAMES = (".gz", ".tgz")


@dataclass(frozen=True, slots=True, kw_only=True)
class Bounds:
    """Sizes in bytes: HARVESTER_MAX_FILE_SIZE, and what the operator wants of this document."""

    limit: int
    least: int | None = None
    most: int | None = None

    def check(self, size: int, *, whole: bool) -> None:
        if self.most is not None and size > self.most:
            raise OutOfBounds(f"It is larger than max_size, {self.most:,} bytes.")
        if whole and self.least is not None and size < self.least:
            raise OutOfBounds(f"It is smaller than min_size, {self.least:,} bytes.")
        if size > self.limit:
            raise Skipped(
                f"It is larger than {self.limit:,} bytes. Raise HARVESTER_MAX_FILE_SIZE to have it."
            )


class PartialFile:
    def __init__(self, file: Path, bounds: Bounds) -> None:
        self.file = file
        self._bounds = bounds
        self._resume_file = file.with_suffix(RESUME_SUFFIX)
        self._hasher = Hasher()
        self._codings: list[str] = []
        # Then the stream's own ending has shown that it is whole.
        self.was_compressed = False
        self._resume_with: str | None = None

    def range_headers(self, url: str) -> dict[str, str]:
        try:
            begun_at, _, validator = self._resume_file.read_text("utf-8", "replace").partition("\n")
            size = self.file.stat().st_size
        except FileNotFoundError:
            return {}
        return {"Range": f"bytes={size}-", "If-Range": validator} if begun_at == url and validator else {}

    def discard(self) -> None:
        self._resume_file.unlink(missing_ok=True)
        self.file.unlink(missing_ok=True)

    async def receive(
        self, url: str, status: int, headers: Mapping[str, str], body: AsyncIterator[bytes]
    ) -> Digest:
        """`headers` are named in lower case."""
        self._hasher, self._codings, self.was_compressed = Hasher(), _codings(url, headers), False
        validator = None if self._codings else _validator(headers)
        self._resume_with = f"{url}\n{validator}" if validator else None
        expected = await asyncio.to_thread(self._resume, url, headers) if status == 206 else _length(headers)
        if expected is not None and not self._codings:
            self._bounds.check(expected, whole=True)
        waiting = bytearray()
        try:
            async for chunk in body:
                waiting += chunk
                self._bounds.check(self._hasher.size + len(waiting), whole=False)
                if len(waiting) >= _CHUNK:
                    data, waiting = waiting, bytearray()
                    await asyncio.to_thread(self._append, data, resumable=True)
        except ConnectionFailed:
            await asyncio.to_thread(self._append, waiting, resumable=True)
            raise
        finish = partial(self._finish, waiting, expected if status == 206 else None)
        if len(waiting) <= _QUICKER_THAN_A_THREAD and not self._codings:
            finish()
        else:
            await asyncio.to_thread(finish)
        return self._hasher.digest()

    def _resume(self, url: str, headers: Mapping[str, str]) -> int:
        """Hash what we have, if the answer is truly its sequel. Gives the size of the whole."""
        span, wanted = _CONTENT_RANGE.fullmatch(headers.get("content-range", "")), self.range_headers(url)
        same_file = _validator(headers) in (None, wanted.get("If-Range"))
        if (
            not span
            or self._codings
            or not same_file
            or f"bytes={span[1]}-" != wanted.get("Range", "bytes=0-")
        ):
            self.discard()
            raise ConnectionFailed("The server sent another part of the file than was asked for.")
        if wanted:
            with self.file.open("rb") as stream:
                while data := stream.read(_CHUNK):
                    self._hasher.update(data)
        return int(span[3])

    def _append(self, data: bytearray, *, resumable: bool) -> None:
        with blaming_the_disk(self.file):
            if not self._hasher.size:
                self.file.parent.mkdir(parents=True, exist_ok=True)
                self.discard()
            with self.file.open("ab") as stream:
                stream.write(data)
            self._hasher.update(bytes(data))
            if resumable and self._resume_with and self._hasher.size:
                self._resume_file.write_text(self._resume_with, "utf-8", "replace")
                self._resume_with = None

    def _finish(self, data: bytearray, expected: int | None) -> None:
        short = expected is not None and self._hasher.size + len(data) != expected
        self._append(data, resumable=short)
        if short:
            raise CutOff
        self._resume_file.unlink(missing_ok=True)
        if self._codings:
            self._decompress()
        self._bounds.check(self._hasher.size, whole=True)

    def _decompress(self) -> None:
        as_sent, self._hasher = self._hasher.digest(), Hasher()
        with blaming_the_disk(self.file), self.file.open("rb") as sent:
            # The open file outlives its name, so a kill leaves nothing more behind.
            self.file.unlink()
            with self.file.open("wb") as stream:
                for piece in decompress(iter(partial(sent.read, _CHUNK), b""), self._codings):
                    self._bounds.check(self._hasher.size + len(piece), whole=False)
                    stream.write(piece)
                    self._hasher.update(piece)
        self.was_compressed = self._hasher.digest() != as_sent


def _codings(url: str, headers: Mapping[str, str]) -> list[str]:
    """Servers compress even when asked not to, and some call a stored .gz file an encoding."""
    codings = codings_in(headers.get("content-encoding", ""))
    return codings[1:] if codings[:1] == ["gzip"] and url.partition("?")[0].endswith(_GZIP_NAMES) else codings


def _validator(headers: Mapping[str, str]) -> str | None:
    """A weak ETag promises the same meaning, but not the same bytes."""
    etag = headers.get("etag", "")
    return None if etag.startswith("W/") else etag or headers.get("last-modified")


def _length(headers: Mapping[str, str]) -> int | None:
    length = headers.get("content-length", "")
    return int(length) if length.isdecimal() else None
