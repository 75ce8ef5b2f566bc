"""The folders of Microsoft's compound files, which hold doc, xls, ppt and msg, through olefile."""

import io
from collections.abc import Iterator, Mapping
from typing import Any

import olefile

from extractors.errors import ExtractionError
from extractors.types.compound import ole_file

SIGNATURE: bytes = olefile.MAGIC
# A folder's streams and folders, by name.
Tree = Mapping[str, "bytes | Tree"]


class Storage:
    """A folder in a compound file. Names are asked for in lower case."""

    def __init__(self, file: Any, entry: Any, path: list[str]) -> None:
        self._file = file
        self._entries = entry.kids_dict
        self._path = path

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def read(self, name: str) -> bytes:
        """Empty if there is no such stream."""
        if self._file.get_type([*self._path, name]) != olefile.STGTY_STREAM:
            return b""
        return bytes(self._file.openstream([*self._path, name]).read())

    def folders(self, prefix: str = "") -> Iterator["Storage"]:
        for name, entry in sorted(self._entries.items()):
            if entry.entry_type == olefile.STGTY_STORAGE and name.startswith(prefix):
                yield self._folder(name)

    def tree(self) -> Tree:
        return {
            entry.name: self._folder(name).tree()
            if entry.entry_type == olefile.STGTY_STORAGE
            else self.read(name)
            for name, entry in self._entries.items()
        }

    def _folder(self, name: str) -> "Storage":
        return Storage(self._file, self._entries[name], [*self._path, name])


def open_compound(data: bytes) -> Storage:
    """The root folder."""
    try:
        file = ole_file(io.BytesIO(data))
    except Exception as error:
        raise ExtractionError("The file is damaged or cut off: its directory cannot be read.") from error
    return Storage(file, file.root, [])
