"""ZIP archives."""

import copy
import stat
import struct
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from extractors.errors import ExtractionError
from extractors.formats.containers.unpacking import Unpacker
from extractors.formats.contents import make_content
from extractors.model import Content
from extractors.options import MIB, ReadOptions
from extractors.text.charsets import decode

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
# Windows packs large files this way.
_DEFLATE64 = 9
_UNICODE_PATH_FIELD = b"up"


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    unpacker = Unpacker(scratch, options.limits)
    with open_zip(file) as archive:
        entries = [entry for entry in archive.infolist() if _is_file(entry)]
        unpacker.expect(len(entries), sum(entry.file_size for entry in entries))
        for entry, name in zip(entries, _names(entries), strict=True):
            if entry.flag_bits & _ENCRYPTED:
                unpacker.add_locked(name)
            elif entry.compress_type == _DEFLATE64:
                unpacker.add(name, _inflate64(archive, entry), entry.file_size)
            else:
                unpacker.add_stream(name, partial(archive.open, entry), entry.file_size)
    return make_content([], options, members=unpacker.members)


def open_zip(file: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise ExtractionError("The file is damaged or cut off: its ZIP directory cannot be read.") from error


def _inflate64(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    from stream_inflate import stream_inflate64

    # Told that the member is stored, and given no checksum, zipfile hands over the packed bytes.
    packed = copy.copy(entry)
    packed.compress_type, packed.file_size = zipfile.ZIP_STORED, entry.compress_size
    del packed.CRC
    inflate, _, _ = stream_inflate64()
    checksum = 0
    with archive.open(packed) as stream:
        for chunk in inflate(iter(partial(stream.read, MIB), b"")):
            checksum = zlib.crc32(chunk, checksum)
            yield chunk
    if checksum != entry.CRC:
        raise zipfile.BadZipFile


def _is_file(entry: zipfile.ZipInfo) -> bool:
    return not entry.filename.endswith(("/", "\\")) and not stat.S_ISLNK(entry.external_attr >> 16)


def _names(entries: list[zipfile.ZipInfo]) -> list[str]:
    """Old archivers wrote names in the machine's own encoding, which is best guessed from all at once."""
    names = [entry.filename for entry in entries]
    unmarked = [i for i, entry in enumerate(entries) if not entry.flag_bits & _UTF8_NAME]
    raw = "\n".join(entries[i].orig_filename for i in unmarked).encode("cp437")
    guessed = decode(raw).split("\n")
    if len(guessed) == len(unmarked):
        for index, name in zip(unmarked, guessed, strict=True):
            names[index] = _unicode_path(entries[index]) or name
    return [name.replace("\\", "/") for name in names]


def _unicode_path(entry: zipfile.ZipInfo) -> str | None:
    """Info-ZIP's extra field, which counts only while its checksum matches the plain name."""
    mark = struct.pack("<BI", 1, zlib.crc32(entry.orig_filename.encode("cp437")))
    extra = entry.extra
    while len(extra) >= 4:
        end = 4 + int.from_bytes(extra[2:4], "little")
        if extra.startswith(_UNICODE_PATH_FIELD) and extra[4:9] == mark:
            return extra[9:end].decode("utf-8", "replace")
        extra = extra[end:]
    return None
