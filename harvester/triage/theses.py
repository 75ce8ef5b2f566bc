"""The theses of one run: which files they are, and what becomes of each."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from extractors.text.cleaning import clean_line
from extractors.theses.departments import Verdict
from extractors.theses.marc import ThesisRecord
from extractors.theses.mentions import Mention

SUFFIXES = (".pdf", ".txt")
# Marks a folder of results, whose batches must not be taken for more theses.
WORK_FOLDER = ".triage"


@dataclass(slots=True)
class Findings:
    """What the first pages of a file gave."""

    mentions: list[Mention] = field(default_factory=list)
    order_number: str | None = None
    title_page: int = 1
    title_text: str = ""
    # Names the content of a PDF in the cache. Empty for a text file.
    fingerprint: str = ""
    # Why the file, or a page of it, could not be read.
    problem: str = ""
    is_readable: bool = True
    # Empty, locked or of another type, which is no alarm.
    is_unsupported: bool = False


@dataclass(slots=True)
class Thesis:
    id: str
    file: Path
    findings: Findings = field(default_factory=Findings)
    record: ThesisRecord | None = None
    verdict: Verdict = field(default_factory=Verdict)
    # The handle that DSpace gave it in an earlier round.
    imported_as: str = ""

    @property
    def status(self) -> Literal["imported", "placed", "unplaced"]:
        if self.imported_as:
            return "imported"
        return "placed" if self.verdict.department else "unplaced"


def find_theses(paths: Sequence[Path]) -> tuple[list[Thesis], int]:
    """Each file once, and how many files in the folders are of other types."""
    files: dict[Path, Path] = {}
    others = 0
    for path in paths:
        for file in _walk(path) if path.is_dir() else [path]:
            if file == path or file.suffix.lower() in SUFFIXES:
                files.setdefault(file.resolve(), file)
            else:
                others += 1
    stems = Counter(plain_id(file).casefold() for file in files.values())
    theses = [
        Thesis(plain_id(file) if stems[plain_id(file).casefold()] == 1 else distinct_id(file), file)
        for file in files.values()
    ]
    return theses, others


def plain_id(file: Path) -> str:
    return clean_line(file.stem) or "_"


def distinct_id(file: Path) -> str:
    """The id of a file that shares its name with another."""
    return f"{plain_id(file)}-{_short_hash(os.fsencode(file.resolve()))}"


def item_name(thesis_id: str) -> str:
    """The item's folder. Map files divide at spaces, and Java may not be set up for more than ASCII."""
    safe = re.sub(r"[^A-Za-z0-9._-]+|^[.-]", "_", thesis_id)[:120]
    return safe if safe == thesis_id else f"{safe}-{_short_hash(thesis_id.encode())}"


def _short_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:8]


def _walk(folder: Path) -> Iterator[Path]:
    entered = set()
    for parent, folders, names in os.walk(folder, onerror=_raise, followlinks=True):
        real = Path(parent).resolve()
        if real in entered or (WORK_FOLDER in folders and Path(parent) != folder):
            folders.clear()
            continue
        entered.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def _raise(error: OSError) -> None:
    raise error
