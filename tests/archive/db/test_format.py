"""Format versions. A later Harvester is played by a copy of this one, with one more migration."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from harvester.archive import Archive
from harvester.archive.db.migrations import FORMAT_VERSION
from harvester.archive.db.subjects import all_tables
from tests.crawling.harness import Harvest
from tests.faults.state import holdings
from tests.services.postgres import sql
from tests.support import ROOT

NEXT_MIGRATION = f"""
import sqlalchemy as sa
from alembic import op

revision, down_revision = "{FORMAT_VERSION + 1}", "{FORMAT_VERSION}"

def upgrade():
    # On SQLite this copies the table and drops the old one, to which many rows refer.
    with op.batch_alter_table("documents", recreate="always") as table:
        table.add_column(sa.Column("shelf_mark", sa.Text))
"""
BACKUP = f"catalog.format-{FORMAT_VERSION}.sqlite"


def differences_from_schema(archive):
    def is_plain(name, kind, _):
        return kind != "table" or not name.startswith(("search", "arrival"))

    with archive.catalog.read() as db:
        context = MigrationContext.configure(db, opts={"include_name": is_plain})
        return compare_metadata(context, all_tables())


def dump(catalog):
    with closing(sqlite3.connect(catalog)) as db:
        return list(db.iterdump())


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    harvest = Harvest(tmp_path_factory.mktemp("crawled"))
    (harvest.folder / "notice.txt").write_text("The harbour is closed.")
    harvest.crawl("files", path="notice.txt")
    return harvest.archive


@pytest.fixture
def catalog(crawled, harvest):
    return shutil.copytree(crawled, harvest.archive) / "catalog.sqlite"


@pytest.fixture
def later(harvest):
    """Runs a command of the later version."""
    package = shutil.copytree(ROOT / "harvester", harvest.folder / "later/harvester")
    with (package / "archive/db/migrations/__init__.py").open("a") as module:
        module.write("FORMAT_VERSION += 1\n")

    def run(*arguments, migration=NEXT_MIGRATION, status=0):
        (package / "archive/db/migrations/versions/next.py").write_text(migration)
        return harvest.run(*arguments, env={"PYTHONPATH": f"{package.parent}:{ROOT}"}, status=status)

    return run


def test_the_migrations_give_the_tables_that_the_code_expects(tmp_path, either_database):
    with Archive(tmp_path, create=True) as archive:
        assert differences_from_schema(archive) == []


def test_an_older_archive_is_migrated_after_a_backup_and_a_newer_one_refused(harvest, catalog, later):
    before, held = dump(catalog), holdings(shutil.copytree(harvest.archive, harvest.folder / "copy"))

    done = later("search", "harbour")

    assert "notice.txt" in done.stdout
    assert f"backup format-{FORMAT_VERSION}" in done.stderr
    assert dump(harvest.archive / BACKUP) == before
    later("audit")
    migrated = dump(catalog)
    assert any("shelf_mark" in line for line in migrated)
    for command in (["status"], ["crawl", "worker"]):
        assert "Install a newer Harvester" in harvest.run(*command, status=1).stderr
    assert dump(catalog) == migrated

    (harvest.archive / BACKUP).replace(catalog)
    assert holdings(harvest.archive) == held


def test_on_postgresql_too_a_migration_is_backed_up_and_all_or_nothing(catalog, database, harvest, later):
    harvest.run("move")
    migration = NEXT_MIGRATION.replace(', recreate="always"', "")
    later("status", migration=f"{migration}    import os; os.kill(os.getpid(), 9)", status=-9)
    harvest.run("status")

    assert "notice.txt" in later("search", "harbour", migration=migration).stdout
    assert sql(database, "SELECT shelf_mark FROM documents") == [(None,)]
    assert sql(database, f"SELECT text FROM public_format_{FORMAT_VERSION}.pages") == [
        ("The harbour is closed.",)
    ]
    assert "Install a newer Harvester" in harvest.run("status", status=1).stderr


@pytest.mark.parametrize(
    ("fault", "status"),
    [("import os; os.kill(os.getpid(), 9)", -9), ("op.execute('DELETE FROM documents')", 1)],
)
def test_a_migration_that_dies_or_loses_rows_changes_nothing(catalog, later, fault, status):
    before = dump(catalog)
    done = later("status", migration=f"{NEXT_MIGRATION}    {fault}", status=status)
    assert "Traceback" not in done.stderr
    assert dump(catalog) == before


def test_without_a_backup_there_is_no_migration(harvest, catalog, later):
    before = dump(catalog)
    (harvest.archive / f".{BACKUP}.part").mkdir()
    assert "Traceback" not in later("status", status=1).stderr
    assert dump(catalog) == before
    assert not (harvest.archive / BACKUP).exists()
