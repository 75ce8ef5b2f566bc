"""The plain data that reading a file gives."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

Method = Literal["text", "ocr-layer", "ocr", "none"]
Status = Literal["pending", "stored", "quarantined", "failed", "skipped", "withdrawn"]


@dataclass(slots=True)
class Page:
    number: int
    text: str
    label: str | None = None
    method: Method = "text"
    quality: float | None = None
    # An XHTML fragment, only where the page has structure that its text cannot show, such as a table.
    html: str | None = None
    # Where our OCR found each word, packed by extractors.ocr.boxes.
    boxes: bytes | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class Hit:
    """What to mark on the picture of a page: parts of its text, and its `boxes`."""

    phrases: frozenset[str]
    boxes: bytes | None


@dataclass(frozen=True, slots=True)
class Member:
    """A file that a reader unpacked from a container or a message."""

    # Its name inside the container. A stranger chose it, so it is never used as a place on disk.
    path: str
    file: Path
    # Why `file` is empty instead of holding the member's bytes: it is locked, say, or damaged.
    problem: Exception | None = None


@dataclass(slots=True)
class Content:
    """What a format's reader finds in a file."""

    pages: list[Page] = field(default_factory=list)
    # Differs from len(pages) only when the text was not asked for.
    page_count: int = 0
    title: str | None = None
    # ISO 8601: a year, a year and month, or a day.
    date: str | None = None
    # JSON values. Common keys: author, created, modified, language (ISO 639-1).
    metadata: dict[str, Any] = field(default_factory=dict)
    links: list[str] = field(default_factory=list)
    members: list[Member] = field(default_factory=list)


# This and Digest travel with every file, and slots would make them several times as slow to pickle.
@dataclass(frozen=True)
class TypeClaims:
    """What each witness says a file is, as a MIME type. None where a witness is absent or abstains."""

    header: str | None = None
    extension: str | None = None
    content: str | None = None
    context: str | None = None


@dataclass(frozen=True)
class Digest:
    size: int
    sha256: str
    md5: str


@dataclass(slots=True)
class Document:
    """A file as read, with the files nested in it."""

    # For a member, its path inside its parent, unique among its siblings.
    name: str
    file: Path
    digest: Digest
    claims: TypeClaims
    status: Status = "stored"
    reason: str | None = None
    content: Content = field(default_factory=Content)
    members: list["Document"] = field(default_factory=list)

    def walk(
        self, record_id: str, parent_id: str | None = None
    ) -> Iterator[tuple[str, str | None, "Document"]]:
        """This document and then all inside it, each with its id and its parent's."""
        yield record_id, parent_id, self
        for member in self.members:
            yield from member.walk(f"{record_id}!/{member.name}", record_id)


@dataclass(frozen=True, slots=True)
class PagePlan:
    """How to read a paged file again: which pages stay as they are, and which a person wants OCR for."""

    keep: Mapping[int, Page] = field(default_factory=dict)
    ocr: frozenset[int] = frozenset()
