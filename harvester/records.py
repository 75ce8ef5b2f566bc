"""The record: the one shape in which crawls, exports and `extract` show a document."""

import json
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from extractors.model import Page, Status, TypeClaims


@dataclass(slots=True, kw_only=True)
class Record:
    id: str
    source: str | None = None
    parent: str | None = None
    url: str | None = None
    name: str | None = None
    status: Status = "pending"
    reason: str | None = None
    tags: list[str] = field(default_factory=list)
    version: int | None = None
    fetched_at: str | None = None
    size: int | None = None
    sha256: str | None = None
    md5: str | None = None
    mime: str | None = None
    type_claims: TypeClaims = field(default_factory=TypeClaims)
    title: str | None = None
    date: str | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    links: list[str] = field(default_factory=list)
    page_count: int = 0
    pages: list[Page] = field(default_factory=list)

    @property
    def text(self) -> str:
        """The pages as one string, with a blank line between two."""
        return "\n\n".join(page.text for page in self.pages if page.text)

    def as_dict(self, *, pages: bool = True) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "pages"}
        values["type_claims"] = asdict(self.type_claims)
        if pages:
            values["pages"] = [_page_as_dict(page) for page in self.pages]
        return values


def top_level_id(record_id: str) -> str:
    """Its own, or for a member that of its outermost container."""
    return record_id.partition("!/")[0]


def json_line(values: dict[str, Any]) -> str:
    """One object on one line, even for readers that take Unicode's other separators for line ends."""
    line = json.dumps(values, ensure_ascii=False)
    for separator in "\u2028\u2029\x85":
        # Looking is many times as fast as replacing nothing.
        if separator in line:
            line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line


def _page_as_dict(page: Page) -> dict[str, Any]:
    return {
        "number": page.number,
        "label": page.label,
        "text": page.text,
        "method": page.method,
        "quality": page.quality,
    }
