"""The folder that `split` and `export cases` write. It grows, and it works with no server."""

import csv
import fcntl
import hashlib
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path

from extractors.digests import digest_file
from extractors.errors import InputError
from extractors.files import replacing
from extractors.sheets import SheetWriter
from extractors.usreports.model import Leaf, by_printed_page, is_term
from extractors.usreports.offprints import write_offprints
from extractors.usreports.paragraphs import is_measured
from extractors.workers.pool import Pool
from harvester.derived.cases.citing.links import order_anchor
from harvester.derived.cases.edition import Correction, Edition, Print, volume_of
from harvester.derived.cases.folder import indexes
from harvester.derived.cases.folder.documents import (
    STYLESHEET,
    Contents,
    Document,
    Text,
    folder_of,
    render_document,
    render_forwarding,
)
from harvester.derived.cases.folder.network import Network, Node
from harvester.derived.cases.folder.state import FolderState, Holding, Outline
from harvester.derived.cases.sheet import COLUMNS, read_corrections, row_of
from harvester.derived.cases.stages import Term, passed_on
from harvester.derived.cases.typography.attribution import anchor_writings
from harvester.derived.cases.typography.flowing import flowing_stylesheet, render_flowing
from harvester.derived.cases.typography.markup import Page, mark_up, render_pages
from harvester.errors import HarvesterError, UsageError
from harvester.version import __version__

SHEET = "cases.csv"


