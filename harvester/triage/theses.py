"""The theses of one run, and what becomes of each."""

import hashlib
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from extractors.text.cleaning import clean_line
from extractors.theses.departments import Verdict
from extractors.theses.mentions import Mention
from extractors.theses.records import ThesisRecord
from extractors.theses.submissions import Submission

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
    # The thesis itself.
    file: Path
    # A folder that is named for it, all that the item gets from there, and the files that may be `file`.
    folder: Path | None = None
    content: list[Path] = field(default_factory=list)
    candidates: list[Path] = field(default_factory=list)
    submissions: list[Submission] = field(default_factory=list)
    id: str = ""
    findings: Findings = field(default_factory=Findings)
    record: ThesisRecord | None = None
    verdict: Verdict = field(default_factory=Verdict)
    # Why it must not go public.
    restriction: str = ""
    # The handle that DSpace gave it in an earlier round.
    imported_as: str = ""

    @property
    def status(self) -> Literal["imported", "placed", "held", "unplaced"]:
        if self.imported_as:
            return "imported"
        if not self.verdict.department:
            return "unplaced"
        return "held" if self.restriction else "placed"

    @property
    def supplements(self) -> list[Path]:
        return [file for file in self.content if file != self.file]

    @property
    def named_after(self) -> Path:
        return self.folder.resolve() if self.folder and self.supplements else self.file


def plain_id(path: Path) -> str:
    return clean_line(path.name if path.is_dir() else path.stem) or "_"


def distinct_id(path: Path) -> str:
    """The id of a file or folder that shares its name with another."""
    return f"{plain_id(path)}-{_short_hash(os.fsencode(path.resolve()))}"


def item_name(thesis_id: str) -> str:
    """The item's folder. Map files divide at spaces, and Java may not be set up for more than ASCII."""
    safe = re.sub(r"[^A-Za-z0-9._-]+|^[.-]", "_", thesis_id)[:120]
    return safe if safe == thesis_id else f"{safe}-{_short_hash(thesis_id.encode())}"


def _short_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:8]
