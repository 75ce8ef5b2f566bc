"""Files on this machine."""

import asyncio
import os
from collections.abc import AsyncIterator, Iterator
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from harvester import values
from harvester.config import Config
from harvester.crawling.arguments import Argument
from harvester.crawling.columns import described_by
from harvester.crawling.frontier.intake import Checkpoint
from harvester.crawling.spider import HarvestSpider
from harvester.items import ListedDocument
from harvester.local.file_sheet import FileSheet
from harvester.local.inputs import Input, find_inputs
from harvester.sources.files.listing import LocalFile, identify
from harvester.sources.files.source import FilesSource
from harvester.sources.files.store import places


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
        "folders_as_documents": Argument(
            values.flag, "1 makes one document of the page images in each folder.", default="0"
        ),
    }

    def prepare(self, config: Config) -> None:
        self._root = Path(os.path.abspath(self.options["path"]))  # noqa: PTH100 - links are not resolved
        self._sheet = FileSheet(self.options["metadata"])

    async def _identified(self, inputs: Iterator[Input]) -> list[LocalFile]:
        known = await self.run.catalog.read(places.of_source, self.name)
        return await asyncio.to_thread(lambda: list(identify(list(inputs), known)))

    async def start(self) -> AsyncIterator[Any]:
        as_documents = self.options["folders_as_documents"]
        inputs = find_inputs([str(self._root)], [self.run.archive.folder], folders_as_documents=as_documents)
        for file in await self._identified(inputs):
            described = described_by(self._sheet.row_for(file.found.id))
            yield ListedDocument(
                key=file.key, url=file.url, name=file.found.name, stamp=file.stamp, **described
            )
            if file.moved_from:
                yield Checkpoint(partial(places.move, document_pk=file.moved_from.document_pk, url=file.url))
        for warning in self._sheet.warnings():
            self.logger.warning("%s", warning)