@contextmanager
def open_folder(path: Path) -> Iterator["CaseFolder"]:
    state = FolderState(path)
    state.folder.mkdir(parents=True, exist_ok=True)
    with (state.folder / "lock").open("ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield CaseFolder(path, state)


def next_step(path: Path) -> str:
    """What a person should do with a folder that has been written."""
    with (path / SHEET).open(encoding="utf-8", newline="") as sheet:
        is_flagged = any(row["flags"] for row in csv.DictReader(sheet))
    task = f", and proofread the flagged rows of {path / SHEET}." if is_flagged else ". No case is flagged."
    return f"Open {path / 'index.html'}{task}"


class CaseFolder:
    """Add prints and corrections, and then `write`. Until then, nothing that a reader sees is changed."""

    def __init__(self, path: Path, state: FolderState) -> None:
        self._path, self._state = path, state
        self._written = state.written()
        # Volumes are loaded as they are needed.
        self._holding = cache(state.holding)
        self._editions: dict[int, Edition] = {}
        self._changed: set[int] = set()
        # Only the latest volume's pages stay in memory.
        self._leaves: dict[str, list[Leaf]] = {}
        self._nodes: dict[int, Node] = {}
        # The documents that could not flow, as an older Harvester read their pages.
        self.left_as_printed = 0

    def set_form(self, *, flowing: bool) -> None:
        """For the whole folder, from now on."""
        self._written.flowing = flowing

    def edition(self, volume: int) -> Edition:
        if volume not in self._editions:
            self._editions[volume] = self._holding(volume).edition()
        return self._editions[volume]

    def add(self, found: Print, leaves: list[Leaf]) -> None:
        holding = self._change(found.volume)
        held = {each.md5: each for each in holding.prints}
        # A slip that is added again keeps its place, and so its id.
        if not is_term(found.volume):
            held.pop(found.md5, None)
        holding.prints = list((held | {found.md5: found}).values())
        self._state.keep_leaves(found.md5, leaves)
        self._leaves = {found.md5: leaves}

    def set_exported_corrections(self, volume: int, corrections: Sequence[Correction]) -> None:
        self._change(volume).exported = list(corrections)

    def correct(self, sheet: Path) -> list[Correction]:
        corrections = read_corrections(sheet, self._edition_if_held)
        for each in corrections:
            self._change(volume_of(each.case_id) or 0).own.append(each)
        return corrections

    def write(self, pool: Pool, offprints_from: Mapping[str, Path]) -> None:
        """`offprints_from` has the files, by MD5, from which each document's pages are to be cut as a PDF."""
        if not self._changed and not self._state.volumes():
            raise UsageError(f"{self._path} holds no volume. Name the folder that the sheet came from.")
        self._set_edited_sheet_aside()
        outlines = self._keep(self._changed)
        if joined := self._join_stages(outlines):
            outlines = self._keep(joined)
        network = Network(
            {volume: outline.cites for volume, outline in outlines.items()},
            lambda volume: self._nodes.get(volume) or self._state.node(volume),
        )
        for volume in outlines:
            is_current = self._written.signatures.get(str(volume)) == self._inputs(volume, outlines)
            if volume in self._changed or not is_current or not self._volume_folder(volume).exists():
                cited = self._write_volume(self.edition(volume), network, pool, offprints_from)
                self._written.cited_volumes[str(volume)] = cited
                self._written.signatures[str(volume)] = self._inputs(volume, outlines)
        summaries = {volume: outline.summary for volume, outline in outlines.items()}
        _put(self._path / "index.html", indexes.set_index(summaries))
        styles = files(__package__).joinpath(STYLESHEET).read_text("utf-8")
        _put(self._path / STYLESHEET, f"{styles}\n{flowing_stylesheet()}")
        self._write_sheet(outlines)

    def _keep(self, changed: Iterable[int]) -> dict[int, Outline]:
        for volume in changed:
            self._state.keep_holding(self._holding(volume))
        return {volume: self._outline(volume) for volume in sorted(self._state.volumes())}

    def _join_stages(self, outlines: Mapping[int, Outline]) -> set[int]:
        """Let cases with a page take the place of their slips. Returns the volumes and Terms that changed."""
        changed = set()
        inherited: dict[int, list[Correction]] = {}
        for year in filter(is_term, outlines):
            term, days = self.edition(year), set(outlines[year].days)
            assert isinstance(term, Term)
            volumes = [each for each in outlines if not is_term(each) and days & set(outlines[each].days)]
            successors = term.find_successors(map(self.edition, volumes))
            if successors != term.successors:
                self._change(year).successors = successors
                changed.add(year)
            for volume in volumes:
                passed = passed_on(term.corrections, successors, volume)
                inherited.setdefault(volume, []).extend(replace(each, serial=0) for each in passed)
        for volume, corrections in inherited.items():
            if corrections != self._holding(volume).inherited:
                self._change(volume).inherited = corrections
                changed.add(volume)
        return changed

    def _change(self, volume: int) -> Holding:
        self._changed.add(volume)
        self._editions.pop(volume, None)
        return self._holding(volume)

    def _edition_if_held(self, volume: int) -> Edition | None:
        return self.edition(volume) if self._holding(volume).prints else None

    def _edition_as_written(self, volume: int) -> Edition | None:
        if volume in self._changed and (before := self._state.holding(volume)).prints:
            return before.edition()
        return self._edition_if_held(volume)

    def _volume_folder(self, volume: int) -> Path:
        return self._path / folder_of(volume)

    def _outline(self, volume: int) -> Outline:
        if outline := self._state.outline(volume):
            return outline
        edition = self.edition(volume)
        contents = Contents(edition)
        with SheetWriter(self._state.rows(volume), COLUMNS, quote_all=True) as sheet:
            for case in edition.standing.values():
                holder = contents.holder(case)
                sheet.write(
                    row_of(edition, case, f"{folder_of(volume)}/{holder.stem}.html" if holder else "")
                )
        self._nodes[volume] = node = Node.of(edition, contents, self._leaves_of)
        self._state.keep_node(volume, node)
        cites = {cited: _md5(repr(citations)) for cited, citations in node.citations.items()}
        signature = _md5(repr([[each.md5 for each in edition.prints], edition.corrections, node.stems]))
        days = {case.decided for case in (*edition.found.values(), *edition.cases.values())}
        outline = Outline(indexes.summary(edition), cites, signature, sorted(days))
        self._state.keep_outline(volume, outline)
        return outline

    def _inputs(self, volume: int, outlines: Mapping[int, Outline]) -> str:
        """A volume's files depend on the volume itself, on those that it cites, and on its citers."""
        volumes = [volume, *self._written.cited_volumes.get(str(volume), [])]
        signatures = (outlines[each].signature for each in volumes if each in outlines)
        citing = filter(None, (outline.cites.get(str(volume)) for outline in outlines.values()))
        return _md5(" ".join([__version__, str(self._written.flowing), *signatures, *citing]))

    def _leaves_of(self, md5: str) -> list[Leaf]:
        return self._leaves.get(md5) or self._state.leaves(md5)

    def _set_edited_sheet_aside(self) -> None:
        sheet = self._path / SHEET
        if not sheet.exists() or (md5 := digest_file(sheet).md5) == self._written.sheet_md5:
            return
        remedy = (
            f"Nothing was written. Take them in with "
            f"`harvester split --out {self._path} --corrections {sheet}` "
            f"or, for an archive, `harvester corrections import {sheet}`; or move the file away."
        )
        try:
            edits = read_corrections(sheet, self._edition_as_written)
        except (UsageError, InputError) as error:
            raise HarvesterError(f"{sheet} has edits that cannot be read. {remedy}\n{error}") from None
        waiting = [
            each for each in edits if not self.edition(volume_of(each.case_id) or 0).has_taken_in(each)
        ]
        if waiting:
            names = ", ".join(each.case_id for each in waiting[:3]) + (
                ", and more" if len(waiting) > 3 else ""
            )
            raise HarvesterError(f"{sheet} has edits that were not taken in ({names}). {remedy}")
        # It may hold what no correction does, such as a column of the proofreader's notes.
        shutil.copyfile(sheet, self._state.folder / f"edited-{md5[:8]}.csv")

    def _write_volume(
        self, edition: Edition, network: Network, pool: Pool, sources: Mapping[str, Path]
    ) -> list[int]:
        """Returns the volumes that it cites."""
        folder = self._volume_folder(edition.number)
        folder.mkdir(parents=True, exist_ok=True)
        leaves = {each.md5: self._leaves_of(each.md5) for each in edition.prints}
        pages = {md5: by_printed_page(of_print) for md5, of_print in leaves.items()}
        contents = Contents(edition)
        documents = contents.documents
        cited: set[int] = set()
        cuts: dict[str, dict[Path, list[int]]] = {}
        kept = set()
        for before, document, after in zip(
            [None, *documents], documents, [*documents[1:], None], strict=False
        ):
            md5 = document.source.md5
            its_leaves = [leaf for page in document.pages for leaf in pages[md5].get(page, [])]
            pdf, cut = folder / f"{document.stem}.pdf", f"{md5} {document.first_page}-{document.last_page}"
            has_pdf = self._written.offprints.get(document.stem) == cut and pdf.exists()
            if not has_pdf and md5 in sources:
                cuts.setdefault(md5, {})[pdf] = [leaf.pdf_page for leaf in its_leaves]
                self._written.offprints[document.stem], has_pdf = cut, True
            text = self._render(document, mark_up(its_leaves, network.links(document, cited)))
            text = text._replace(html=text.html + network.cited_by(document))
            _put(pdf.with_suffix(".html"), render_document(document, text, before, after, has_pdf=has_pdf))
            kept.add(pdf.with_suffix(".html"))
            if has_pdf:
                kept.add(pdf)
        for slip_id, successor in self._holding(edition.number).successors.items():
            cited.add(volume_of(successor) or 0)
            if address := self._address_of(successor):
                _put(folder / f"{slip_id}.html", render_forwarding(address))
                kept.add(folder / f"{slip_id}.html")
        for task in [pool.submit(write_offprints, sources[md5], wanted) for md5, wanted in cuts.items()]:
            task.result()
        for file in folder.glob(f"{edition.number}.{'*' if is_term(edition.number) else 'US.*_*'}.*"):
            if file not in kept and (file.suffix == ".html" or self._written.offprints.get(file.stem)):
                file.unlink()
        if is_term(edition.number):
            _put(folder / "index.html", indexes.term_index(edition, contents))
        else:
            _put(folder / "index.html", indexes.volume_index(edition, contents))
            indexes.write_review_sheets(folder, edition, leaves)
        return sorted(cited)

    def _render(self, document: Document, pages: list[Page]) -> Text:
        if self._written.flowing and is_measured([page.leaf for page in pages]):
            writing_ids = [] if document.is_orders else anchor_writings(document.cases[0], pages)
            return Text(render_flowing(pages), writing_ids)
        self.left_as_printed += self._written.flowing
        return Text(render_pages(pages))

    def _address_of(self, case_id: str) -> str | None:
        """From the folder of another volume. None if a person has removed the case."""
        edition = self.edition(volume_of(case_id) or 0)
        holder = Contents(edition).holder(edition.cases[case_id]) if case_id in edition.cases else None
        place = f"#{order_anchor(edition.cases[case_id])}" if holder and holder.is_orders else ""
        return f"../../{folder_of(edition.number)}/{holder.stem}.html{place}" if holder else None

    def _write_sheet(self, volumes: Iterable[int]) -> None:
        with replacing(self._path / SHEET) as draft, draft.open("wb") as sheet:
            for volume in volumes:
                with self._state.rows(volume).open("rb") as rows:
                    if sheet.tell():
                        rows.readline()
                    shutil.copyfileobj(rows, sheet)
        self._written.sheet_md5 = digest_file(self._path / SHEET).md5
        self._state.keep_written(self._written)


def _md5(text: str) -> str:
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()


def _put(file: Path, text: str) -> None:
    """A file that would not change keeps its time, so that copying the folder to a server stays cheap."""
    data = text.encode()
    if not file.exists() or file.read_bytes() != data:
        file.write_bytes(data)
