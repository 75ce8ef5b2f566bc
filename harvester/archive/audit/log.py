"""What an audit finds, and the log of audits."""

from dataclasses import asdict, dataclass, field, fields, replace
from typing import Literal

from sqlalchemy import insert, select

from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import audits

Kind = Literal["damaged", "missing", "unreadable", "orphaned", "catalog", "index", "text"]

# A store that was not mounted must not swell the catalog.
_FINDINGS_KEPT = 10_000


@dataclass(frozen=True, slots=True)
class Finding:
    kind: Kind
    # Its name in the store: the SHA-256, or a stray's path. None where no file is concerned.
    file: str | None
    # The records that it belongs to.
    ids: list[str]
    # What is wrong, and what to do.
    advice: str


@dataclass(slots=True, kw_only=True)
class Audit:
    started_at: str
    ended_at: str = ""
    # Originals that were read to their end, and their size.
    files: int = 0
    bytes: int = 0
    # Files that no record names yet, and that a running crawl may be about to record.
    unsettled: int = 0
    # The number of findings of each kind.
    counts: dict[str, int] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)


def add(db: Db, audit: Audit) -> None:
    row = {each.name: getattr(audit, each.name) for each in fields(Audit)}
    db.execute(insert(audits), row | {"findings": [asdict(each) for each in audit.findings[:_FINDINGS_KEPT]]})


def latest(db: Db, limit: int | None = None) -> list[Audit]:
    """Newest first."""
    logged = select(*(audits.c[each.name] for each in fields(Audit))).order_by(audits.c.pk.desc())
    return [
        replace(Audit(**row._asdict()), findings=[Finding(**each) for each in row.findings])
        for row in db.execute(logged.limit(limit))
    ]
