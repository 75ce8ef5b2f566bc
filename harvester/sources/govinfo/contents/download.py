"""Gets a package: as govinfo's ZIP, or else file by file."""

import asyncio
import logging
import math
import re
import shutil
import time
import zipfile
from pathlib import Path

from extractors.digests import digest_file
from extractors.errors import ExtractionError
from extractors.govinfo.mods import read_mods
from extractors.govinfo.premis import MODS, PREMIS
from harvester.crawling.fetcher import Fetcher
from harvester.crawling.http.failures import ErrorPage, ForbiddenByRobots, UnwantedStatus
from harvester.crawling.http.partial import Bounds
from harvester.items import Capture, Failed, Job, Skipped
from harvester.sources.govinfo.addresses import file_url, record_url, zip_url
from harvester.sources.govinfo.packages import ZIP

logger = logging.getLogger(__name__)

# ZIPs are made on demand. Clients have reported waits of over two minutes.
_PATIENCE_SECONDS = 330
_LONGEST_PAUSE = 30
_MOST_EMPTY_FILES = 3
_LONGEST_NOTICE = 256 * 1024


class PackageDownload:
    def __init__(self, job: Job, fetcher: Fetcher) -> None:
        self._job = job
        self._fetcher = fetcher
        self._package = job.entry.key
        self._base_url = job.entry.url.removesuffix(zip_url("", self._package))
        self._patience = min(_PATIENCE_SECONDS, fetcher.longest_pause)

    async def get(self) -> Capture:
        try:
            return await self._zip()
        except (Failed, ForbiddenByRobots) as verdict:
            no_zip = verdict
        mods_url = record_url(self._base_url, self._package, MODS)
        try:
            mods = await self._fetcher.get(mods_url, patience=self._patience)
        except (Failed, ForbiddenByRobots):
            raise no_zip from None
        logger.info("%s is fetched file by file, as its ZIP could not be had. %s", self._package, no_zip)
        try:
            capture = await self._assemble(mods.url, mods.body)
        except (Failed, ExtractionError) as error:
            raise Failed(
                f"Neither its ZIP nor all its files could be had. ZIP: {no_zip} Files: {error}"
            ) from None
        capture.metadata["fallback"] = f"Assembled from the files that MODS lists. ZIP: {no_zip}"
        return capture

    async def _zip(self) -> Capture:
        # Counted from the first answer, as the request may have waited long for its turn.
        give_up_at = math.inf
        pause, empty_files = 1, 0
        while True:
            patience = min(self._patience, give_up_at - time.monotonic())
            capture = await self._fetcher.download(self._job.entry.url, patience=patience, waits_alone=True)
            give_up_at = min(give_up_at, time.monotonic() + self._patience)
            if not capture.digest.size:
                empty_files += 1
            if capture.digest.size and not says_generating(await asyncio.to_thread(_start_of, capture.file)):
                return capture
            if empty_files >= _MOST_EMPTY_FILES:
                raise Failed("govinfo sent an empty file.")
            if time.monotonic() >= give_up_at:
                raise Failed("govinfo did not finish generating it.")
            logger.info("govinfo is generating the ZIP of %s.", self._package)
            self._fetcher.step_aside()
            await self._fetcher.control.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)

    async def _assemble(self, mods_url: str, mods: bytes) -> Capture:
        """No address is guessed: a package may have parts, errata, or no PDF."""
        limits = self._fetcher.workers.limits
        places = (await self._fetcher.workers.call(read_mods, mods)).package.files
        if len(places) > limits.max_members:
            raise Skipped(f"It has {len(places):,} files. Raise HARVESTER_MAX_MEMBERS to have it.")
        parts = {MODS: await self._fetcher.keep(mods, MODS)}
        if premis := await self._premis():
            parts[PREMIS] = premis
        for place in places:
            parts[place] = await self._file(file_url(self._base_url, self._package, place))
            size = sum(part.digest.size for part in parts.values())
            Bounds(limit=limits.max_file_size).check(size, whole=False)
        file = self._job.scratch / "assembled"
        members = {f"{self._package}/{place}": parts[place].file for place in sorted(parts)}
        await asyncio.to_thread(_pack, file, members)
        digest = await asyncio.to_thread(digest_file, file)
        return Capture(file=file, digest=digest, url=mods_url, name=f"{self._package}.zip", content_type=ZIP)

    async def _premis(self) -> Capture | None:
        """None only if govinfo has none. A passing error must not cost the package its proof."""
        try:
            return await self._file(record_url(self._base_url, self._package, PREMIS))
        except (ErrorPage, UnwantedStatus) as error:
            if error.is_absent:
                return None
            raise

    async def _file(self, url: str) -> Capture:
        capture = await self._fetcher.download(url, patience=self._patience)
        if not capture.digest.size:
            raise Failed("govinfo sent an empty file.")
        return capture


def says_generating(start: bytes) -> bool:
    return not start.startswith(b"PK") and re.search(rb"(?i)generating\s+(?:zip\s+)?file", start) is not None


def _start_of(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(_LONGEST_NOTICE)


def _pack(target: Path, files: dict[str, Path]) -> None:
    """The same files give the same bytes, so that a lost original can be made again."""
    with zipfile.ZipFile(target, "w") as package:
        for name, file in files.items():
            member = zipfile.ZipInfo(name)
            member.file_size = file.stat().st_size
            with file.open("rb") as original, package.open(member, "w") as copy:
                shutil.copyfileobj(original, copy)
