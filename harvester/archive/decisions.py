"""The log of what people decided. It is never derived, and is laid over what is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import bindparam, func, insert, select, update

from harvester.archive.db.catalog import Db, batches
from harvester.archive.db.schema import decisions
from harvester.clock import timestamp
from harvester.errors import UsageError
from harvester.items import Rulings

_OF_ROOTS = select(decisions).where(decisions.c.root.in_(bindparam("roots", expanding=True)))


class OvertakenError(UsageError):
    """Something has happened since the decision, and nothing was changed."""


@dataclass(frozen=True, slots=True)
class Decision:
    pk: int
    made_at: str
    kind: str
    # The id of the record or case, and of the top-level document that holds the record.
    subject: str
    root: str | None
    value: dict[str, Any]
    undone_at: str | None


def add(db: Db, kind: str, subject: str, value: dict[str, Any], root: str | None = None) -> int:
    row = {"made_at": timestamp(), "kind": kind, "subject": subject, "root": root, "value": value}
    return int(db.execute(insert(decisions).returning(decisions.c.pk), row).scalar_one())


def get(db: Db, pk: int) -> Decision:
    row = db.execute(select(decisions).where(decisions.c.pk == pk)).first()
    if row is None:
        raise UsageError(f"There is no decision {pk} to undo. `harvester review log` lists them.")
    return Decision(*row)


def mark_undone(db: Db, pk: int) -> None:
    db.execute(update(decisions).where(decisions.c.pk == pk).values(undone_at=timestamp()))


def blank(db: Db, pks: Sequence[int], value: dict[str, Any]) -> None:
    """Take these decisions back, and replace what they said. Their numbers stay in the log."""
    undone_at = func.coalesce(decisions.c.undone_at, timestamp())
    for some in batches(pks):
        db.execute(update(decisions).where(decisions.c.pk.in_(some)).values(value=value, undone_at=undone_at))


def last_number(db: Db) -> int:
    return db.scalar(select(func.max(decisions.c.pk))) or 0


def since(db: Db, number: int, subject: str | None = None) -> list[Decision]:
    """The standing decisions after that one, oldest first."""
    found = select(decisions).where(decisions.c.pk > number, decisions.c.undone_at.is_(None))
    found = found.where(decisions.c.subject == subject) if subject else found
    return [Decision(*row) for row in db.execute(found.order_by(decisions.c.pk))]


def close_ocr_requests(db: Db, root: str, problems: Mapping[str, str | None]) -> None:
    """The files with these hashes have been read, each with its problem or with none."""
    for row in db.execute(_OF_ROOTS, {"roots": [root]}).all():
        if row.kind == "ocr" and "problem" not in row.value and row.value["sha256"] in problems:
            value = row.value | {"problem": problems[row.value["sha256"]]}
            db.execute(update(decisions).where(decisions.c.pk == row.pk).values(value=value))


def latest(db: Db, limit: int, subject: str | None = None, offset: int = 0) -> list[Decision]:
    found = select(decisions).order_by(decisions.c.pk.desc()).limit(limit).offset(offset)
    return [
        Decision(*row)
        for row in db.execute(found.where(decisions.c.subject == subject) if subject else found)
    ]


def rulings(db: Db, roots: Sequence[str]) -> dict[str, Rulings]:
    by_root: dict[str, list[Decision]] = {}
    for row in db.execute(_OF_ROOTS, {"roots": roots}):
        by_root.setdefault(row.root, []).append(Decision(*row))
    return {root: _rulings(made) for root, made in by_root.items()}


def _rulings(made: list[Decision]) -> Rulings:
    def files(kind: str) -> frozenset[str]:
        return frozenset(each.value["sha256"] for each in made if each.kind == kind and not each.undone_at)

    ocr: dict[str, dict[int, bool]] = {}
    for each in made:
        if each.kind == "ocr":
            pages = ocr.setdefault(each.value["sha256"], {})
            pages[each.value["page"]] = pages.get(each.value["page"], False) or not each.undone_at
    return Rulings(released=files("release"), rejected=files("reject"), ocr=ocr)
