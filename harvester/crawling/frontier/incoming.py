"""The archive's `incoming` folder, where each job has its files until they are stored.

Job 7 downloads its own address to `7.download`. Only for any further file is its folder `7` made, as that
costs more than a small download does.
"""

import asyncio
import hashlib
import shutil
from contextlib import suppress
from pathlib import Path

from harvester.archive import Archive
from harvester.archive.db.catalog import Db
from harvester.archive.ledger import entries
from harvester.crawling.http.partial import RESUME_SUFFIX
from harvester.items import Entry, Job

_DOWNLOAD_SUFFIX = ".download"


def folder_for(archive: Archive, entry: Entry) -> Path:
    return archive.folder / "incoming" / str(entry.pk)


def file_for(job: Job, url: str) -> Path:
    if url == job.entry.url:
        return job.scratch.with_suffix(_DOWNLOAD_SUFFIX)
    return job.scratch / hashlib.sha256(url.encode(errors="replace")).hexdigest()[:16]


async def clear(job: Job) -> None:
    """Remove the job's files, unless a later attempt can resume a download from them."""
    unfinished = job.outcome in (None, "pending", "failed")
    if any(each.exists() for each in _belongings(job.scratch)) and not (unfinished and _resumes(job.scratch)):
        await asyncio.to_thread(_remove, job.scratch)


def clear_leftovers(db: Db, archive: Archive) -> None:
    """Remove what killed runs left behind. Call it in a write, so that nobody claims an entry meanwhile."""
    found = (each.with_suffix("") for each in archive.folder.glob("incoming/*"))
    folders = {int(each.name): each for each in found if each.name.isdecimal()}
    claimed, unfinished = entries.in_progress(db, list(folders))
    for pk, folder in folders.items():
        if pk not in claimed and not (pk in unfinished and _resumes(folder)):
            _remove(folder)


def _belongings(folder: Path) -> tuple[Path, ...]:
    return folder, folder.with_suffix(RESUME_SUFFIX), folder.with_suffix(_DOWNLOAD_SUFFIX)


def _resumes(folder: Path) -> bool:
    return folder.with_suffix(RESUME_SUFFIX).exists() or any(folder.glob(f"*{RESUME_SUFFIX}"))


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for file in _belongings(folder)[1:]:
        with suppress(OSError):
            file.unlink()
