"""The folder that `split` and `export cases` write. It grows, and it works with no server."""

import csv
import fcntl
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

from extractors.digests import digest_file
from extractors.errors import InputError
from extractors.files import replacing
from extractors.workers.pool import Pool
from harvester.derived.cases.edition import volume_of
from harvester.derived.cases.folder import indexes
from harvester.derived.cases.folder.contents import folder_of
from harvester.derived.cases.folder.documents import STYLESHEET
from harvester.derived.cases.folder.holdings import Holdings, digest
from harvester.derived.cases.folder.network import Network
from harvester.derived.cases.folder.state import FolderState, Outline
from harvester.derived.cases.folder.volume import VolumeWriter, put
from harvester.derived.cases.sheet import read_corrections
from harvester.derived.cases.typography.flowing import flowing_stylesheet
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
    """Change its `holdings`, and then `write`. Until then, nothing that a reader sees is changed."""

    def __init__(self, path: Path, state: FolderState) -> None:
        self._path, self._state = path, state
        self._written = state.written()
        self.holdings = Holdings(state)
        self.left_as_printed = 0

    def set_form(self, *, flowing: bool) -> None:
        """For the whole folder, from now on."""
        self._written.flowing = flowing

    def write(self, pool: Pool, offprints_from: Mapping[str, Path]) -> None:
        """`offprints_from` has the files, by MD5, from which each document's pages are to be cut as a PDF."""
        if not self.holdings.changed and not self._state.volumes():
            raise UsageError(f"{self._path} holds no volume. Name the folder that the sheet came from.")
        self._set_edited_sheet_aside()
        outlines = self.holdings.settle()
        network = Network({volume: each.cites for volume, each in outlines.items()}, self.holdings.node)
        writer = VolumeWriter(self._path, self.holdings, self._written, network, pool)
        for volume in outlines:
            is_current = self._written.signatures.get(str(volume)) == self._inputs(volume, outlines)
            if (
                volume in self.holdings.changed
                or not is_current
                or not (self._path / folder_of(volume)).exists()
            ):
                self._written.cited_volumes[str(volume)] = writer.write(volume, offprints_from)
                self._written.signatures[str(volume)] = self._inputs(volume, outlines)
        self.left_as_printed = writer.left_as_printed
        summaries = {volume: outline.summary for volume, outline in outlines.items()}
        put(self._path / "index.html", indexes.set_index(summaries))
        styles = files(__package__).joinpath(STYLESHEET).read_text("utf-8")
        put(self._path / STYLESHEET, f"{styles}\n{flowing_stylesheet()}")
        self._write_sheet(outlines)

    def _inputs(self, volume: int, outlines: Mapping[int, Outline]) -> str:
        """A volume's files depend on the volume itself, on those that it cites, and on its citers."""
        volumes = [volume, *self._written.cited_volumes.get(str(volume), [])]
        signatures = (outlines[each].signature for each in volumes if each in outlines)
        citing = filter(None, (outline.cites.get(str(volume)) for outline in outlines.values()))
        return digest(" ".join([__version__, str(self._written.flowing), *signatures, *citing]))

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
            edits = read_corrections(sheet, self.holdings.edition_as_written)
        except (UsageError, InputError) as error:
            raise HarvesterError(f"{sheet} has edits that cannot be read. {remedy}\n{error}") from None
        waiting = [
            each
            for each in edits
            if not self.holdings.edition(volume_of(each.case_id) or 0).has_taken_in(each)
        ]
        if waiting:
            names = ", ".join(each.case_id for each in waiting[:3]) + (
                ", and more" if len(waiting) > 3 else ""
            )
            raise HarvesterError(f"{sheet} has edits that were not taken in ({names}). {remedy}")
        # It may hold what no correction does, such as a column of the proofreader's notes.
        shutil.copyfile(sheet, self._state.folder / f"edited-{md5[:8]}.csv")

    def _write_sheet(self, volumes: Iterable[int]) -> None:
        with replacing(self._path / SHEET) as draft, draft.open("wb") as sheet:
            for volume in volumes:
                with self._state.rows(volume).open("rb") as rows:
                    if sheet.tell():
                        rows.readline()
                    shutil.copyfileobj(rows, sheet)
        self._written.sheet_md5 = digest_file(self._path / SHEET).md5
        self._state.keep_written(self._written)
