"""Copies a local file, or packs a folder of page images."""

import asyncio
from functools import partial
from pathlib import Path

from harvester.crawling.fetcher import Fetcher
from harvester.crawling.source import Source
from harvester.items import Capture, Failed, Job, Skipped
from harvester.local.inputs import page_images_in, stamp_of
from harvester.sources.files.moves import path_of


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
