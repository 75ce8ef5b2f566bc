"""A selection of the archive as a BagIt 1.0 bag (RFC 8493)."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from extractors.digests import digest_file
from harvester.archive import Archive
from harvester.archive.records.filters import Filters
from harvester.clock import timestamp
from harvester.errors import UsageError
from harvester.exports.naming import Namer
from harvester.exports.originals import DamagedOriginalError, copy_original, gives_its_original
from harvester.records import json_line
from harvester.version import __version__

_DECLARATION = "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n"
# Written first and renamed last: until then the folder is no bag, and is known as ours to start again in.
_DRAFT = "bagit.txt.part"
_MANIFEST = "manifest-sha256.txt"
_RECORDS = "data/records.jsonl"


@dataclass(slots=True)
class Payload:
    records: int = 0
    originals: int = 0
    bytes: int = 0
    # A message for each original that had to be left out.
    problems: list[str] = field(default_factory=list)


def write_bag(archive: Archive, filters: Filters, out: Path) -> Payload:
    _begin(out)
    payload = Payload()
    with _open(out / _MANIFEST) as manifest:
        for sha256, size, path in _write_payload(archive, filters, out, payload):
            manifest.write(f"{sha256}  {path}\n")
            payload.bytes += size
    with _open(out / "bag-info.txt") as info:
        info.write(f"Bag-Software-Agent: Harvester {__version__}\n")
        info.write(f"Bagging-Date: {timestamp()[:10]}\n")
        info.write(f"Payload-Oxum: {payload.bytes}.{payload.originals + 1}\n")
    with _open(out / f"tag{_MANIFEST}") as manifest:
        for name in ("bag-info.txt", _DRAFT, _MANIFEST):
            manifest.write(f"{digest_file(out / name).sha256}  {name.removesuffix('.part')}\n")
    (out / _DRAFT).replace(out / "bagit.txt")
    return payload


def _begin(out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    if (out / _DRAFT).exists():
        shutil.rmtree(out / "data", ignore_errors=True)
    elif any(out.iterdir()):
        raise UsageError(f"{out} is not empty, and a bag is never written over. Name a new folder.")
    with _open(out / _DRAFT) as declaration:
        declaration.write(_DECLARATION)
    (out / "data").mkdir()


def _write_payload(
    archive: Archive, filters: Filters, out: Path, payload: Payload
) -> Iterator[tuple[str, int, str]]:
    """Gives each file's SHA-256, size and path, once it is written."""
    namer = Namer()
    with _open(out / _RECORDS) as lines:
        for record in archive.select(filters, pages=True):
            path = None
            if gives_its_original(record, filters):
                path = f"data/originals/{namer.path_for(record)}"
                try:
                    copy_original(archive, record, out / path)
                except DamagedOriginalError as error:
                    payload.problems.append(str(error))
                    path = None
            lines.write(json_line(record.as_dict() | {"file": path}) + "\n")
            payload.records += 1
            if path and record.sha256:
                payload.originals += 1
                yield record.sha256, (out / path).stat().st_size, path
    digest = digest_file(out / _RECORDS)
    yield digest.sha256, digest.size, _RECORDS


def _open(file: Path) -> IO[str]:
    return file.open("w", encoding="utf-8", errors="replace", newline="\n")
