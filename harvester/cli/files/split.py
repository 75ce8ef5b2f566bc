import gc
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from harvester.cli._options import form_option, out_option, pdf_option, workers_option
from harvester.cli.files._files import progress, report
from harvester.config import load_config
from harvester.errors import Exit
from harvester.local.inputs import is_system_file
from harvester.plural import counted

if TYPE_CHECKING:
    from extractors.options import Limits
    from extractors.usreports.pages.loading import Reading
    from extractors.workers.pool import Pool
    from harvester.derived.cases.folder.writing import CaseFolder


@click.command()
@click.argument("paths", metavar="VOLUME.pdf...", nargs=-1, type=click.Path(exists=True, path_type=Path))
@out_option("The folder of cases. Volumes that it holds stay.")
@click.option(
    "--corrections",
    metavar="CSV",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="An edited cases.csv to take in.",
)
@pdf_option
@form_option
@workers_option
def command(
    paths: tuple[Path, ...],
    out: Path,
    corrections: Path | None,
    pdf: bool,
    flowing: bool | None,
    workers: str | None,
) -> None:
    """Split volumes of the U.S. Reports into citable cases.

    Each VOLUME.pdf is a bound volume, a preliminary print, pages cut from one, the file of one case or a
    slip opinion; or a folder of them.
    """
    files = [file for path in paths for file in _pdfs(path)]
    if not files and not corrections and flowing is None:
        raise click.UsageError("Name a PDF of the U.S. Reports, or give --corrections.")
    config = load_config(overrides={"HARVESTER_WORKERS": workers})
    with config.open_local_pool() as pool:
        is_complete = _fill(out, files, corrections, pdf, flowing, pool, config.limits)
    sys.exit(Exit.OK if is_complete else Exit.NEEDS_ATTENTION)


def _fill(
    out: Path,
    files: list[Path],
    corrections: Path | None,
    pdf: bool,
    flowing: bool | None,
    pool: "Pool",
    limits: "Limits",
) -> bool:
    """Returns whether every file could be split, and written in the form that was asked for."""
    from extractors.usreports.pages.loading import read_ahead

    readings = read_ahead([file.absolute() for file in files], pool, limits)
    # These load while the workers read.
    from harvester.derived.cases.corrections import describe
    from harvester.derived.cases.folder.writing import next_step, open_folder

    # A volume is many small objects with no cycles, which the collector would go over again and again.
    gc.set_threshold(1_000_000)
    sources: list[tuple[str, Path]] = []
    with open_folder(out) as folder:
        with progress(len(files), prints_data=False) as advance:
            for file, reading in zip(files, readings, strict=True):
                if md5 := _add(folder, file, reading):
                    sources.append((md5, file.absolute()))
                advance()
        if files and not sources:
            return False
        made = folder.holdings.correct(corrections) if corrections else None
        if flowing is not None:
            folder.set_form(flowing=flowing)
        folder.write(pool, dict(sources) if pdf else {})
    for line in describe(made) if made is not None else ():
        report(line)
    report(next_step(out))
    if folder.left_as_printed:
        report(
            f"{counted(folder.left_as_printed, 'document')} could not flow, and kept the printed lines: "
            "an older Harvester read them. Split their PDFs into this folder again."
        )
    return len(sources) == len(files) and not folder.left_as_printed


def _pdfs(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.rglob("*.[Pp][Dd][Ff]") if not is_system_file(file.name))


def _add(folder: "CaseFolder", file: Path, reading: "Reading") -> str | None:
    """Returns the file's MD5, or None if it cannot be split."""
    from extractors.errors import ExtractionError
    from extractors.usreports.volume import split_leaves
    from harvester.derived.cases.edition import Print
    from harvester.derived.cases.folder.indexes import tally

    try:
        found = split_leaves(reading.leaves(), reading.known())
        md5 = reading.md5()
    except ExtractionError as error:
        report(f"{file} cannot be split. {error}")
        return None
    folder.holdings.add(Print.of(found, file.resolve().as_uri(), md5), found.leaves)
    in_use = any(each.md5 == md5 for each in folder.holdings.edition(found.number).prints)
    outcome = tally(found.cases) if in_use else "not used, as the folder has a better print of these pages"
    place = (
        f"slip opinion of the {found.number} Term" if found.edition == "slip" else f"volume {found.number}"
    )
    report(f"{file}: {place}: {outcome}.")
    return md5
