"""Files on this machine."""

import asyncio
import os
import unicodedata
from collections.abc import AsyncIterator, Iterator
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from extractors.sheets import Row, read_sheet
from harvester import values
from harvester.config import Config
from harvester.crawling.arguments import Argument
from harvester.crawling.columns import DESCRIPTIVE_COLUMNS, described_by
from harvester.crawling.fetcher import Fetcher
from harvester.crawling.frontier.intake import Checkpoint
from harvester.crawling.source import Source
from harvester.crawling.spider import HarvestSpider
from harvester.inputs import Input, find_inputs
from harvester.items import Capture, Failed, Job, ListedDocument, Skipped
from harvester.sources.files.listing import LocalFile, identify
from harvester.sources.files.moves import path_of
from harvester.sources.files.store import places

_FILE_HEADINGS = {"file": ("name", "file name", "filename", "path")}


class FilesSource(Source):
    delay = 0

    async def fetch(self, job: Job, fetcher: Fetcher) -> Capture:
        path = path_of(job.entry.url)
        if path.is_dir():
            raise Failed("The folder could not be listed.")
        if path.exists() and not path.is_file():
            raise Skipped("This is a pipe or a device.")
        return await fetcher.copy(path)


class FilesSpider(HarvestSpider):
    """A local file, or a folder with all that is in it. The originals are copied, and never changed."""

    name = "files"
    source = FilesSource()
    arguments: ClassVar = {
        "path": Argument(values.existing_path, "A file or folder.", required=True),
        "metadata": Argument(
            values.existing_path,
            "A CSV file with a `file` column. Its `title`, `date` and other columns describe each file.",
            selects=False,
        ),
    }

    def prepare(self, config: Config) -> None:
        self._root = Path(os.path.abspath(self.options["path"]))  # noqa: PTH100 - links are not resolved
        self._rows: dict[str, Row] = {}
        if sheet := self.options["metadata"]:
            for row in read_sheet(sheet, ["file"], DESCRIPTIVE_COLUMNS, aliases=_FILE_HEADINGS):
                self._rows[_folded(row["file"])] = row

    async def _identified(self, inputs: Iterator[Input]) -> list[LocalFile]:
        known = await self.run.catalog.read(places.of_source, self.name)
        return await asyncio.to_thread(lambda: list(identify(list(inputs), known)))

    async def start(self) -> AsyncIterator[Any]:
        unused = dict(self._rows)
        inputs = find_inputs([str(self._root)], ignore=self.run.archive.folder)
        for file in await self._identified(inputs):
            row = self._row_for(file.found)
            unused.pop(_folded(row["file"]) if row else "", None)
            described = described_by(row)
            yield ListedDocument(
                key=file.key, url=file.url, name=file.found.name, stamp=file.stamp, **described
            )
            if file.moved_from:
                yield Checkpoint(partial(places.move, document_pk=file.moved_from.document_pk, url=file.url))
        for row in unused.values():
            self.logger.warning(
                "%s, line %d: no file is named %r.", self.options["metadata"], row.line, row["file"]
            )

    def _row_for(self, found: Input) -> Row | None:
        """The row that names the longest ending of the file's path."""
        parts = _folded(found.id).split("/") if self._rows else []
        endings = ("/".join(parts[start:]) for start in range(len(parts)))
        return next((self._rows[ending] for ending in endings if ending in self._rows), None)


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path.replace("\\", "/").removeprefix("./")).casefold()
