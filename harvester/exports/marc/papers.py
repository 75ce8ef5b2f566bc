"""The record of a paper, with the fields of GPO's own records where they are known."""

import re
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pymarc

from extractors.errors import ExtractionError
from extractors.govinfo.mods import CatalogueFacts, read_catalogue_facts
from extractors.govinfo.premis import MODS, place_of
from extractors.types import mimes
from harvester.archive.db.catalog import Db
from harvester.archive.originals.store import Store
from harvester.archive.records import retrieval
from harvester.archive.records.filters import Filters
from harvester.exports.marc.draft import Draft, ended
from harvester.records import Record
from harvester.sources.govinfo.papers import Paper, is_package, ordinal, read_paper

_SERIES = re.compile(r"(?P<chamber>[HS])\. ?(?P<kind>Hrg|Rept|Prt|Doc)\. ?(?P<number>\d+-\d+.*)")
_SERIES_TITLES = {"Hrg": "S. hrg.", "Rept": "Report", "Prt": "S. prt.", "Doc": "Document"}
_SERIAL = re.compile(r"(?i)Serial No\. ?(.+)")
_MOST_BODIES = 20
_MOST_LINKS = 50


class PaperRecords:
    def __init__(self, store: Store) -> None:
        self.problems: list[str] = []
        self._store = store
        self._first_holders: dict[str, dict[str | None, str]] = {}

    def describe(self, db: Db, record: Record) -> pymarc.Record:
        paper = read_paper(db, record)
        facts = self._catalogue_facts(db, record) if is_package(record) else CatalogueFacts()
        is_federal = is_package(record) or paper.is_hearing
        issued = (paper.cover.year if is_federal else None) or record.date or paper.date
        language = record.metadata.get("language") or ("en" if is_federal else None)
        draft = Draft(
            record.id, date=issued, language=facts.language or str(language or ""), is_federal=is_federal
        )
        # Volumes of one hearing may share GPO's number, and would overwrite each other in a catalogue.
        if facts.number and self._first_holder(db, record, facts.number) == record.id:
            draft.number(facts.number, "DGPO")
        else:
            draft.number(record.id)
        if is_federal:
            _describe_federal(draft, paper, facts, issued)
        else:
            _describe_other(draft, paper)
        pdfs = (each.page_count for each in paper.files if each.mime == mimes.PDF)
        draft.extent(facts.pages or (record.page_count if record.mime == mimes.PDF else sum(pdfs)))
        for label, address in facts.links[:_MOST_LINKS]:
            draft.link(address, label)
        draft.link(record.url, "ZIP package" if is_package(record) else None)
        return draft.record

    def _first_holder(self, db: Db, package: Record, number: str) -> str | None:
        """The first package with this number to reach the archive, whether it is in this export or not."""
        congress = str(package.metadata.get("congress", ""))
        if congress not in self._first_holders:
            alike = Filters(status=("stored",), where=(("congress", congress),) if congress else ())
            packages = filter(is_package, retrieval.records(db, alike))
            by_arrival = sorted(packages, key=lambda each: retrieval.history(db, each.id)[0].fetched_at)
            holders = self._first_holders[congress] = {}
            for each in by_arrival:
                with suppress(OSError, ExtractionError):
                    holders.setdefault(self._read_facts(db, each).number, each.id)
        return self._first_holders[congress].get(number)

    def _catalogue_facts(self, db: Db, package: Record) -> CatalogueFacts:
        try:
            return self._read_facts(db, package)
        except (OSError, ExtractionError):
            self.problems.append(
                f"The MODS of {package.id} cannot be read, so its record lacks fields. Run `harvester audit`."
            )
            return CatalogueFacts()

    def _read_facts(self, db: Db, package: Record) -> CatalogueFacts:
        files = retrieval.members(db, package.id)
        mods = next((each for each in files if place_of(each.id.partition("!/")[2]) == MODS), None)
        if mods is None or mods.sha256 is None:
            return CatalogueFacts()
        with TemporaryDirectory() as scratch:
            return read_catalogue_facts(self._store.local_file(mods.sha256, Path(scratch)).read_bytes())


