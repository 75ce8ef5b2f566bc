"""What a spider has learnt at the cost of a request, and need not ask again. Losing it loses nothing."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import delete, insert, select

from harvester.archive.db.catalog import Db, batches
from harvester.archive.db.schema import memos


def recall(db: Db, source: str, keys: Iterable[str]) -> dict[str, Any]:
    own = select(memos.c.key, memos.c.value).where(memos.c.source == source)
    return {
        row.key: row.value for batch in batches(keys) for row in db.execute(own.where(memos.c.key.in_(batch)))
    }


def note(db: Db, source: str, key: str, value: Any) -> None:
    db.execute(delete(memos).where(memos.c.source == source, memos.c.key == key))
    db.execute(insert(memos), {"source": source, "key": key, "value": value})
