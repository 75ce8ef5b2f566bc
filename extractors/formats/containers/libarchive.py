"""RAR and 7z archives, through the system's libarchive."""

import locale
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from extractors.errors import UnsupportedError
from extractors.formats.containers.unpacking import LOCKED, Unpacker
from extractors.formats.contents import make_content
from extractors.model import Content
from extractors.options import MIB, ReadOptions
from extractors.text.charsets import decode
from extractors.types import mimes

_RAR5 = b"Rar!\x1a\x07\x01"
_ENCRYPTED = re.compile("encrypt|passphrase", re.I)
_UNSUPPORTED = re.compile("unsupported|not supported|support unavailable|unknown codec", re.I)


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    try:
        import libarchive
    except (ImportError, OSError, AttributeError, TypeError) as error:
        raise UnsupportedError(
            "RAR and 7z need the libarchive library. Install it: `apt-get install libarchive13` on Debian "
            "or Ubuntu, `brew install libarchive` on macOS."
        ) from error
    unpacker = Unpacker(scratch, options.limits)
    _use_utf8_names()
    try:
        with file.open("rb") as stream, libarchive.fd_reader(stream.fileno(), _format(file, mime)) as archive:
            for entry in archive:
                if entry.isreg:
                    unpacker.expect(0, entry.size or 0)
                    unpacker.add(decode(_raw(entry.pathname)), _chunks(entry), entry.size or 0)
    except libarchive.ArchiveError as error:
        if (refusal := _refusal(error)) and not unpacker.members:
            raise refusal from error
        unpacker.add_lost_rest()
    return make_content([], options, members=unpacker.members)


def _format(file: Path, mime: str) -> str:
    """Left to choose, libarchive would read a ZIP that is stored in the archive, and nothing else."""
    if mime == mimes.SEVEN_ZIP:
        return "7zip"
    with file.open("rb") as stream:
        return "rar5" if stream.read(len(_RAR5)) == _RAR5 else "rar"


def _use_utf8_names() -> None:
    """libarchive drops a name that the process's locale cannot spell."""
    if locale.getencoding().upper() != "UTF-8":
        with suppress(locale.Error):
            locale.setlocale(locale.LC_CTYPE, "C.UTF-8")


def _chunks(entry: Any) -> Iterator[bytes]:
    import libarchive

    try:
        yield from entry.get_blocks(MIB)
    except libarchive.ArchiveError as error:
        raise _refusal(error) or error from None


def _refusal(error: Any) -> UnsupportedError | None:
    """None where the fault is damage."""
    if _ENCRYPTED.search(str(error.msg)):
        return UnsupportedError(LOCKED)
    if _UNSUPPORTED.search(str(error.msg)):
        return UnsupportedError("The archive uses a feature that libarchive cannot read. Repack it as a ZIP.")
    return None


def _raw(name: str | bytes | None) -> bytes:
    return name.encode("utf-8", "surrogateescape") if isinstance(name, str) else name or b""
