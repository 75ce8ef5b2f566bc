"""The records of a WARC or ARC file, one at a time.

warcio parses each record. It is not left to find them, as it stops at the first damage, or passes it unseen.
"""

import base64
import hashlib
import io
import logging
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecordLoader

GZIP_START = b"\x1f\x8b\x08"
CHUNK = 256 * 1024

_IN_MEMORY = 4 * 1024**2
_LONGEST_LINE = 64 * 1024
# As when a file was copied as text. No record is shorter, so none can have been swallowed.
_LOST_LINE_ENDS = 50
_FIRST_LINE = re.compile(rb"WARC/[01]\.\d+\s*\Z|[a-z]+:.* \S+ \d{14} \S+ \d+\s*\Z")
_LOADER = ArcWarcRecordLoader(verify_http=False, arc2warc=True)

# It warns of a space in an address each time that the record is read.
logging.getLogger("warcio").setLevel(logging.ERROR)


class DamagedRecordError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Record:
    # In the file: where the record starts, or the gzip member that holds it.
    offset: int
    # Where it starts in what that member unpacks to.
    inner_offset: int
    # Its header's fields, named in lower case.
    fields: dict[str, str]
    # Open until the next record is asked for.
    block: IO[bytes]
    # The file ended a few bytes before the block's stated length, so something else must prove it whole.
    is_short: bool = False

    @property
    def url(self) -> str:
        return self.fields.get("warc-target-uri", "")


@dataclass(frozen=True, slots=True)
class Damage:
    offset: int
    reason: str


def records(file: IO[bytes], start: int, end: int) -> Iterator[Record | Damage]:
    """Those between two offsets of the file. After damage, reading goes on at the next record."""
    # The first record may be the damaged one, so whichever kind is found first decides.
    look_to = min(end, start + _IN_MEMORY)
    packed_at = _find(file, GZIP_START, start, look_to)
    is_packed = not _first_line_at(file, start) and packed_at < _find(file, b"\nWARC/", start, look_to)
    return _packed_records(file, start, end) if is_packed else _plain_records(file, start, end)


def record_at(stream: IO[bytes], offset: int = 0, inner_offset: int = 0) -> Record:
    """The one that starts where `stream` stands. Raises DamagedRecordError. The caller closes its block."""
    line = stream.readline(_LONGEST_LINE)
    if not _FIRST_LINE.match(line):
        raise DamagedRecordError("No record starts here")
    try:
        parsed = _LOADER.parse_record_stream(stream, line, no_record_parse=True)
    except (ArchiveLoadFailed, EOFError, ValueError):
        raise DamagedRecordError("The record's header makes no sense") from None
    fields = {name.lower(): value for name, value in parsed.rec_headers.headers}
    if parsed.length is None or "warc-type" not in fields:
        raise DamagedRecordError("The record's header is incomplete")
    record = Record(offset, inner_offset, fields, spool())
    try:
        while data := parsed.raw_stream.read(CHUNK):
            record.block.write(data)
        missing = parsed.length - record.block.tell()
        if missing > _LOST_LINE_ENDS:
            raise DamagedRecordError(f"The record of {record.url or 'no address'} is cut short")
        record.block.seek(0)
        # Some tools give a revisit the digest of the block that they left out.
        stated = fields.get("warc-block-digest") if fields["warc-type"] != "revisit" else None
        if not has_digest(record.block, stated):
            raise DamagedRecordError(f"The record of {record.url or 'no address'} does not match its digest")
    except BaseException:
        record.block.close()
        raise
    return replace(record, is_short=missing > 0)


def spool() -> IO[bytes]:
    return SpooledTemporaryFile(_IN_MEMORY)


def has_digest(stream: IO[bytes], stated: str | None) -> bool:
    """Of what is left of the stream, which stays where it is. True if there is nothing to compare with."""
    algorithm, _, value = (stated or "").partition(":")
    algorithm = algorithm.lower().replace("-", "")
    if algorithm not in ("md5", "sha1", "sha256", "sha512"):
        return True
    start, hasher = stream.tell(), hashlib.new(algorithm)
    while data := stream.read(CHUNK):
        hasher.update(data)
    stream.seek(start)
    encodings = (base64.b32encode, base64.b16encode, base64.b64encode, base64.urlsafe_b64encode)
    spellings = {encode(hasher.digest()).decode().rstrip("=").lower() for encode in encodings}
    return value.rstrip("=").lower() in spellings


