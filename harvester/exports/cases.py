"""The archive's cases, as a folder of HTML with cases.csv."""

from pathlib import Path
from tempfile import TemporaryDirectory

from harvester.archive import Archive
from harvester.archive.records.filters import Filters
from harvester.derived.cases.folder.contents import volume_name
from harvester.derived.cases.folder.indexes import tally_of
from harvester.derived.cases.folder.writing import open_folder
from harvester.derived.cases.store import splits
from harvester.plural import counted


def write_cases(
    archive: Archive, filters: Filters, out: Path, *, with_pdfs: bool, flowing: bool | None = None
) -> tuple[list[str], list[str]]:
    """Returns a line about each volume that was written, and one about each thing that was left out."""
    with archive.catalog.read() as db:
        problems = [f"{name} was not split. {why}" for name, why in splits.problems(db, filters)]
        volumes = splits.volumes(db, filters)
        if not volumes:
            return [], problems
        originals: dict[str, Path] = {}
        with open_folder(out) as folder, TemporaryDirectory() as scratch:
            if flowing is not None:
                folder.set_form(flowing=flowing)
            for volume in volumes:
                edition, holders = splits.edition(db, volume), splits.holders(db, volume)
                assert edition is not None
                for each in edition.all_prints:
                    document_pk, sha256 = holders[each.md5]
                    folder.holdings.add(each, splits.leaves(db, document_pk))
                    if with_pdfs and archive.store.has(sha256):
                        originals[each.md5] = archive.store.local_file(sha256, Path(scratch))
                    elif with_pdfs:
                        problems.append(f"The original of {each.url} is missing. Run `harvester audit`.")
                folder.holdings.set_exported_corrections(volume, edition.corrections)
            with archive.config.open_local_pool() as pool:
                folder.write(pool, originals)
    if folder.left_as_printed:
        problems.append(
            f"{counted(folder.left_as_printed, 'document')} could not flow, and kept the printed lines. "
            "Run `harvester crawl reprocess -a source=scotus,usreports`, and export again."
        )
    tallies = [f"{volume_name(each)}: {tally_of(folder.holdings.edition(each))}." for each in volumes]
    return tallies, problems
