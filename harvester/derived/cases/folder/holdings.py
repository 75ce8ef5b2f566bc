"""The volumes that a folder of cases holds, with their corrections."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from extractors.sheets import SheetWriter
from extractors.usreports.model import Leaf, is_term
from harvester.derived.cases.edition import Correction, Edition, Print, volume_of
from harvester.derived.cases.folder import indexes
from harvester.derived.cases.folder.contents import Contents, folder_of
from harvester.derived.cases.folder.network import Node
from harvester.derived.cases.folder.state import FolderState, Holding, Outline
from harvester.derived.cases.sheet import COLUMNS, read_corrections, row_of
from harvester.derived.cases.stages import Term, passed_on


class Holdings:
    """Volumes are loaded as they are needed, and what is changed is kept by `settle`."""

    def __init__(self, state: FolderState) -> None:
        self._state = state
        self._holding = cache(state.holding)
        self._editions: dict[int, Edition] = {}
        self.changed: set[int] = set()
        # Only the latest volume's pages stay in memory.
        self._leaves: dict[str, list[Leaf]] = {}
        self._nodes: dict[int, Node] = {}

    def edition(self, volume: int) -> Edition:
        if volume not in self._editions:
            self._editions[volume] = self._holding(volume).edition()
        return self._editions[volume]

    def edition_as_written(self, volume: int) -> Edition | None:
        if volume in self.changed and (before := self._state.holding(volume)).prints:
            return before.edition()
        return self._edition_if_held(volume)

    def successors(self, term: int) -> Mapping[str, str]:
        return self._holding(term).successors

    def leaves(self, md5: str) -> list[Leaf]:
        return self._leaves.get(md5) or self._state.leaves(md5)

    def node(self, volume: int) -> Node:
        return self._nodes.get(volume) or self._state.node(volume)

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

    def settle(self) -> dict[int, Outline]:
        """Keep what was changed, and give the outlines of all volumes."""
        outlines = self._keep(self.changed)
        if joined := self._join_stages(outlines):
            outlines = self._keep(joined)
        return outlines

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
        self.changed.add(volume)
        self._editions.pop(volume, None)
        return self._holding(volume)

    def _edition_if_held(self, volume: int) -> Edition | None:
        return self.edition(volume) if self._holding(volume).prints else None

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
        self._nodes[volume] = node = Node.of(edition, contents, self.leaves)
        self._state.keep_node(volume, node)
        cites = {cited: digest(repr(citations)) for cited, citations in node.citations.items()}
        signature = digest(repr([[each.md5 for each in edition.prints], edition.corrections, node.stems]))
        days = {case.decided for case in (*edition.found.values(), *edition.cases.values())}
        outline = Outline(indexes.summary(edition), cites, signature, sorted(days))
        self._state.keep_outline(volume, outline)
        return outline


def digest(text: str) -> str:
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()