class GzipMember(io.RawIOBase):
    """Unpacks the member at an offset. Python's gzip would go on into the next, and not say where that is."""

    def __init__(self, file: IO[bytes], offset: int) -> None:
        self._file = file
        self._read_to = offset
        self._given = 0
        self._inflater = zlib.decompressobj(wbits=31)

    @property
    def end(self) -> int:
        """Known once all is read."""
        return self._read_to - len(self._inflater.unused_data)

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._given

    def readinto(self, buffer: Any) -> int:
        while not self._inflater.eof:
            packed = self._inflater.unconsumed_tail
            if not packed:
                self._file.seek(self._read_to)
                packed = self._file.read(16 * 1024)
                self._read_to += len(packed)
            data = self._inflater.decompress(packed, len(buffer))
            if data:
                buffer[: len(data)] = data
                self._given += len(data)
                return len(data)
            if not packed:
                raise zlib.error("the file ends in the middle of it")
        return 0


def _plain_records(file: IO[bytes], offset: int, end: int) -> Iterator[Record | Damage]:
    while offset < end:
        try:
            file.seek(offset)
            record = record_at(file, offset)
            with record.block:
                following = _pass_blank_lines(file)
                # Unless its digest has proved it, only the start of the next shows that its length was right.
                is_proved = "warc-block-digest" in record.fields or following >= end
                if not (is_proved or _first_line_at(file, following)):
                    raise DamagedRecordError(f"The record of {record.url} has a wrong length")
                yield record
            offset = following
        except DamagedRecordError as error:
            yield Damage(offset, str(error))
            offset = _next_first_line(file, offset, end)


def _packed_records(file: IO[bytes], offset: int, end: int) -> Iterator[Record | Damage]:
    last_was_sound = True
    while offset < end:
        member = GzipMember(file, offset)
        try:
            for found in _member_records(io.BufferedReader(member), offset):
                last_was_sound = isinstance(found, Record)
                yield found
            offset = member.end
        except zlib.error as error:
            # On the way to the next member, other bytes may look like the start of one.
            if last_was_sound and not _is_padding(file, offset, end):
                yield Damage(offset, f"A packed record cannot be unpacked ({error})")
            last_was_sound = False
            offset = _find(file, GZIP_START, offset + 1, end)


def _member_records(stream: io.BufferedReader, offset: int) -> Iterator[Record | Damage]:
    """As a rule there is one; but a whole file may have been packed at once."""
    is_lost = False
    _pass_blank_lines(stream)
    while stream.peek(1):
        try:
            record = record_at(stream, offset, stream.tell())
        except DamagedRecordError as error:
            if not is_lost:
                yield Damage(offset, str(error))
            is_lost = True
            continue
        is_lost = False
        with record.block:
            # At the member's end, this checks its checksum.
            _pass_blank_lines(stream)
            yield record


def _pass_blank_lines(stream: Any) -> int:
    """Gives the place of what follows."""
    while stream.peek(1)[:1] in (b"\r", b"\n"):
        stream.read(1)
    return int(stream.tell())


def _first_line_at(file: IO[bytes], offset: int) -> bool:
    file.seek(offset)
    return bool(_FIRST_LINE.match(file.readline(_LONGEST_LINE)))


def _next_first_line(file: IO[bytes], offset: int, end: int) -> int:
    file.seek(offset)
    file.readline(_LONGEST_LINE)
    while (offset := file.tell()) < end and (line := file.readline(_LONGEST_LINE)):
        # A record that was cut may end in the middle of a line, and the next one follow at once.
        if start := re.search(rb"WARC/1\.[01]\r\n\Z", line) or _FIRST_LINE.match(line):
            return offset + start.start()
    return end


def _is_padding(file: IO[bytes], offset: int, end: int) -> bool:
    file.seek(offset)
    return end - offset <= CHUNK and not file.read(end - offset).strip(b"\0\r\n")


def _find(file: IO[bytes], mark: bytes, start: int, end: int) -> int:
    """`end` if it is not there."""
    for offset in range(start, end, CHUNK):
        file.seek(offset)
        if (place := file.read(CHUNK + len(mark)).find(mark)) >= 0:
            return min(offset + place, end)
    return end
