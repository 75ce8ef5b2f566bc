"""Splits the U.S. Reports into cases, and brings those to review and to search."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from extractors.errors import ExtractionError
from extractors.options import Limits
from extractors.usreports.model import Volume
from extractors.usreports.pages.loading import read_known, read_pages
from extractors.usreports.volume import split_leaves
from extractors.workers.pool import Pool
from harvester.archive.db.catalog import Db
from harvester.archive.derivations import Derivation, Flag, Match, Shown
from harvester.archive.records.filters import Filters
from harvester.derived.cases import listings, showing
from harvester.derived.cases.store import citations, correcting, indexing, lookup, splits
from harvester.items import Description, Job

_OWN_FIELDS = ("citation", "kind", "first_page", "last_page", "docket", "other_dockets", "flags", "stage")


class Cases(Derivation):
    name = "cases"
    sources = ("scotus", "usreports")
    version = 1
    gives = "the italics, paragraphs and official names in the cases"
    review_heading = "Cases to proofread"
    decision_kinds = (splits.DECISION_KIND,)

    async def derive(self, job: Job, pool: Pool, limits: Limits) -> None:
        """A volume that cannot be split is stored all the same, and the reason awaits review."""
        assert job.capture is not None
        assert job.document is not None
        listed = job.entry.listed
        if not listings.may_hold_cases(listed):
            job.derived[self.name] = None
            return
        try:
            leaves = await asyncio.to_thread(read_pages, job.capture.file, pool, limits)
            name = job.entry.name or job.capture.name
            of_file = await asyncio.wrap_future(pool.submit(read_known, job.capture.file, name))
            splitting = pool.submit(split_leaves, leaves, listings.known(listed, of_file))
            job.derived[self.name] = volume = await asyncio.wrap_future(splitting)
        except ExtractionError as error:
            job.derived[self.name] = str(error)
            return
        labels = {leaf.pdf_page: leaf.label for leaf in volume.leaves}
        pages = job.document.content.pages
        pages[:] = [replace(page, label=labels.get(page.number)) for page in pages]
        # The file's own date is that of its making, often years later.
        last_decided = max(case.decided for case in volume.cases)
        job.descriptions[job.entry.id] = Description(date=last_decided or None)

    def write(self, db: Db, document_pk: int, derived: Volume | str | None) -> None:
        splits.keep(db, document_pk, derived)

    def withdraw(self, db: Db, document_pk: int) -> None:
        splits.withdraw(db, document_pk)

    def restore(self, db: Db, document_pk: int, packed: None) -> None:
        # Its print has stayed, so its volume is merely worked out again.
        splits.withdraw(db, document_pk)

    def reindex(self, db: Db) -> None:
        indexing.rebuild(db)
        citations.rebuild(db)

    def erase(self, db: Db, document_pk: int) -> None:
        splits.forget_corrections(db, document_pk)

    def flags(self, db: Db, filters: Filters) -> list[Flag]:
        unsplit = [Flag(record_id, "unsplit", why) for record_id, why in splits.problems(db, filters)]
        flagged = (held.case for held in lookup.flagged(db, filters))
        return unsplit + [Flag(case.id, "flagged", "; ".join(case.flags)) for case in flagged]

    def count_flags(self, db: Db, filters: Filters) -> dict[str, int]:
        return {
            "Flagged cases": lookup.count(db, filters, only_flagged=True),
            "Unsplit volumes": len(splits.problems(db, filters)),
        }

    def settle(self, db: Db, verdict: str, ids: Sequence[str]) -> str | None:
        if verdict == "release" and set(ids) <= dict(splits.problems(db, Filters())).keys():
            for record_id in sorted(ids):
                splits.keep_whole(db, record_id)
            return f"Volumes kept whole, without cases: {len(ids):,}."
        named = (lookup.get(db, case_id) for case_id in ids)
        if not all(held and held.case.flags for held in named):
            return None
        for case_id in ids:
            if verdict == "release":
                correcting.correct(db, case_id, {"flags": ""})
            else:
                correcting.remove(db, case_id)
        return f"Cases {'cleared of their flags' if verdict == 'release' else 'removed'}: {len(ids):,}."

    def undo(self, db: Db, subject: str) -> None:
        splits.refresh(db, int(subject.partition(".")[0]))

    def search(self, db: Db, typed: str, filters: Filters, limit: int) -> list[Match]:
        found = lookup.search(db, typed, filters, limit=limit)
        return [_as_match(held, lookup.pin_page(db, held, typed)) for held in found]

    def show(self, db: Db, wanted: str, pages: Sequence[int] | None) -> Shown | None:
        held = lookup.get(db, wanted)
        return showing.shown(db, held, pages) if held else None


def _as_match(held: lookup.HeldCase, pin: tuple[int, int] | None) -> Match:
    case = held.case
    printed, pdf_page = pin or (case.first_page, held.pdf_page)
    place = f"{case.id} in {held.document_id}" + (f", page {pdf_page}" if pdf_page else "")
    place += f" (printed as {printed})" if pin else ""
    facts: list[str] = ["order" if case.kind == "TABLE" else case.kind]
    if case.docket:
        facts.append(f"No. {'; '.join([case.docket, *case.other_dockets])}")
    if case.decided:
        facts.append(f"decided {case.decided}")
    summary = ", ".join(facts) + "".join(f"; to check: {flag}" for flag in case.flags)
    fields = {
        "id": held.document_id,
        "source": held.source,
        "title": case.title,
        "date": case.decided or None,
        "page": pdf_page,
        "label": str(printed),
        "snippet": case.caption,
        "highlights": [],
        "case_id": case.id,
        **{name: getattr(case, name) for name in _OWN_FIELDS},
    }
    if case.is_slip:
        fields |= {"first_page": None, "last_page": None}
    return Match(case.title, case.reference, place, summary, fields)


DERIVATION = Cases()
