import gzip
import hashlib
import json
import subprocess
import zipfile
from contextlib import closing

import pytest

from harvester.archive import Archive
from harvester.archive.db.sqlite import SqliteCatalog
from tests.archive.db.test_format import differences_from_schema, dump
from tests.archive.frozen import ANSWERS, FOLDER, answers
from tests.services.postgres import sql
from tests.sites.server import Reply
from tests.support import harvester


def as_far_as(now, then):
    """Later versions may add fields."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_far_as(now[key], then[key]) for key in now.keys() & then.keys()}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_far_as, now, then))
    return now


def unranked(answered):
    """Format 2 ranks hits, and cuts their snippets, in another way."""

    def place(hit):
        return hit["id"], hit["page"], hit["label"], hit["snippet"][slice(*hit["highlights"][0])]

    return {
        question: sorted(map(place, answer)) if question.startswith("search") else answer
        for question, answer in answered.items()
    }


def thaw(harvest, name="format-1.zip"):
    with zipfile.ZipFile(FOLDER / name) as frozen:
        frozen.extractall(harvest.folder)
    return json.loads((harvest.folder / ANSWERS).read_text())


def assert_whole(harvest, then):
    with Archive(harvest.archive) as archive:
        assert differences_from_schema(archive) == [], "A change to the schema needs a migration."
    assert as_far_as(unranked(answers(harvest, then)), unranked(then)) == unranked(then)
    harvest.run("status")
    assert not harvest.run("audit", "--json").stdout
    statuses = harvest.statuses()
    harvest.crawl("reprocess", "-a", "status=stored")
    assert harvest.statuses() == statuses


@pytest.mark.parametrize("name", sorted(file.name for file in FOLDER.glob("format-*.zip")))
def test_an_archive_of_every_format_version_opens_whole(harvest, name):
    assert_whole(harvest, thaw(harvest, name))


def test_a_format_1_catalog_on_postgresql_is_migrated_there(harvest, postgres, database):
    then = thaw(harvest)
    (harvest.archive / "catalog.sqlite").unlink()
    restore = [postgres.tools / "psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", database]
    statements = gzip.decompress((FOLDER / "format-1.sql.gz").read_bytes())
    subprocess.run(restore, input=statements, check=True, stdout=subprocess.DEVNULL)

    assert_whole(harvest, then)

    assert sql(database, "SELECT version_num FROM public_format_1.alembic_version") == [("1",)]


def format_1_scope(base_url):
    return "shelf " + hashlib.sha256(json.dumps({"base_url": base_url}).encode()).hexdigest()[:16]


def test_the_same_command_takes_up_what_a_format_1_run_left_unfinished(harvest, site):
    thaw(harvest)
    # The frozen run was killed while it fetched slow.txt. Its site has moved, and lists it no more.
    with closing(SqliteCatalog(harvest.archive)) as catalog, catalog.write() as db:
        unfinished = db.exec_driver_sql("SELECT * FROM ledger WHERE url LIKE '%/slow.txt'").one()
        assert unfinished.claimed_by
        assert unfinished.scope == format_1_scope(unfinished.url.replace("slow.txt", "annex"))
        moved = (f"{site.url}/slow.txt", format_1_scope(f"{site.url}/annex"), unfinished.pk)
        db.exec_driver_sql("UPDATE ledger SET url = ?, scope = ? WHERE pk = ?", moved)
    site["/slow.txt"] = site["/other.txt"] = Reply("At last.", "text/plain")
    site["/annex/shelf"] = Reply('<a href="/other.txt">link</a>')

    done = harvest.crawl("shelf", base_url=f"{site.url}/annex")

    assert "Step 1 of" in done.stderr
    assert harvest.records()["shelf/slow.txt"].text == "At last."


def test_nothing_is_migrated_under_a_running_crawl(harvest):
    thaw(harvest)
    before = dump(harvest.archive / "catalog.sqlite")
    with closing(SqliteCatalog(harvest.archive)) as catalog:
        with catalog.read() as db:
            run_pk = db.exec_driver_sql("SELECT pk FROM runs WHERE state = 'running'").scalar_one()
        with catalog.hold_run_lock(run_pk):
            assert "still crawling" in harvest.run("status", status=1).stderr
    assert dump(harvest.archive / "catalog.sqlite") == before


def test_old_cases_flow_once_they_are_read_again(harvest):
    thaw(harvest)
    export = ("export", "cases", "--flowing", "--out", harvest.folder / "cases", "--archive", harvest.archive)

    assert "Missing: the italics" in harvester(*export, status=3).stderr
    harvest.crawl("reprocess", source="scotus")
    assert "Missing" not in harvester(*export).stderr
    assert 'class="flowing"' in (harvest.folder / "cases/US/900/900.US.1_1.html").read_text()
