"""One batch for each collection, made anew by every run so that no thesis is ever in two."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from extractors.text.cleaning import clean_line
from harvester.exports.dspace import RESERVED_NAME, describe_item, dublin_core
from harvester.triage.theses import WORK_FOLDER, Thesis, item_name

BATCHES = "batches"
HELD_BATCHES = "held-batches"


def write_batches(theses: Sequence[Thesis], out: Path, also: str | None) -> list[Path]:
    """The folders of the batches that may go public."""
    _replace(out / BATCHES, [each for each in theses if each.status == "placed"], also)
    held = [each for each in theses if each.status == "held"]
    if held or (out / HELD_BATCHES).exists():
        _replace(out / HELD_BATCHES, held, also)
    return sorted((out / BATCHES).iterdir())


def import_command(batch: Path, map_files: Path) -> str:
    """With no -c, DSpace reads each item's `collections`. It refuses a map file that exists."""
    names = (map_files / f"{batch.name}-round{number}.map" for number in count(1))
    map_file = next(name for name in names if not name.exists())
    source, target = (shlex.quote(str(path.absolute())) for path in (batch, map_file))
    return f'dspace import -a -e "$EPERSON" -s {source} -m {target}'


def _replace(final: Path, theses: Sequence[Thesis], also: str | None) -> None:
    """The batches of the last run stay whole until the new ones are."""
    draft, old = (final.parent / WORK_FOLDER / name for name in ("new", "old"))
    for leftover in (draft, old):
        shutil.rmtree(leftover, ignore_errors=True)
    draft.mkdir()
    for thesis in theses:
        department = thesis.verdict.department
        assert department is not None
        item = Path(department.handle.replace("/", "_"), item_name(thesis.id))
        (draft / item).mkdir(parents=True)
        described = {}
        for name, file, description in _named_files(thesis):
            _bring(file, draft / item / name, final / item / name)
            described[name] = description
        fields = dublin_core(thesis.record, thesis.id, department.name)
        describe_item(draft / item, described, fields, [department.handle, *filter(None, [also])])
    with suppress(FileNotFoundError):
        final.rename(old)
    draft.rename(final)
    shutil.rmtree(old, ignore_errors=True)


def _named_files(thesis: Thesis) -> Iterator[tuple[str, Path, str]]:
    """Each file with its name in the item. Where that is not its own, its path is its description."""
    suffix = ".pdf" if thesis.findings.fingerprint else thesis.file.suffix
    main = item_name(thesis.id) + (item_name(f"_{suffix}")[1:] or ".bin")
    yield main, thesis.file, ""
    taken = {main.casefold()}
    for file in thesis.supplements:
        assert thesis.folder is not None
        name = wanted = re.sub(r"[^A-Za-z0-9._-]+|^-", "_", file.name)[-120:].lstrip(".")
        copies = count(2)
        while name.casefold() in taken or RESERVED_NAME.fullmatch(name):
            name = f"{next(copies)}-{wanted}"
        taken.add(name.casefold())
        path = clean_line(file.relative_to(thesis.folder).as_posix())
        yield name, file, "" if path == name else path


def _bring(original: Path, target: Path, earlier: Path) -> None:
    """A hard link where one can be made, as a collection of scans is hundreds of gigabytes."""
    for source in (original.resolve(), earlier):
        with suppress(OSError):
            if _stamp(source) == _stamp(original):
                os.link(source, target)
                return
    shutil.copy2(original, target)


def _stamp(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_size, status.st_mtime_ns