def _describe_federal(draft: Draft, paper: Paper, facts: CatalogueFacts, issued: str | None) -> None:
    _add_authors(draft, paper)
    draft.title(paper.title, paper.cover.statement if paper.is_hearing else None)
    publisher = paper.cover.publisher or facts.publisher or "[publisher not identified]"
    draft.publication("Washington" if paper.cover.year else "[Washington, D.C.]", publisher, issued)
    if jacket := facts.jacket or paper.cover.jacket:
        draft.add("024", "8 ", ("a", jacket), ("q", "(GPO jacket number)"))
    if sudoc := paper.record.metadata.get("sudoc"):
        draft.add("086", "0 ", ("a", str(sudoc)))
    _add_numbers(draft, paper)
    if paper.bills:
        label = "Referred bills" if len(paper.bills) > 1 else "Referred bill"
        draft.note("500", f"{label}: {', '.join(paper.bills)}")
    if paper.days_held:
        label = "Dates of hearing" if len(paper.days_held) > 1 else "Date of hearing"
        draft.note("518", f"{label}: {', '.join(paper.days_held)}")
    if paper.witnesses:
        draft.note("511", f"Hearing witnesses: {'; '.join(paper.witnesses)}", "0 ")
    if paper.is_hearing or paper.congress:
        draft.genre("Legislative hearings" if paper.is_hearing else "Legislative materials")


def _describe_other(draft: Draft, paper: Paper) -> None:
    draft.title(paper.title)
    draft.publication(
        "[Place of publication not identified]", "[publisher not identified]", paper.record.date
    )
    # A file does not say whether its author is a person or a body, nor in which order the names stand.
    if isinstance(author := paper.record.metadata.get("author"), str) and author.strip():
        draft.add("720", "  ", ("a", author))


def _add_authors(draft: Draft, paper: Paper) -> None:
    """Which committee a subcommittee belongs to is certain only if there is one committee."""
    bodies = [[committee] for committee in paper.committees]
    if len(bodies) == 1 and paper.subcommittees:
        bodies = [[*bodies[0], subcommittee] for subcommittee in paper.subcommittees]
    if paper.chamber and not bodies:
        # The chamber itself.
        bodies = [[]]
    for place, body in enumerate(bodies[:_MOST_BODIES]):
        *upper, last = [*_congress(paper.chamber), *body]
        units = [("b", ended(unit)) for unit in upper]
        draft.add(
            "710" if place else "110",
            "1 ",
            ("a", "United States."),
            *units,
            ("b", f"{last},"),
            ("e", "author."),
        )


def _add_numbers(draft: Draft, paper: Paper) -> None:
    cited_serial = _SERIAL.fullmatch(paper.number or "")
    serial = cited_serial[1] if cited_serial else paper.cover.serial
    if serial:
        body = ". ".join(["United States", *_congress(paper.chamber), *paper.committees[:1]])
        draft.add("088", "  ", ("a", f"Serial no. {serial} ({body})"))
    if series := _SERIES.fullmatch(paper.number or ""):
        chamber = "House" if series["chamber"] == "H" else "Senate"
        title = as_printed = _SERIES_TITLES[series["kind"]]
        if series["kind"] in ("Rept", "Doc") and paper.congress:
            in_full = "House of Representatives" if chamber == "House" else chamber
            as_printed = f"{title} / {ordinal(paper.congress)} Congress, {in_full}"
        draft.add("490", "1 ", ("a", f"{as_printed} ;"), ("v", series["number"]))
        units = [("b", f"{unit}.") for unit in _congress(chamber)]
        draft.add(
            "810", "1 ", ("a", "United States."), *units, ("t", f"{title} ;"), ("v", ended(series["number"]))
        )
    elif paper.number and not cited_serial:
        draft.note("500", paper.number)


def _congress(chamber: str | None) -> list[str]:
    return ["Congress", chamber] if chamber else ["Congress"]
