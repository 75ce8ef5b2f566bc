"""A committee's paper as catalogues and citations name it: from its MODS record, or else its cover."""

from dataclasses import dataclass
from typing import Any

from extractors.hearings.cover import Cover, read_cover
from harvester.archive.db.catalog import Db
from harvester.archive.records import browsing, retrieval
from harvester.archive.records.filters import Filters
from harvester.records import Record
from harvester.sources.govinfo.packages import SOURCE

_MOST_FILES = 1000
_CHAMBERS = {"house": "House", "senate": "Senate"}


@dataclass(frozen=True, slots=True)
class Paper:
    record: Record
    # The files in a package that hold its text, each part once.
    files: list[browsing.Card]
    cover: Cover
    is_hearing: bool
    # House or Senate. None for a joint committee too.
    chamber: str | None
    committees: list[str]
    subcommittees: list[str]
    congress: int | None
    days_held: list[str]
    witnesses: list[str]
    bills: list[str]
    # Such as "S. Hrg. 114-562" or "H. Rept. 118-728".
    number: str | None

    @property
    def title(self) -> str:
        return self.record.title or self.record.name or self.record.id

    @property
    def date(self) -> str | None:
        return min(self.days_held, default=self.record.date)

    @property
    def committee(self) -> str:
        """Such as "Subcommittee on Health of the House Committee on Ways and Means"."""
        committees = " and the ".join(
            " ".join(filter(None, (self.chamber, each))) for each in self.committees
        )
        return " of the ".join(filter(None, (" and the ".join(self.subcommittees), committees)))

    @property
    def citation(self) -> str:
        """All that follows the title."""
        before = f": Hearing before the {self.committee}" if self.is_hearing and self.committee else ""
        number = self.number or (self.cover.serial and f"Serial No. {self.cover.serial}")
        congress = self.congress and f"{ordinal(self.congress)} Cong."
        cited = before + "".join(f", {part}" for part in (number, congress) if part)
        return f"{cited} ({self.date[:4]})." if self.date else cited


def is_package(record: Record) -> bool:
    return record.source == SOURCE and record.parent is None and not record.page_count


def read_paper(db: Db, record: Record) -> Paper:
    primary = Filters(status=("stored",), primary=True)
    files = [] if record.page_count else browsing.members(db, record.id, primary, _MOST_FILES)
    first = retrieval.page(db, files[0].id if files and is_package(record) else record.id, 1)
    cover = read_cover(first.text if first else "")
    # Elsewhere these keys are whatever a person's list made them.
    known = record.metadata if record.source == SOURCE else {}
    congress = known.get("congress")
    # The cover of a joint hearing does not tie each subcommittee to a committee that MODS names.
    subcommittees = cover.subcommittees if len(cover.committees) == 1 else []
    return Paper(
        record=record,
        files=files,
        cover=cover,
        is_hearing=known.get("collection") == "CHRG"
        or (not known.get("collection") and bool(cover.statement)),
        chamber=_CHAMBERS.get(str(known.get("chamber") or cover.chamber)),
        committees=_texts(known.get("committee_names")) or cover.committees,
        subcommittees=_texts(known.get("subcommittees")) or subcommittees,
        congress=congress if isinstance(congress, int) else cover.congress,
        days_held=_texts(known.get("dates_held")) or cover.days,
        witnesses=_texts(known.get("witnesses")),
        bills=_texts(known.get("bills")),
        number=next(iter(_texts(known.get("citation"))), cover.citation),
    )


def ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def _texts(value: Any) -> list[str]:
    return [str(each) for each in (value if isinstance(value, list) else [value]) if each]
