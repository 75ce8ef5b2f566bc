"""Where a record lies, so that the ledger can keep that in place of its bytes."""

import hashlib
import io
import os
import re
import shutil
import struct
import threading
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from urllib.parse import quote, unquote_to_bytes

from extractors.files import replacing
from extractors.warc.records import GZIP_START, Damage, GzipMember, Record, record_at, records

_MEMBER = re.compile(r"archive/.*|.*\.w?arc(\.gz)?", re.IGNORECASE)
_ZIP_HEADER = struct.Struct("<26xHH")
_COPIES = "unpacked-*.warc"
_UNPACKING = threading.Lock()


@dataclass(frozen=True, slots=True)
class Place:
    # As a `file:` address would have it, since a path need not be valid text.
    path: str
    # The name in a WACZ, if the file is packed there. One that is only stored is read where it lies.
    member: str | None
    offset: int
    inner_offset: int


def walk(path: Path, scratch: Path) -> Iterator[tuple[Place, Record | Damage]]:
    """`scratch` is for copies of what cannot be read in its place."""
    for member, start, end in _parts(path):
        file = _unzipped(path, member, scratch) if member else path
        with file.open("rb") as stream:
            for found in records(stream, start, end):
                inner_offset = found.inner_offset if isinstance(found, Record) else 0
                yield Place(_quoted(path), member, found.offset, inner_offset), found


@contextmanager
def opened(place: Place, scratch: Path) -> Iterator[Record]:
    """Raises DamagedRecordError, zlib.error or OSError."""
    file, offset = _unquoted(place.path), place.offset
    if place.member:
        file = _unzipped(file, place.member, scratch)
    if place.inner_offset:
        file, offset = _inflated(file, offset, scratch), place.inner_offset
    with file.open("rb") as stream:
        stream.seek(offset)
        is_packed = stream.peek(3).startswith(GZIP_START[:1])
        record = record_at(io.BufferedReader(GzipMember(stream, offset)) if is_packed else stream)
    with record.block:
        yield record


def remove_copies(scratch: Path) -> None:
    for copy in scratch.glob(_COPIES):
        copy.unlink(missing_ok=True)


def _parts(path: Path) -> list[tuple[str | None, int, int]]:
    with path.open("rb") as stream:
        if stream.read(4) != b"PK\x03\x04":
            return [(None, 0, path.stat().st_size)]
        parts: list[tuple[str | None, int, int]] = []
        for member in zipfile.ZipFile(stream).infolist():
            if member.is_dir() or not _MEMBER.fullmatch(member.filename):
                continue
            if member.compress_type == zipfile.ZIP_STORED:
                stream.seek(member.header_offset)
                start = sum(_ZIP_HEADER.unpack(stream.read(_ZIP_HEADER.size))) + stream.tell()
                parts.append((None, start, start + member.file_size))
            else:
                parts.append((member.filename, 0, member.file_size))
        return parts


def _unzipped(path: Path, member: str, scratch: Path) -> Path:
    def write(copy: IO[bytes]) -> None:
        with zipfile.ZipFile(path) as package, package.open(member) as packed:
            shutil.copyfileobj(packed, copy)

    return _copy_of(path, member, scratch, write)


def _inflated(path: Path, offset: int, scratch: Path) -> Path:
    def write(copy: IO[bytes]) -> None:
        # The records before any damage are good, and each is checked when it is read.
        with path.open("rb") as stream, suppress(zlib.error):
            shutil.copyfileobj(GzipMember(stream, offset), copy, io.DEFAULT_BUFFER_SIZE)

    return _copy_of(path, str(offset), scratch, write)


def _copy_of(path: Path, part: str, scratch: Path, write: Callable[[IO[bytes]], None]) -> Path:
    """Made once: to reach each record by unpacking all before it would take quadratic time."""
    status = path.stat()
    name = hashlib.sha256(repr((path, part, status.st_size, status.st_mtime_ns)).encode()).hexdigest()[:16]
    copy = scratch / _COPIES.replace("*", name)
    with _UNPACKING:
        if not copy.exists():
            with replacing(copy, shared=True) as draft, draft.open("wb") as stream:
                write(stream)
    return copy


def _quoted(path: Path) -> str:
    return quote(bytes(path.absolute()))


def _unquoted(path: str) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(path)))
