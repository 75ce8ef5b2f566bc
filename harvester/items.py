"""What spiders yield, and the job that carries one document through the pipelines."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from extractors.model import Digest, Document, Status, TypeClaims
from harvester.clock import timestamp
from harvester.records import Record

# `fetch` what is not held, `refresh` what is, `reread` stored bytes without the network, or `repair` them.
Action = Literal["fetch", "refresh", "reread", "repair"]
Outcome = Literal["new", "changed", "unchanged", "quarantined", "failed", "skipped", "pending"]


@dataclass(slots=True, kw_only=True)
class ListedDocument:
    """A spider's word that a document exists."""

    # Stable within the source, whatever the address. The record's id is `source/key`.
    key: str
    url: str
    # The MIME type that the link's context promises.
    expected_type: str | None = None
    name: str | None = None
    title: str | None = None
    date: str | None = None
    # When a document is listed again, lists are merged and other values replaced.
    metadata: dict[str, Any] = field(default_factory=dict)
    # JSON values that the source will need to fetch the document. They are not part of the record.
    details: dict[str, Any] = field(default_factory=dict)
    # The name of the source, if it is not the spider's own.
    source: str | None = None
    # For a copy from a web archive: its time, as a timestamp. Each copy under one key becomes a version.
    captured_at: str | None = None
    # Text that changes whenever the content may have, as a file's size and time do. A change refreshes it.
    stamp: str | None = None
    # For its download, as on a Request. The Referer is added. A secret among them is kept only in memory.
    headers: dict[str, str] = field(default_factory=dict)
    meta: dict[str, Any] = field(default_factory=dict)
    # Its bytes, if the spider has them already, and the answer that they came in. Nothing is downloaded.
    body: bytes | None = field(default=None, repr=False)
    response_headers: dict[str, str] = field(default_factory=dict)
    response_status: int | None = None
    # Not for a spider to set: what the ledger keeps of the fields above.
    request: dict[str, Any] = field(default_factory=dict, repr=False)


@dataclass(slots=True, kw_only=True)
class Capture:
    """Bytes on disk, and how they came."""

    file: Path
    digest: Digest
    # The address that answered, after redirects.
    url: str
    name: str
    content_type: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    fetched_at: str = field(default_factory=timestamp)
    captured_at: str | None = None
    # What only the fetch can know. It is kept with the version, and joins the record's metadata.
    metadata: dict[str, Any] = field(default_factory=dict)
    # The last value of each of the response's headers, named in lower case.
    headers: dict[str, str] = field(default_factory=dict)
    # What is kept of the response with the version: no cookie and no secret.
    http_status: int | None = None
    http_headers: list[tuple[str, str]] = field(default_factory=list)
    # Nothing but the end of the connection marked the end of the body.
    may_be_cut_off: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Rulings:
    """What people have decided about one document and its members. Files are named by their SHA-256."""

    released: frozenset[str] = frozenset()
    rejected: frozenset[str] = frozenset()
    # For each file, the pages that a person has asked OCR for; False where the request was taken back.
    ocr: dict[str, dict[int, bool]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """A claimed row of the ledger: all that is needed to fetch one document, on any machine."""

    pk: int
    document_pk: int
    id: str
    source: str
    action: Action
    # The row's own need and revision when it was claimed. The action may be the run's alone, as a refresh is.
    need: Action | None
    revision: int
    url: str
    # The queue that it waited in: its host, or "" for work that needs no network.
    lane: str
    name: str | None
    expected_type: str | None
    details: dict[str, Any]
    # The listing's `headers` and `meta`, the names of those `withheld`, and whether it `has_body`.
    request: dict[str, Any] = field(default_factory=dict)
    # The listing's `title`, `date` and `metadata`.
    listed: dict[str, Any]
    captured_at: str | None
    # A public host listed it, so it may not lead to a private address.
    public_only: bool
    attempts: int
    held_fingerprint: str | None
    etag: str | None
    last_modified: str | None
    # The address that gave those two.
    validated_url: str | None = None
    # The stored version that the action `reread` reads.
    reread_pk: int | None
    rulings: Rulings
    # Whether a web page is to be read as an article. None leaves that to its source.
    as_article: bool | None = None

    @property
    def key(self) -> str:
        return self.id.partition("/")[2]


@dataclass(slots=True, kw_only=True)
class Description:
    """What a source knows about a record. It outranks the listing, which outranks the file itself."""

    title: str | None = None
    date: str | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    # False for a second rendition of the same text, so that a phrase gives one hit.
    searchable: bool = True
    # The same for single pages, by their numbers.
    repeated_pages: frozenset[int] = frozenset()


class Verdict(Exception):  # noqa: N818
    """Raised by any stage or source to end a document's way. The message is the reason that a person sees."""

    status: Status
    # No later run tries again, unless the listing changes or a person asks.
    final = False
    # The source says that it has no such document.
    is_absent = False


class Failed(Verdict):
    status = "failed"


class Quarantined(Verdict):
    status = "quarantined"


class Skipped(Verdict):
    status = "skipped"


class OutOfBounds(Skipped):
    final = True


class Postponed(Verdict):
    """Not now, through no fault of the document's. It costs no attempt."""

    status = "pending"


class Unchanged(Verdict):
    status = "stored"


@dataclass(slots=True)
class Job:
    """One ledger entry on its way through the pipelines. Each stage fills in its part."""

    entry: Entry
    # A folder for this job's files, made on demand and removed afterwards.
    scratch: Path
    capture: Capture | None = None
    claims: TypeClaims = field(default_factory=TypeClaims)
    # A changed fingerprint makes a new version. None stands for the SHA-256.
    fingerprint: str | None = None
    document: Document | None = None
    # By record id.
    descriptions: dict[str, Description] = field(default_factory=dict)
    # By the name of a derivation: what it is to write once the document becomes current.
    derived: dict[str, Any] = field(default_factory=dict)
    verdict: Verdict | None = None
    # Set once it is recorded. The document's own record comes first, and then its members'.
    outcome: Outcome | None = None
    records: list[Record] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def url(self) -> str:
        return self.entry.url

    @property
    def is_released(self) -> bool:
        """A person has looked at these very bytes, and wants them in the collection."""
        return self.capture is not None and self.capture.digest.sha256 in self.entry.rulings.released
