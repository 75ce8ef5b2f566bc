"""One round of triage, from the files to the batches."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date
from fcntl import LOCK_EX, LOCK_NB, flock
from pathlib import Path

from rich.console import Console
from rich.progress import track

from extractors.errors import InputError
from extractors.theses.departments import Departments, Verdict
from extractors.theses.mentions import Boilerplate, catalogued
from extractors.theses.records import ThesisRecord
from extractors.theses.restrictions import Restriction
from extractors.workers.ordering import map_in_order
from extractors.workers.pool import Pool
from harvester.config import Config
from harvester.errors import HarvesterError
from harvester.triage import reports
from harvester.triage.batches import BATCHES, HELD_BATCHES, import_command, write_batches
from harvester.triage.catalogue import Catalogue
from harvester.triage.decisions import Placements, read_departments, read_filled_in, read_imported
from harvester.triage.finding import Delivery, find_theses
from harvester.triage.first_pages import FirstPages
from harvester.triage.review import PICTURES, draw_title_page, write_review
from harvester.triage.theses import WORK_FOLDER, Thesis, distinct_id, item_name, plain_id


@dataclass(frozen=True, slots=True)
class Request:
    paths: Sequence[Path]
    out: Path
    departments: Path | None
    marc: Sequence[Path]
    placements: Path | None
    also_collection: str | None
    imported: Sequence[Path]
    phrases: Sequence[str]
    distance: int
    pages: int


@dataclass(slots=True)
class Outcome:
    theses: list[Thesis]
    other_files: int
    has_handles: bool = False
    records: int = 0
    marc_problems: list[dict[str, object]] = field(default_factory=list)
    # What a person should look into, beyond the theses that were left unplaced.
    alarms: list[str] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)


def triage(request: Request, config: Config) -> Outcome:
    if any(_is_among_results(path, request.out) for path in request.paths):
        raise InputError(
            f"The theses are in {request.out}, where results are replaced. Choose another --out."
        )
    catalogue = Catalogue(request.marc)
    delivery = find_theses(request.paths, catalogue)
    outcome = Outcome(delivery.theses, delivery.other_files, alarms=list(_unheeded_restrictions(delivery)))
    if not outcome.theses:
        raise InputError("No PDF or .txt file was found. Check the paths.")
    with _claimed(request.out):
        _Round(request, outcome, catalogue).run(config)
    return outcome


class _Round:
    def __init__(self, request: Request, outcome: Outcome, catalogue: Catalogue) -> None:
        """Reads every input at once, so that a mistake in one is told before hours of OCR."""
        self._request, self._outcome, self._out = request, outcome, request.out
        names = request.departments or self._out / "departments.csv"
        listed = read_departments(names) if names.exists() else []
        self._filled_in = read_filled_in(self._out / "unmatched.csv", names, listed)
        listed += self._filled_in
        outcome.has_handles = any(department.handle for department in listed)
        self._departments = Departments(listed if outcome.has_handles else [])
        self._catalogue = catalogue
        self._stems = Counter(
            stem
            for thesis in outcome.theses
            for stem in {plain_id(file).casefold() for file in thesis.content or [thesis.file]}
        )
        self._placements = Placements(outcome.theses, self._departments)
        if (kept := self._out / "placements.csv").exists():
            # Decisions on the files of other rounds are no cause for alarm.
            self._placements.read(kept)
        if request.placements:
            outcome.alarms += self._placements.read(request.placements)
        self._imported = read_imported(request.imported, self._out / "imported.map")

    def run(self, config: Config) -> None:
        request, theses = self._request, self._outcome.theses
        boilerplate = Boilerplate(request.phrases, request.distance)
        with config.open_pool() as pool:
            reader = FirstPages(
                pool, config.read_options, boilerplate, request.pages, self._out / WORK_FOLDER / "pages"
            )
            _for_each(theses, lambda thesis: self._examine(thesis, reader), pool, "Reading")
            self._hold_back_twins()
            unplaced = [thesis for thesis in theses if thesis.status == "unplaced"]
            _for_each(
                unplaced, lambda each: draw_title_page(each, self._out, pool, config.limits), pool, "Drawing"
            )
        batches = write_batches(theses, self._out, request.also_collection)
        self._outcome.commands = [import_command(batch, self._out / "mapfiles") for batch in batches]
        self._report(unplaced)

    def _examine(self, thesis: Thesis, reader: FirstPages) -> None:
        read = {file: reader.read(file) for file in thesis.candidates or [thesis.file]}
        titled = [file for file, findings in read.items() if findings.mentions]
        thesis.file = titled[0] if titled else max(read, key=_size)
        thesis.findings = read[thesis.file]
        thesis.record = self._catalogue.record_of(thesis)
        ids = [thesis.id, distinct_id(thesis.file), distinct_id(thesis.named_after)]
        if thesis.folder and self._stems[plain_id(thesis.file).casefold()] == 1:
            # It may have been imported before the rest of its folder came.
            ids.append(plain_id(thesis.file))
        thesis.imported_as = next(filter(None, (self._imported.get(item_name(each)) for each in ids)), "")
        thesis.verdict = self._decide(thesis, titled)
        thesis.restriction = self._restriction(thesis)

    def _restriction(self, thesis: Thesis) -> str:
        if access := self._placements.access_of(thesis.id):
            return "" if access.casefold() == "open" else f"the operator's access is '{access}'"
        submitted = (each for submission in thesis.submissions for each in submission.restrictions)
        return _standing([*submitted, *(thesis.record.restrictions if thesis.record else ())])

    def _decide(self, thesis: Thesis, titled: Sequence[Path]) -> Verdict:
        """`titled` are the files in its folder that could be the thesis, and have a title page."""
        findings = thesis.findings
        for file in thesis.supplements:
            if not (file.is_file() and os.access(file, os.R_OK)):
                return Verdict(doubt=f"{file} cannot be read, so the item would lack it")
        chosen = self._placements.department_of(thesis.id)
        if chosen and thesis.file.is_file():
            return Verdict(chosen, evidence="placed by the operator")
        if not findings.is_readable:
            return Verdict(doubt=findings.problem)
        for namesake in (plain_id(thesis.file), plain_id(thesis.named_after)):
            if item_name(namesake) in self._imported and not thesis.imported_as:
                return Verdict(doubt=f"a file named {namesake} was imported, and may be this one")
        if len(titled) > 1 and not thesis.record:
            return Verdict(doubt=f"{titled[0].name} and {titled[1].name} may be two theses in one folder")
        recorded = map(catalogued, thesis.record.departments if thesis.record else ())
        verdict = self._departments.decide([*findings.mentions, *recorded])
        return (
            verdict if verdict.evidence or not findings.problem else replace(verdict, doubt=findings.problem)
        )

    def _hold_back_twins(self) -> None:
        """Two files of one record would become two items. One that is imported wins, and then a PDF."""
        first: dict[ThesisRecord, Thesis] = {}
        sorted_out = [thesis for thesis in self._outcome.theses if thesis.status != "unplaced"]
        for thesis in sorted(
            sorted_out, key=lambda each: (not each.imported_as, not each.findings.fingerprint)
        ):
            twin = first.setdefault(thesis.record, thesis) if thesis.record else thesis
            if twin is not thesis and not self._placements.department_of(thesis.id):
                thesis.verdict = replace(
                    thesis.verdict, department=None, doubt=f"{twin.id} has the same record"
                )

    def _report(self, unplaced: list[Thesis]) -> None:
        out, outcome = self._out, self._outcome
        held = [thesis for thesis in outcome.theses if thesis.status == "held"]
        self._placements.write(out / "placements.csv", [*unplaced, *held])
        reports.write_sheet(
            out / "triage.csv", reports.TRIAGE_COLUMNS, map(reports.triage_row, outcome.theses)
        )
        names = reports.unmatched_names(unplaced)
        kept = [{"department": each.name, "handle": each.handle} for each in self._filled_in]
        reports.write_sheet(out / "unmatched.csv", reports.NAME_COLUMNS, [*names, *kept])
        if not (self._request.departments or outcome.has_handles):
            reports.write_sheet(out / "departments.csv", reports.NAME_COLUMNS, names)
        if self._request.marc:
            outcome.records = len(self._catalogue)
            outcome.marc_problems = list(self._catalogue.problems(outcome.theses))
            reports.write_sheet(out / "marc.csv", reports.MARC_COLUMNS, outcome.marc_problems)
        write_review(unplaced, len(outcome.theses), out)
        outcome.alarms += [
            f"{each.file}: {each.findings.problem}"
            for each in unplaced
            if each.findings.problem and not each.findings.is_unsupported
        ]
        outcome.alarms += [
            f"{file}, record {damaged.position}: {damaged.reason}"
            for file, damaged in self._catalogue.damaged
        ]


def _size(file: Path) -> int:
    return file.stat().st_size if file.is_file() else 0


def _standing(restrictions: Iterable[Restriction]) -> str:
    today = date.today().isoformat()
    return "; ".join(each.said for each in restrictions if each.stands_on(today))


def _unheeded_restrictions(delivery: Delivery) -> Iterator[str]:
    for stray in delivery.strays:
        if said := _standing(stray.restrictions):
            yield f"No thesis was found for {stray.file}, so none is held for its restriction. {said}"


def _is_among_results(path: Path, out: Path) -> bool:
    path, out = path.resolve(), out.resolve()
    return path == out or any(path.is_relative_to(out / name) for name in (BATCHES, HELD_BATCHES))


@contextmanager
def _claimed(out: Path) -> Iterator[None]:
    for name in (BATCHES, HELD_BATCHES):
        if (out / name).exists() and not any((out / ours).exists() for ours in (WORK_FOLDER, "triage.csv")):
            raise InputError(f"{out} has a folder '{name}' that triage did not write. Choose another --out.")
    for folder in (f"{WORK_FOLDER}/pages", PICTURES, "mapfiles"):
        (out / folder).mkdir(parents=True, exist_ok=True)
    with (out / WORK_FOLDER / "lock").open("w") as lock:
        try:
            flock(lock, LOCK_EX | LOCK_NB)
        except BlockingIOError:
            raise HarvesterError(f"Another triage is writing to {out}. Wait for it to end.") from None
        yield


def _for_each(theses: Sequence[Thesis], step: Callable[[Thesis], None], pool: Pool, label: str) -> None:
    console = Console(stderr=True)
    # The spare thread matches names while every worker is busy.
    done = map_in_order(step, theses, pool.workers + 1)
    for _ in track(done, label, len(theses), console=console, disable=not console.is_terminal):
        pass
