"""A catalog that is lost must never be replaced by an empty one."""

import os
import shutil
import sqlite3
import zipfile

import pytest

from harvester.archive import Archive
from harvester.errors import HarvesterError
from tests.archive.frozen import FOLDER


@pytest.fixture
def catalog(harvest):
    with zipfile.ZipFile(FOLDER / "format-1.zip") as frozen:
        frozen.extractall(harvest.folder)
    return harvest.archive / "catalog.sqlite"


def files_in(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file() and file.stat().st_size}


def without_tables(file):
    file.unlink()
    connection = sqlite3.connect(file)
    connection.execute("PRAGMA journal_mode = WAL")
    connection.close()


def of_a_new_archive(file):
    Archive(file.parent.parent / "new", create=True).close()
    shutil.copy(file.parent.parent / "new" / file.name, file)


LOSSES = {
    "missing": os.unlink,
    "no bytes": lambda file: os.truncate(file, 0),
    "one byte": lambda file: os.truncate(file, 1),
    "within the header": lambda file: os.truncate(file, 60),
    "half": lambda file: os.truncate(file, file.stat().st_size // 8192 * 4096),
    "within the last page": lambda file: os.truncate(file, file.stat().st_size - 100),
    "no tables": without_tables,
    "no rows": of_a_new_archive,
}


@pytest.mark.parametrize("create", [False, True])
@pytest.mark.parametrize("loss", LOSSES)
def test_it_is_refused_and_nothing_is_written(harvest, catalog, loss, create):
    LOSSES[loss](catalog)
    before = files_in(harvest.archive)
    with pytest.raises(HarvesterError, match="Restore the catalog from a backup"):
        Archive(harvest.archive, create=create)
    assert files_in(harvest.archive) == before
    assert catalog.exists() == (loss != "missing")


def test_an_audit_and_a_crawl_stop(harvest, catalog):
    catalog.unlink()
    assert "Restore the catalog" in harvest.run("audit", status=1).stderr
    assert "Restore the catalog" in harvest.crawl("files", path=harvest.folder, status=1).stderr
    assert not catalog.exists()


def test_the_log_of_an_emptied_catalog_is_kept(harvest, catalog):
    os.truncate(catalog, 0)
    log = catalog.with_name("catalog.sqlite-wal")
    log.write_bytes(b"The last changes")
    with pytest.raises(HarvesterError, match="is empty"):
        Archive(harvest.archive)
    assert log.read_bytes() == b"The last changes"


def test_an_empty_database_beside_originals_is_refused(harvest, catalog, database):
    catalog.unlink()
    for create in (False, True):
        with pytest.raises(HarvesterError, match="Restore the catalog from a backup"):
            Archive(harvest.archive, create=create)
