"""The records that a crawl has seen, and those that earlier crawls have listed."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from itertools import chain, count
from typing import Any

from sqlalchemy import select

from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import documents, ledger

_TABLES = """
CREATE TABLE originals (name TEXT PRIMARY KEY, original TEXT) WITHOUT ROWID;
CREATE TABLE revisits (revisit TEXT);
CREATE TABLE moments (url TEXT, second TEXT, sha256 TEXT, moment TEXT);
CREATE INDEX of_second ON moments (url, second);
"""


def moments_taken(db: Db, record_id: str, second: str) -> dict[str, str]:
    """The time of each listed capture of the document in that second, by its SHA-256.

    One that lacks its body or its end leaves its time to a better copy, unless a person has ruled on it.
    """
    listed = select(*ledger.c["captured_at", "details", "held_pk", "trouble"]).join(documents)
    is_meant = (documents.c.id == record_id, ledger.c.captured_at.startswith(second.removesuffix("Z")))
    taken = {}
    for entry in db.execute(listed.where(*is_meant)):
        sha256 = entry.details.get("sha256", "")
        if (sha256 and not entry.details.get("cut")) or entry.held_pk or entry.trouble == "rejected":
            taken[sha256] = entry.captured_at
    return taken


class Seen:
    """It is on disk, as there may be millions."""

    def __init__(self) -> None:
        # An empty name gives a temporary file, which goes when it is closed.
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.executescript(_TABLES)

    def add_original(self, names: list[str], original: dict[str, Any]) -> None:
        rows = [(name, json.dumps(original)) for name in names]
        self._db.executemany("INSERT OR IGNORE INTO originals VALUES (?, ?)", rows)

    def original(self, names: list[str]) -> dict[str, Any] | None:
        for name in names:
            for (found,) in self._db.execute("SELECT original FROM originals WHERE name = ?", [name]):
                return dict(json.loads(found))
        return None

    def add_revisit(self, revisit: dict[str, Any]) -> None:
        self._db.execute("INSERT INTO revisits VALUES (?)", [json.dumps(revisit)])

    def revisits(self) -> Iterator[dict[str, Any]]:
        return (json.loads(each) for (each,) in self._db.execute("SELECT revisit FROM revisits"))

    def moment_for(self, url: str, second: str, sha256: str, held: Mapping[str, str]) -> str | None:
        """A time that no other capture of the address has. None for a capture that was seen before.

        `held` is what `moments_taken` gives for that second.
        """
        same = "SELECT sha256, moment FROM moments WHERE url = ? AND second = ?"
        seen = dict(self._db.execute(same, [url, second]))
        if sha256 in seen:
            return None
        taken = {*seen.values(), *held.values()}
        moments = chain([second], (f"{second.removesuffix('Z')}.{place:03}Z" for place in count(1)))
        moment = held.get(sha256) or next(each for each in moments if each not in taken)
        self._db.execute("INSERT INTO moments VALUES (?, ?, ?, ?)", [url, second, sha256, moment])
        return moment

    def close(self) -> None:
        self._db.close()
