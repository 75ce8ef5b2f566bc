"""Files that were inserted into an office document as objects."""

import re
from pathlib import PureWindowsPath

from extractors.errors import ExtractionError, UnsupportedError
from extractors.formats.containers.unpacking import Unpacker
from extractors.formats.office.compound_writer import write_compound
from extractors.formats.office.ole import SIGNATURE, Storage, open_compound
from extractors.text.charsets import decode
from extractors.types.detection import type_by_streams

# Flags, label, source path, two unknown words; then the length of a temporary path.
_PACKAGER_HEADER = re.compile(rb"\x02\0([^\0]*)\0[^\0]*\0.{4}(.{4})", re.S)
# One member stands for them all.
_EQUATIONS = "equations"
_EQUATIONS_LOST = (
    "Equations made with Equation Editor 3 or MathType cannot be read, and are missing from the text."
)


def unpack_part(name: str, data: bytes, unpacker: Unpacker) -> None:
    """A part of a package, which is either the file itself or an object that wraps it."""
    try:
        storage = open_compound(data) if data.startswith(SIGNATURE) else None
    except ExtractionError as damage:
        unpacker.add_problem(name, damage)
        return
    if storage is None or type_by_streams(storage):
        unpacker.add_bytes(name, data)
    else:
        unpack_object(name, storage, unpacker)


def unpack_object(name: str, storage: Storage, unpacker: Unpacker) -> None:
    """Controls and the like hold no file, and give nothing."""
    if "equation native" in storage:
        if not any(member.path == _EQUATIONS for member in unpacker.members):
            unpacker.add_problem(_EQUATIONS, UnsupportedError(_EQUATIONS_LOST))
        return
    data = storage.read("package") or storage.read("package_stream") or storage.read("contents")
    if data.startswith((b"PK\x03\x04", b"%PDF")):
        unpacker.add_bytes(name, data)
    # Microsoft Graph keeps its charts in a stream named like a workbook.
    elif type_by_streams(storage) and b"MSGraph" not in storage.read("\x01compobj"):
        unpacker.add_bytes(name, write_compound(storage.tree()))
    else:
        _unpack_packaged(name, storage.read("\x01ole10native")[4:], unpacker)


def unpack_old_object(name: str, data: bytes, unpacker: Unpacker) -> None:
    """An object in the OLE 1 form, as RTF holds it: three names and the content, each after its length."""
    place, native = 8, b""
    for _ in range(4):
        end = place + 4 + int.from_bytes(data[place : place + 4], "little")
        place, native = end, data[place + 4 : end]
    if native.startswith(SIGNATURE):
        unpack_part(name, native, unpacker)
    else:
        _unpack_packaged(name, native, unpacker)


def _unpack_packaged(name: str, native: bytes, unpacker: Unpacker) -> None:
    """Any file, as Windows' Object Packager wraps it."""
    if header := _PACKAGER_HEADER.match(native):
        start = header.end() + int.from_bytes(header[2], "little") + 4
        size = int.from_bytes(native[start - 4 : start], "little")
        if size:
            unpacker.add_bytes(PureWindowsPath(decode(header[1])).name or name, native[start : start + size])
