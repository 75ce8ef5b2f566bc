"""PDFium's C interface. pypdfium2's object wrappers are left out: they take half as long again to import."""

import ctypes
from collections.abc import Callable, Iterable
from typing import Any

import pypdfium2_raw as raw

__all__ = [
    "Handle",
    "font_of",
    "kinds_at",
    "object_at",
    "raw",
    "read_bytes",
    "read_string",
    "unchecked",
]

# A pointer to one of PDFium's objects.
Handle = Any

raw.FPDF_InitLibrary()


def unchecked(function: Any, result: Any = ctypes.c_int, *arguments: Any) -> Callable[..., Any]:
    """The same function for a third of the cost of a call, as ctypes checks and wraps nothing.

    Pass handles, `ctypes.byref` and small whole numbers. An address needs `c_void_p` in `arguments`.
    """
    bare = ctypes.PYFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)
    bare.argtypes = arguments or None  # type: ignore[assignment]
    return bare


# Each gives an address, or None.
object_at = unchecked(raw.FPDFText_GetTextObject, ctypes.c_void_p)
font_of = unchecked(raw.FPDFTextObj_GetFont, ctypes.c_void_p, ctypes.c_void_p)
_get_object = unchecked(raw.FPDFPage_GetObject, raw.FPDF_PAGEOBJECT)
_get_kind = unchecked(raw.FPDFPageObj_GetType)


def kinds_at(page: Handle, indexes: Iterable[int]) -> list[int]:
    """Of these objects of a page, as PDFium's FPDF_PAGEOBJ constants."""
    return [_get_kind(_get_object(page, index)) for index in indexes]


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
