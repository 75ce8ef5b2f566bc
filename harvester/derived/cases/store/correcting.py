"""A person's corrections to single cases. Each is a decision, which `undoing.undo` takes back.

`corrections.typed_form` gives the values that `correct` and `add` take.
"""

from collections.abc import Mapping
from dataclasses import replace

from harvester.archive.db.catalog import Db
from harvester.derived.cases import corrections
from harvester.derived.cases.edition import Correction, Edition, volume_of
from harvester.derived.cases.store import splits, texts
from harvester.errors import UsageError


def correct(db: Db, case_id: str, typed: Mapping[str, str]) -> int | None:
    """The decision's number, or None if nothing changed. A value that makes no sense raises UsageError."""
    case_id = texts.standing_id(db, case_id)
    edition = _edition_with(db, case_id)
    correction = corrections.change(edition, edition.cases[case_id], typed)
    return splits.record(db, [correction])[0] if correction else None


def add(db: Db, volume: int, typed: Mapping[str, str], *, seen: int | None = None) -> str:
    """Returns the new case's id. The same addition, if made after the decision `seen`, is not made again."""
    edition = splits.edition(db, volume)
    if edition is None:
        raise UsageError(f"The archive holds no pages of volume {volume}.")
    correction = corrections.addition(edition, typed)
    if correction.case_id in edition.cases:
        unseen = (each for each in edition.corrections if seen is not None and each.serial > seen)
        if any(replace(each, serial=0) == correction for each in unseen):
            return correction.case_id
        raise UsageError(f"There is a case {correction.case_id} already. Correct that one instead.")
    splits.record(db, [correction])
    return correction.case_id


def remove(db: Db, case_id: str) -> int:
    case_id = texts.standing_id(db, case_id)
    _edition_with(db, case_id)
    return splits.record(db, [Correction(case_id=case_id, action="remove")])[0]


def _edition_with(db: Db, case_id: str) -> Edition:
    edition = splits.edition(db, volume_of(case_id) or 0)
    if edition is None or case_id not in edition.cases:
        raise UsageError(f"There is no case {case_id}.")
    return edition
