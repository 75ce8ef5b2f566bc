"""What a file is, by its content alone: libmagic, and rules for the files that it is known to get wrong."""

import mmap
import os
import re
import zlib
from collections.abc import Container
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from extractors.errors import InputError
from extractors.text.charsets import decode, encoding_of
from extractors.types import mimes
from extractors.types.registry import canonical, known_formats

if TYPE_CHECKING:
    import zipfile

_HEAD = 8192
# A page's first tag may come after a very long comment.
_MARKUP_HEAD = 131_072
_CONTROLS = bytes([*range(7), *range(14, 26), *range(28, 32)])
_CONTROL = re.compile("[\x00-\x06\x0e-\x19\x1c-\x1f\x80-\x84\x86-\x9f\ufffd]")
_PDF_HEADER = re.compile(rb"%PDF-\d")
_PDF_OBJECT = re.compile(rb"\d\s+\d+\s+obj\b")


def detect_type(file: Path) -> str:
    """The file's MIME type. Its name plays no part."""
    with file.open("rb") as stream:
        head = stream.read(_HEAD)
        if head.lstrip().startswith(b"<!--"):
            head += stream.read(_MARKUP_HEAD)
        whole = not stream.read(1)
    if not head:
        return mimes.EMPTY
    for known in known_formats().values():
        if known.recognize and known.recognize(head):
            return known.mime
    if head.startswith(b"PK\x03\x04"):
        return _zip_type(file)
    if head.startswith(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"):
        return _ole_type(file)
    # Its many patterns are compiled only for a file that may be text.
    from extractors.types.sniffing import sniff_text

    if _count_controls(head) == 0:
        mime = sniff_text(_rough_text(head), whole)
    else:
        mime = _binary_type(file, head, whole)
    if mime == mimes.MBOX and _holds_one_message(file):
        return mimes.EML
    # Servers' stray output may precede a PDF's header; a message or a tar file may merely hold a PDF.
    if mime in (mimes.UNKNOWN, mimes.TEXT, mimes.HTML, mimes.XML, mimes.CSV) and _holds_pdf(head):
        return mimes.PDF
    return mime


def type_by_streams(streams: Container[str]) -> str | None:
    """What a compound file, or a folder in one, holds."""
    for known in known_formats().values():
        if known.ole_streams and any(name in streams for name in known.ole_streams):
            return known.mime
    return None


def _binary_type(file: Path, head: bytes, whole: bool) -> str:
    from extractors.types.sniffing import sniff_text

    encoding = encoding_of(head).lower()
    text = head.decode(encoding, "replace")
    if encoding.startswith(("utf-16", "utf-32")) and _is_legible(text):
        return sniff_text(text, whole)
    mime = _ask_libmagic(file)
    if mime != mimes.UNKNOWN and not mime.startswith("text/"):
        return mime
    # Text with a stray control character, or in EBCDIC, whose space is 0x40.
    unpadded = head.rstrip(b"\0")
    if mime != mimes.UNKNOWN or _count_controls(unpadded) * 50 < len(unpadded):
        return sniff_text(_rough_text(head), whole)
    if head.count(0x40) > len(head) // 12 and _is_legible(text):
        return sniff_text(text, whole)
    return mimes.UNKNOWN


def _count_controls(head: bytes) -> int:
    return len(head) - len(head.translate(None, _CONTROLS))


def _rough_text(head: bytes) -> str:
    """Good enough to see the structure, which is all ASCII, at none of the cost of guessing the encoding."""
    # ISO 2022 spells Japanese with commas, bars and angle brackets.
    return decode(head) if b"\x1b$" in head else head.decode("utf-8-sig", "replace")


def _is_legible(text: str) -> bool:
    spaced = len(text) < 200 or " " in text or "\n" in text
    return spaced and len(_CONTROL.findall(text)) <= len(text) // 100


def _holds_pdf(head: bytes) -> bool:
    header = _PDF_HEADER.search(head, 0, 1030)
    return bool(header and _PDF_OBJECT.search(head, header.end()))


def _ask_libmagic(file: Path) -> str:
    try:
        import magic
    except ImportError as error:
        raise InputError(
            "The libmagic library is missing, so file types cannot be told. Install it: "
            "`apt-get install libmagic1` on Debian or Ubuntu, `brew install libmagic` on macOS."
        ) from error
    try:
        # By name, libmagic would describe a symbolic link instead of following it.
        return canonical(magic.from_file(os.fsencode(file.resolve()), mime=True))
    except magic.MagicException:
        return mimes.UNKNOWN


def _zip_type(file: Path) -> str:
    import zipfile

    try:
        with zipfile.ZipFile(file) as package:
            return _package_type(package)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, EOFError, OSError):
        # Without a sound directory, the first members may still tell.
        mime = _ask_libmagic(file)
        return mimes.ZIP if mime == mimes.UNKNOWN else mime


def _package_type(package: "zipfile.ZipFile") -> str:
    names = {name.lower(): name for name in package.namelist()}
    if "mimetype" in names:
        with package.open(names["mimetype"]) as member:
            declared = member.read(100).decode("ascii", "ignore").strip().removesuffix("-template")
        if re.fullmatch(r"application/(epub\+zip|vnd\.oasis\.opendocument\.[a-z-]+)", declared):
            return declared
    if "[content_types].xml" in names:
        with package.open(names["[content_types].xml"]) as member:
            types = member.read(1_000_000).replace(b"\0", b"")
        for known in known_formats().values():
            if known.main_part and re.search(known.main_part, types):
                return known.mime
    for known in known_formats().values():
        if known.zip_member in names:
            return known.mime
    if "meta-inf/container.xml" in names and any(name.endswith(".opf") for name in names):
        return mimes.EPUB
    return mimes.ZIP


def _ole_type(file: Path) -> str:
    """By the streams at the top: libmagic is misled by embedded objects, and by the writer's name."""
    from extractors.types.compound import ole_file

    with suppress(Exception), file.open("rb") as stream:
        if mime := type_by_streams(ole_file(stream).root.kids_dict):
            return mime
    mime = _ask_libmagic(file)
    return mimes.OLE if mime == mimes.UNKNOWN else mime


def _holds_one_message(file: Path) -> bool:
    """Mail programs save a lone message with its mailbox separator."""
    from extractors.types.sniffing import MAILBOX_SEPARATOR

    with _mapped(file) as data:
        place = 0
        while place := data.find(b"\nFrom ", place) + 1:
            if MAILBOX_SEPARATOR.match(data[place : place + 200]):
                return False
    return True


def _mapped(file: Path) -> mmap.mmap:
    with file.open("rb") as stream:
        return mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
