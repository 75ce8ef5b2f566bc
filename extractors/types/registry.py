"""What Harvester knows of each type, gathered from the modules of `extractors.formats.known`.

The machine's own mime.types is never consulted: it varies.
"""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cache
from importlib import import_module
from typing import IO

_KNOWN = "extractors.formats.known"
# The families that several modules name.
WEB_PAGE, PLAIN_TEXT, WORD_PROCESSOR = "an HTML page", "text", "a word-processor document"


@dataclass(frozen=True, slots=True)
class Format:
    mime: str
    # Without dots, the usual one first.
    extensions: tuple[str, ...] = ()
    _: KW_ONLY
    # The module that reads it, imported when first needed. Without one, such files are skipped.
    reader: str | None = None
    # Whether that module is a `PagedReader`.
    paged: bool = False
    # What servers and libmagic also call it.
    aliases: tuple[str, ...] = ()
    # Claims within a family agree. Left out, it follows from the MIME type: an image, text and so on.
    family: str | None = None
    # Honest claims from outside its family.
    also_fits: tuple[str, ...] = ()
    # Whether a file ends as a whole one does. See `endings`.
    ending: Callable[[IO[bytes]], bool] | None = None

    # Ways to recognise it, where libmagic does not. This one is given the first 8 KiB, and is asked first.
    recognize: Callable[[bytes], bool] | None = None
    # The local name of its root element.
    xml_root: str | None = None
    # Streams at the top of a compound file, in lower case. Any one will do.
    ole_streams: tuple[str, ...] = ()
    # A pattern that an OOXML package's list of content types matches.
    main_part: bytes | None = None
    # A member of a ZIP file, in lower case.
    zip_member: str | None = None


@cache
def known_formats() -> Mapping[str, Format]:
    """By MIME type."""
    modules = pkgutil.iter_modules(import_module(_KNOWN).__path__, prefix=f"{_KNOWN}.")
    return {each.mime: each for module in modules for each in import_module(module.name).FORMATS}


def format_of(mime: str) -> Format:
    """Of an unknown type, nothing is declared."""
    return known_formats().get(mime) or Format(mime)


def canonical(mime: str) -> str:
    """The one name that records use for a type, whatever its spelling and parameters."""
    name = mime.replace(",", ";").partition(";")[0].strip(" \t\"'").lower()
    return _by_alias().get(name, name)


def type_for_extension(extension: str) -> str | None:
    """`extension` is in lower case, without its dot."""
    return _by_extension().get(extension)


def extension_for(mime: str) -> str:
    """The usual extension, with its dot."""
    mime = canonical(mime)
    extensions = format_of(mime).extensions or ("txt" if mime.startswith("text/") else "bin",)
    return f".{extensions[0]}"


@cache
def _by_extension() -> Mapping[str, str]:
    """An extension that a type shares with one that it also fits, such as xml, names the latter."""
    return {
        extension: each.mime
        for each in known_formats().values()
        for extension in each.extensions
        if not any(extension in format_of(general).extensions for general in each.also_fits)
    }


@cache
def _by_alias() -> Mapping[str, str]:
    # Servers make up names such as application/docx and image/jpg.
    made_up = {
        f"{kind}/{extension}": mime
        for extension, mime in _by_extension().items()
        for kind in ("application", "image")
    }
    return made_up | {alias: each.mime for each in known_formats().values() for alias in each.aliases}
