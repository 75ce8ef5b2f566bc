"""What the operator can choose about reading a file."""

from dataclasses import dataclass, field
from typing import Literal

OcrMode = Literal["auto", "never", "always"]

# As `ocr_languages`: each page is read in its own language.
AUTO_LANGUAGE = ("auto",)

MIB = 1024**2
GIB = 1024**3


@dataclass(frozen=True, slots=True)
class Limits:
    """Each field is the setting HARVESTER_<NAME>, and an error that cites a limit names that setting."""

    max_file_size: int = 8 * GIB
    max_pages: int = 50_000
    max_pixels: int = 250_000_000
    # These three bound one top-level document with all that is nested in it.
    max_members: int = 20_000
    max_nesting: int = 8
    max_expanded_size: int = 16 * GIB
    # These two bound one task of a worker process: a small document, or a run of pages of a long one.
    max_parse_seconds: int = 300
    max_parse_memory: int = 2 * GIB


@dataclass(frozen=True, slots=True)
class ReadOptions:
    ocr: OcrMode = "auto"
    ocr_languages: tuple[str, ...] = AUTO_LANGUAGE
    layout: bool = False
    tables: bool = False
    metadata_only: bool = False
    # Hashes, scores, metadata, markup and page labels may be left out, as the output would not show them.
    text_only: bool = False
    # Of a web page, read the article alone, without menus and comments.
    article: bool = False
    # Quarantine a member whose name and content disagree. Crawls do; `harvester extract` does not.
    verify_members: bool = False
    # The SHA-256 of each member that a person has released from quarantine.
    released: frozenset[str] = frozenset()
    # What the server said about the top-level file.
    charset: str | None = None
    base_url: str | None = None
    limits: Limits = field(default_factory=Limits)
