"""What a record has captured: the response's headers, and its body as a browser would have saved it."""

import hashlib
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from urllib3 import HTTPResponse
from urllib3.exceptions import DecodeError
from warcio.bufferedreaders import ChunkedDataReader
from warcio.statusandheaders import StatusAndHeadersParser

from extractors.errors import LimitError
from extractors.warc.records import CHUNK, GZIP_START, DamagedRecordError, Record, has_digest, spool

_HTTP = StatusAndHeadersParser(["HTTP/"], verify=False)


@dataclass(frozen=True, slots=True)
class Head:
    # None where the record has a body alone.
    status: int | None
    headers: list[tuple[str, str]]
    content_type: str | None

    def get(self, name: str) -> str:
        return ", ".join(value for each, value in self.headers if each.lower() == name)


@dataclass(frozen=True, slots=True)
class Body:
    size: int
    sha256: str
    # Why it is known to lack its end.
    cut: str | None


def read_head(record: Record) -> Head:
    """Leaves the block at the start of the body."""
    record.block.seek(0)
    has_head = record.fields["warc-type"] != "resource" and record.block.read(5) == b"HTTP/"
    record.block.seek(0)
    if not has_head:
        stated = record.fields.get("content-type", "")
        return Head(None, [], None if stated.startswith("application/http") else stated or None)
    parsed = _HTTP.parse(record.block)
    code = parsed.get_statuscode()
    return Head(int(code) if code.isdecimal() else 0, parsed.headers, parsed.get_header("content-type"))


def write_body(record: Record, head: Head, target: IO[bytes] | None, limit: int) -> Body:
    """Call it after `read_head`. Without a `target`, it is only measured. Raises DamagedRecordError."""
    with spool() as unchunked:
        packed = record.block
        if "chunked" in head.get("transfer-encoding").lower():
            # This reader passes on a body that is not chunked after all.
            shutil.copyfileobj(ChunkedDataReader(packed), unchunked, CHUNK)
            packed = unchunked
            packed.seek(0)
        elif "warc-block-digest" not in record.fields and not _has_its_digest(record):
            raise DamagedRecordError(f"The record of {record.url} does not match its digest")
        start, size, hasher = packed.tell(), 0, hashlib.sha256()
        encoding = head.get("content-encoding") if _is_encoded(packed, head.get("content-encoding")) else ""
        try:
            for data in _decoded(packed, encoding):
                if (size := size + len(data)) > limit:
                    raise LimitError(f"It is larger than HARVESTER_MAX_FILE_SIZE, {limit:,} bytes.")
                hasher.update(data)
                if target:
                    target.write(data)
        except DecodeError:
            raise DamagedRecordError(f"The body of {record.url} cannot be unpacked") from None
        # A tool that unpacks a body, and leaves the headers as they were, leaves a length that means nothing.
        is_as_sent = packed is record.block and encoding == head.get("content-encoding")
        recorded = packed.seek(0, 2) - start if is_as_sent else None
    return Body(size, hasher.hexdigest(), _why_cut(record, head, recorded))


def _has_its_digest(record: Record) -> bool:
    is_partial = {"warc-truncated", "warc-segment-number"} & record.fields.keys()
    return bool(is_partial) or has_digest(record.block, record.fields.get("warc-payload-digest"))


def _is_encoded(packed: IO[bytes], encoding: str) -> bool:
    """Headers often name an encoding that the recorded bytes no longer have."""
    if not encoding:
        return False
    start = packed.tell()
    try:
        if "gzip" in encoding.lower().rpartition(",")[2]:
            return packed.read(len(GZIP_START)) == GZIP_START
        return bool(next(_decoded(packed, encoding), b""))
    except DecodeError:
        return False
    finally:
        packed.seek(start)


def _decoded(packed: IO[bytes], encoding: str) -> Iterator[bytes]:
    headers = {"content-encoding": encoding} if encoding else {}
    response = HTTPResponse(_Unclosable(packed), headers, preload_content=False, auto_close=False)  # type: ignore[arg-type]
    while data := response.read(CHUNK):
        yield data


class _Unclosable:
    """urllib3 closes what it has read to the end."""

    closed = False

    def __init__(self, stream: IO[bytes]) -> None:
        self.read = stream.read

    def close(self) -> None:
        pass


def _why_cut(record: Record, head: Head, recorded: int | None) -> str | None:
    if "warc-truncated" in record.fields:
        return f"The crawler cut it short ({record.fields['warc-truncated'] or 'no reason given'})."
    if "warc-segment-number" in record.fields:
        return "It goes on in other records, which are not joined."
    announced = head.get("content-length").strip()
    if recorded is not None and announced.isdecimal():
        return "It is shorter than the server announced." if recorded < int(announced) else None
    return "Its record is shorter than it says." if record.is_short else None
