"""PDFium's C interface. pypdfium2's object wrappers are left out: they take half as long again to import."""

import ctypes
from collections.abc import Callable
from typing import Any

import pypdfium2_raw as raw

__all__ = ["Handle", "address", "raw", "read_bytes", "read_string"]

# A pointer to one of PDFium's objects.
Handle = Any

raw.FPDF_InitLibrary()


def address(handle: Handle) -> int:
    """What tells one object from another, for as long as both live."""
    return ctypes.addressof(handle.contents)


def read_bytes(getter: Callable[..., int], *arguments: object) -> bytes:
    """Call a function that tells the size of its answer when it is given no buffer."""
    size = getter(*arguments, None, 0)
    if not size:
        return b""
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, getter.argtypes[-2]), size)  # type: ignore[attr-defined]
    return buffer.raw


def read_string(getter: Callable[..., int], *arguments: object) -> str:
    return read_bytes(getter, *arguments).decode("utf-16-le", "replace").rstrip("\0")
