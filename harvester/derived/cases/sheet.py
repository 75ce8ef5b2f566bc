"""The rows of cases.csv, and the corrections that an edited copy stands for."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from extractors.sheets import Row, read_sheet
from extractors.usreports.citations import typed_citation
from extractors.usreports.model import Case
from harvester.derived.cases import cells
from harvester.derived.cases.corrections import FIELDS, addition, change, differences, typed_form
from harvester.derived.cases.edition import Correction, Edition, volume_of
from harvester.errors import UsageError

COLUMNS = (
    *("case_id", "citation", "volume", "first_page", "last_page", "kind", "caption", "docket"),
    *("other_dockets", "argued", "decided", "file", "source_url", "source_md5", "flags"),
    *("short_name", "court_below", "writings", "table_names", "revision", "stage"),
)
REMOVE = "remove"
_REVISION = re.compile(r"r(\d{1,18})x([0-9a-f]{8})")
_DATES = ("argued", "decided")
# A sheet that lacks more of a volume's rows than this is an extract, and its gaps remove nothing.
_MOST_DELETED = 0.1
_MOST_ERRORS_SHOWN = 10


def row_of(edition: Edition, case: Case, file: str) -> dict[str, str]:
    """`revision` tells later which corrections the row showed, and what splitting had found for it."""
    source, typed = edition.source(case), typed_form(case)
    found = edition.found.get(case.id)
    checksum = _checksum(typed if found is case else typed_form(found) if found else {})
    pages = "PDF page " if case.is_slip else ""
    writings = (
        f"{' by '.join(filter(None, (each.kind, each.author)))} at {pages}{each.first_page}"
        for each in case.writings
    )
    return typed | {
        "case_id": case.id,
        "citation": case.citation,
        "volume": "" if case.is_slip else str(case.volume),
        "stage": case.stage,
        "file": file,
        "source_url": source.url,
        "source_md5": source.md5,
        "writings": "; ".join(writings),
        "table_names": " | ".join(case.names),
        "revision": f"r{edition.revision}x{checksum}",
    }


def read_corrections(path: Path, edition_of: Callable[[int], Edition | None]) -> list[Correction]:
    """What was edited in the sheet. If any row makes no sense, UsageError lists them, and none is taken."""
    rows = list(read_sheet(path, COLUMNS[:1], COLUMNS[1:]))
    dates = cells.DateStyle(row[name] for row in rows for name in _DATES)
    by_volume: dict[int | None, list[Row]] = {}
    for row in rows:
        by_volume.setdefault(_volume(row), []).append(row)
    corrections: list[Correction] = []
    errors: list[tuple[int, str]] = []
    for volume, its_rows in by_volume.items():
        if edition := edition_of(volume) if volume else None:
            comparison = _Comparison(edition, its_rows, str(path.resolve()), dates)
            corrections += comparison.corrections()
            errors += comparison.errors
        elif edited := [row for row in its_rows if not _is_as_found(row, row.cells)]:
            fault = f"Volume {volume} is not held." if volume else "Give the row a case_id, or a volume."
            errors.append((edited[0].line, fault))
    if errors:
        lines = [f"  line {line}: {fault}" for line, fault in sorted(errors)[:_MOST_ERRORS_SHOWN]]
        if len(errors) > len(lines):
            lines.append(f"  and {len(errors) - len(lines):,} more.")
        raise UsageError(
            "\n".join([f"Nothing was taken from {path}. Mend these rows, and try again:", *lines])
        )
    return corrections


class _Comparison:
    """One volume's rows against the cases as they were when the sheet was written.

    So an old sheet does not take back what was corrected, or read better, since.
    """

    def __init__(self, edition: Edition, rows: list[Row], sheet: str, dates: cells.DateStyle) -> None:
        self._edition, self._rows, self._sheet, self._dates = edition, rows, sheet, dates
        self._revisions = [int(match[1]) for row in rows if (match := _REVISION.fullmatch(row["revision"]))]
        self._own = [each for each in edition.corrections if each.sheet == sheet and not each.undone]
        self._corrected = {each.case_id for each in edition.corrections}
        self.errors: list[tuple[int, str]] = []

    def corrections(self) -> list[Correction]:
        found: list[Correction] = []
        seen: set[str] = set()
        # New cases come last, as one may start on the page that another is moved from.
        for row in sorted(self._rows, key=lambda row: not row["case_id"]):
            try:
                correction = self._correction(row, found)
                case_id = correction.case_id if correction else row["case_id"]
                if case_id and case_id in seen:
                    raise UsageError(f"{case_id} has two rows. For a new case, leave case_id empty.")
                seen.add(case_id)
                found += [correction] if correction else []
            except UsageError as error:
                self.errors.append((row.line, str(error)))
        return [replace(each, sheet=self._sheet) for each in [*self._deletions(seen), *found]]

    @cached_property
    def _written(self) -> dict[str, Case]:
        if not self._revisions:
            return self._edition.cases
        md5s = {row["source_md5"] for row in self._rows}
        revision = max(self._revisions)
        shown = [each for each in self._edition.corrections if each.serial <= revision]
        return self._edition.as_written(md5s).cases_after(shown)

    def _correction(self, row: Row, earlier: list[Correction]) -> Correction | None:
        case_id = row["case_id"]
        written, current = self._written.get(case_id), self._edition.cases.get(case_id)
        if row["kind"].lower() == REMOVE:
            if not current and not written and case_id not in self._edition.found:
                raise UsageError(f"There is no case {case_id!r} to remove.")
            return Correction(case_id=case_id, action="remove") if current else None
        typed = self._typed(row, written or current)
        # What this sheet corrected before, it can also put back.
        own = [each for each in self._own if each.case_id == case_id]
        if not own and _is_as_found(row, typed) and case_id not in self._corrected:
            return None
        edited = (
            {*differences(written, typed), *(name for each in own for name in each.values)}
            if written
            else typed
        )
        if current:
            return change(
                self._edition, current, {name: cell for name, cell in typed.items() if name in edited}
            )
        if written and not own:
            if edited:
                raise UsageError(f"{case_id} has been removed or superseded since this sheet was written.")
            return None
        return self._addition(row, typed, earlier)

    def _addition(self, row: Row, typed: dict[str, str], earlier: list[Correction]) -> Correction | None:
        case_id, cases = row["case_id"], self._edition.cases
        if case_id and not typed.get("caption"):
            raise UsageError(f"There is no case {case_id}.")
        # The row may be a copy of another, with only the main cells changed.
        if any(
            case.short_name == typed.get("short_name") and case.caption != typed.get("caption")
            for case in cases.values()
        ):
            del typed["short_name"]
        new = addition(self._edition, typed, earlier)
        if re.fullmatch(rf"{self._edition.number}\.US\.[A-Za-z0-9.-]{{1,80}}", case_id):
            return replace(new, case_id=case_id)
        if new.case_id not in cases:
            return new
        if not any(
            each.action == "add" and each.case_id == new.case_id for each in self._edition.corrections
        ):
            raise UsageError(f"There is a case {new.case_id} already. Correct its row instead.")
        return change(
            self._edition, cases[new.case_id], {name: typed[name] for name in new.values if typed.get(name)}
        )

    def _typed(self, row: Row, case: Case | None) -> dict[str, str]:
        written = typed_form(case) if case else dict.fromkeys(FIELDS, "")
        typed = {name: row[name] for name in FIELDS if name in row.cells}
        for name, cell in typed.items():
            if cell == written[name]:
                continue
            if name in _DATES:
                typed[name] = self._dates.restore(cell, written[name])
            elif name in ("docket", "other_dockets"):
                typed[name] = cells.restore_docket(cell, written[name])
                if cells.is_date_like(typed[name]):
                    raise UsageError(f"The docket {cell!r} has become a date. Type it with “No.” before it.")
            else:
                typed[name] = cells.restore_text(cell, written[name])
        cited = typed_citation(row["citation"])
        for volume in (cells.restore_number(row["volume"]), str(cited.volume) if cited else ""):
            if case and not case.is_slip and volume not in ("", str(case.volume)):
                raise UsageError(f"The volume of {case.id} is {case.volume}, and cannot become {volume!r}.")
        if cited and typed.get("first_page", "") in ("", written["first_page"]):
            typed["first_page"] = str(cited.page)
        return typed

    def _deletions(self, seen: set[str]) -> Iterator[Correction]:
        if not self._revisions:
            return
        gone = [case for case_id, case in self._written.items() if case_id not in seen]
        kinds, kinds_gone = (
            Counter(case.kind for case in self._written.values()),
            Counter(case.kind for case in gone),
        )
        is_extract = any(number > max(1, _MOST_DELETED * kinds[kind]) for kind, number in kinds_gone.items())
        for case in () if is_extract else gone:
            if case.id in self._edition.cases:
                yield Correction(case_id=case.id, action="remove")


def _volume(row: Row) -> int | None:
    cited = typed_citation(row["citation"])
    stated = volume_of(row["case_id"]) or volume_of(cells.restore_number(row["volume"]))
    return stated or (cited.volume if cited else None)


def _is_as_found(row: Row, typed: Mapping[str, str]) -> bool:
    return bool(row["case_id"]) and row["revision"].endswith(f"x{_checksum(typed)}")


def _checksum(typed: Mapping[str, str]) -> str:
    joined = "\0".join(typed.get(name, "") for name in FIELDS)
    return f"{zlib.crc32(joined.encode()):08x}"
