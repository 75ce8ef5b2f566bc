"""Tar archives, and files compressed with gzip, bzip2 or xz. A compressed tar counts as one container."""

import bz2
import gzip
import lzma
import tarfile
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any, cast

from extractors.formats.containers.unpacking import Unpacker
from extractors.formats.contents import make_content
from extractors.model import Content
from extractors.options import ReadOptions
from extractors.text.charsets import decode
from extractors.types import mimes

_DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    mimes.GZIP: gzip.open,
    mimes.BZIP2: bz2.open,
    mimes.XZ: lzma.open,
}
_CHECKSUM = slice(148, 156)
_DAMAGE = (tarfile.TarError, EOFError, zlib.error, lzma.LZMAError, OSError)
_HAS_EXTRA, _HAS_NAME = 0x04, 0x08


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    unpacker = Unpacker(scratch, options.limits)
    open_stream = partial(_DECOMPRESSORS.get(mime, open), file, "rb")
    if mime == mimes.TAR or _is_tar_header(_first_block(open_stream)):
        with open_stream() as stream:
            _unpack_tar(stream, unpacker)
    else:
        unpacker.add_stream((mime == mimes.GZIP and _stored_name(file)) or "content", open_stream)
    return make_content([], options, members=unpacker.members)


def _first_block(open_stream: Callable[[], IO[bytes]]) -> bytes:
    """Empty where the stream is damaged, which unpacking it will report."""
    try:
        with open_stream() as stream:
            return stream.read(tarfile.BLOCKSIZE)
    except _DAMAGE:
        return b""


def _is_tar_header(block: bytes) -> bool:
    """The oldest tar files have no signature, but every header states its own checksum, in octal."""
    stated = block[_CHECKSUM].partition(b"\0")[0].strip().lstrip(b"0")
    # The field itself is summed as spaces.
    checksum = sum(block) - sum(block[_CHECKSUM]) + sum(b" " * 8)
    return len(block) == tarfile.BLOCKSIZE and stated == b"%o" % checksum


def _unpack_tar(stream: IO[bytes], unpacker: Unpacker) -> None:
    """Links and devices hold no bytes of their own, and are passed over."""
    try:
        with tarfile.open(fileobj=stream, mode="r:", encoding="utf-8") as archive:
            for seen, entry in enumerate(archive, 1):
                # Folders are not members, yet an endless run of them must not keep us here.
                unpacker.expect(seen // 10, entry.offset_data + entry.size - _overhead(seen))
                if entry.isfile():
                    name = decode(entry.name.encode("utf-8", "surrogateescape"))
                    opener = cast(Callable[[], IO[bytes]], partial(archive.extractfile, entry))
                    unpacker.add_stream(name, opener, entry.size)
            # tarfile takes a broken header for the end of the archive.
            stream.seek(archive.offset)
            if stream.read(tarfile.BLOCKSIZE).strip(b"\0"):
                raise tarfile.ReadError
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.errno:
            raise
        unpacker.add_lost_rest()


def _overhead(entries: int) -> int:
    """The most that headers and padding take up, which is not the members' own size."""
    return entries * 4 * tarfile.BLOCKSIZE


def _stored_name(file: Path) -> str:
    with file.open("rb") as stream:
        header = stream.read(10)
        if len(header) < 10 or not header[3] & _HAS_NAME:
            return ""
        if header[3] & _HAS_EXTRA:
            stream.read(int.from_bytes(stream.read(2), "little"))
        return decode(stream.read(1024).partition(b"\0")[0])
