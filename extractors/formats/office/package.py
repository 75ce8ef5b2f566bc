"""A ZIP that is one document: OOXML, OpenDocument or EPUB."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

from extractors.errors import ExtractionError, LimitError, UnsupportedError
from extractors.formats.containers.unpacking import LOCKED, Unpacker
from extractors.formats.containers.zip import open_zip
from extractors.options import Limits
from extractors.text.markup import Element, parse_xml

_PICTURES = (".jpg", ".jpeg", ".png", ".tif", ".tiff")


class Package:
    """Parts are found whatever the case of their names. A missing part reads as empty."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._entries = {entry.filename.replace("\\", "/").lower(): entry for entry in archive.infolist()}
        self.names = [entry.filename for entry in archive.infolist() if entry.file_size]

    def read(self, name: str) -> bytes:
        entry = self._entries.get(name.replace("\\", "/").lower())
        try:
            return self._archive.read(entry) if entry else b""
        except RuntimeError as error:
            raise UnsupportedError(LOCKED) from error
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OSError) as error:
            raise ExtractionError("The file is damaged: one of its parts cannot be unpacked.") from error

    def xml(self, name: str) -> Element:
        return parse_xml(self.read(name) or b"<missing/>", recover=True)

    def relationships(self, part: str) -> Iterator[Element]:
        folder, slash, name = part.rpartition("/")
        return self.xml(f"{folder}{slash}_rels/{name}.rels").iter("{*}Relationship")

    def related(self, part: str, kind: str) -> str:
        """The name of the first part of that kind to which an OOXML part refers; "" is the package itself."""
        return next(self.all_related(part, kind), "")

    def all_related(self, part: str, kind: str) -> Iterator[str]:
        links = (link for link in self.relationships(part) if link.get("Type", "").endswith(f"/{kind}"))
        return (resolve(part, link.get("Target", "")) for link in links)

    def targets(self, part: str, references: Iterable[Element]) -> list[str]:
        """The names of the parts to which these elements of `part` refer by their r:id."""
        names = {link.get("Id"): resolve(part, link.get("Target", "")) for link in self.relationships(part)}
        keys = ([value for key, value in each.items() if str(key).endswith("}id")] for each in references)
        return [names.get(str(key[0]), "") if key else "" for key in keys]

    def unpack_pictures(self, unpacker: Unpacker) -> None:
        """For a document without text, which is usually pasted scans: as members, they get OCR."""
        for name in self.names:
            if name.lower().endswith(_PICTURES) and "thumbnail" not in name.lower():
                unpacker.add_bytes(name, self.read(name))


@contextmanager
def open_package(file: Path, limits: Limits) -> Iterator[Package]:
    with open_zip(file) as archive:
        sizes = [entry.file_size for entry in archive.infolist()]
        # The parsers hold each part whole in memory.
        if max(sizes, default=0) > limits.max_parse_memory:
            raise LimitError("The file expands to more than HARVESTER_MAX_PARSE_MEMORY allows.")
        if sum(sizes) > limits.max_expanded_size:
            raise LimitError("The file expands to more than HARVESTER_MAX_EXPANDED_SIZE allows.")
        yield Package(archive)


def resolve(part: str, target: str) -> str:
    """The name of the part that `part` refers to as `target`."""
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(part), unquote(target))).lstrip("/")
