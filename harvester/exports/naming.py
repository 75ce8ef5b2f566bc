"""Readable paths for records, safe on any file system and in a bag."""

import hashlib
import re
import unicodedata
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from extractors.files import folded_name
from extractors.types import mimes
from extractors.types.registry import extension_for, type_for_extension
from harvester.records import Record

_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f\u2028\u2029<>:"/\\|?*%]')
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
# They read as plain text, but pages refer to them by these names.
_SITE_PARTS = {"css", "js", "mjs", "map", "vtt", "webmanifest"}
_LONGEST_PART = 120
_DEEPEST = 24


class Namer:
    """A path follows the record's id: `source/key`, with a container's members in a folder beside it.

    No two records get the same path, even where upper and lower case count as one.
    """

    def __init__(self) -> None:
        self._files: set[str] = set()
        self._folders: set[str] = set()

    def path_for(self, record: Record, suffix: str = "") -> PurePosixPath:
        *folders, name = _parts(record)
        path = PurePosixPath()
        for folder in folders:
            path /= f"{folder}_" if folded_name(path / folder) in self._files else folder
            self._folders.add(folded_name(path))
        path /= name + suffix
        if folded_name(path) in self._files or folded_name(path) in self._folders:
            path = path.with_stem(f"{path.stem}-{_short_hash(record.id)}")
        self._files.add(folded_name(path))
        return path


def name_of(record: Record) -> str:
    """The last part of its path, unless another record has taken that."""
    return _parts(record)[-1]


def _parts(record: Record) -> list[str]:
    root, *nested = record.id.split("!/")
    source, _, key = root.partition("/")
    parts = [source, *_key_parts(key)]
    for member in nested:
        parts = [*parts[:-1], f"{parts[-1] or 'index'}.members", *member.split("/")]
    *folders, name = parts
    name = name or "index"
    suffix = PurePosixPath(name).suffix[1:].lower()
    known = type_for_extension(suffix) or (suffix in _SITE_PARTS and record.mime != mimes.HTML)
    extension = extension_for(record.mime) if record.mime and not known else ""
    if extension == ".bin" or name.lower().endswith(extension):
        extension = ""
    return [*map(_safe, [folder for folder in folders if folder][:_DEEPEST]), _safe(name + extension)]


def _key_parts(key: str) -> list[str]:
    if not re.match("https?://[^/\\[]", key):
        return key.split("/")
    url = urlsplit(key)
    *folders, name = map(unquote, (url.path or "/").split("/"))
    if url.query:
        file = PurePosixPath(name or "index")
        name = f"{file.stem}@{unquote(url.query)}{file.suffix}"
    return [url.netloc, *folders, name]


def _safe(part: str) -> str:
    safe = _UNSAFE.sub("_", unicodedata.normalize("NFC", part)).strip()
    while safe.endswith("."):
        safe = safe.rstrip(".").rstrip()
    if len(safe.encode()) > _LONGEST_PART:
        start = safe.encode()[: _LONGEST_PART - 24].decode(errors="ignore")
        safe = f"{start}-{_short_hash(part)}{PurePosixPath(safe).suffix[:10].rstrip()}"
    return f"_{safe}" if _RESERVED_ON_WINDOWS.match(safe) or not safe else safe


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]
