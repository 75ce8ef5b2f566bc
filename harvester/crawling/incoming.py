"""The archive's `incoming` folder, where each job has its files until they are stored.

Job 7 downloads its own address to `7.download`. Only for any further file is its folder `7` made, as that
costs more than a small download does. Bytes that came with its listing wait in `7.body`.
"""

import asyncio
import hashlib
import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from extractors.text.cleaning import clean_line
from harvester.archive.db.catalog import Db
from harvester.archive.ledger import entries, listing
from harvester.crawling.http.partial import RESUME_SUFFIX
from harvester.errors import blaming_the_disk
from harvester.items import Entry, Job, ListedDocument

_DOWNLOAD_SUFFIX = ".download"


def folder_for(archive: Path, entry: Entry) -> Path:
    return archive / "incoming" / str(entry.pk)


def file_for(job: Job, url: str) -> Path:
    if url == job.entry.url:
        return job.scratch.with_suffix(_DOWNLOAD_SUFFIX)
    return job.scratch / hashlib.sha256(url.encode(errors="replace")).hexdigest()[:16]


def body_file(folder: Path) -> Path:
    return folder.with_suffix(".body")


def keep_bodies(db: Db, archive: Path, documents: Sequence[ListedDocument], run_pk: int) -> None:
    """Of those that are due. Call it in the write that enters them, so that none is claimed before."""
    for listed in documents:
        if listed.body is not None and (pk := listing.due_entry(db, listed, run_pk)):
            said = {name.lower(): clean_line(value) for name, value in listed.response_headers.items()}
            said.pop("set-cookie", None)
            file = body_file(archive / "incoming" / str(pk))
            with blaming_the_disk(file):
                file.parent.mkdir(exist_ok=True)
                file.write_bytes(json.dumps([listed.response_status, said]).encode() + b"\n" + listed.body)


async def clear(job: Job) -> None:
    """Remove the job's files, unless a later attempt can resume a download from them."""
    unfinished = job.outcome in (None, "pending", "failed")
    if any(each.exists() for each in _belongings(job.scratch)) and not (unfinished and _resumes(job.scratch)):
        await asyncio.to_thread(_remove, job.scratch)


def clear_leftovers(db: Db, archive: Path) -> None:
    """Remove what killed runs left behind. Call it in a write, so that nobody claims an entry meanwhile."""
    found = (each.with_suffix("") for each in archive.glob("incoming/*"))
    folders = {int(each.name): each for each in found if each.name.isdecimal()}
    claimed, unfinished = entries.in_progress(db, list(folders))
    for pk, folder in folders.items():
        if pk not in claimed and not (pk in unfinished and _resumes(folder)):
            _remove(folder)


def _belongings(folder: Path) -> tuple[Path, ...]:
    return folder, folder.with_suffix(RESUME_SUFFIX), folder.with_suffix(_DOWNLOAD_SUFFIX), body_file(folder)


def _resumes(folder: Path) -> bool:
    kept = (folder.with_suffix(RESUME_SUFFIX), body_file(folder))
    return any(file.exists() for file in kept) or any(folder.glob(f"*{RESUME_SUFFIX}"))


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for file in _belongings(folder)[1:]:
        with suppress(OSError):
            file.unlink()
