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
from harvester.crawling.fetcher import Fetcher
from harvester.crawling.frontier.intake import Checkpoint
from harvester.crawling.source import Source
from harvester.crawling.spider import HarvestSpider
from harvester.items import Capture, Failed, Job, ListedDocument, Skipped
from harvester.local.file_sheet import FileSheet
from harvester.local.inputs import Input, find_inputs, page_images_in, stamp_of
from harvester.sources.files.listing import LocalFile, identify
from harvester.sources.files.moves import path_of
from harvester.sources.files.store import places


class FilesSource(Source):
    delay = 0

    async def fetch(self, job: Job, fetcher: Fetcher) -> Capture:
        path = path_of(job.entry.url)
        if path.is_dir():
            return await _packed(path, fetcher)
        if path.exists() and not path.is_file():
            raise Skipped("This is a pipe or a device.")
        return await fetcher.copy(path)


async def _packed(folder: Path, fetcher: Fetcher) -> Capture:
    from extractors.formats.scans.folder import pack

    try:
        pictures = [folder / name for name in await asyncio.to_thread(page_images_in, str(folder))]
        stamp = await asyncio.to_thread(stamp_of, pictures)
    except OSError as error:
        raise Failed(f"The folder could not be listed: {error.strerror}.") from None
    if not pictures:
        raise Failed("The folder holds no pictures.")
    return await fetcher.make(partial(pack, pictures), f"{folder.name}.zip", stamp)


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
