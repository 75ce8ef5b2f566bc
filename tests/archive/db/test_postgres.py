"""What is peculiar to PostgreSQL. Tests with the fixture `either_database` cover the rest."""

import random
import string
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harvester.archive import Archive
from harvester.archive.db import schema
from harvester.archive.db.migrations import FORMAT_VERSION
from harvester.archive.ledger import runs
from harvester.clock import timestamp
from harvester.errors import HarvesterError
from harvester.monitoring import problems_of_runs
from tests.crawling.harness import shelve, wait_until
from tests.services.postgres import sql
from tests.sites.server import Reply
from tests.support import zipped


def test_many_can_begin_one_archive_at_once(database, tmp_path):
    with ThreadPoolExecutor(4) as threads:
        for archive in threads.map(lambda _: Archive(tmp_path, create=True), range(4)):
            archive.close()
    assert sql(database, "SELECT * FROM alembic_version") == [(str(FORMAT_VERSION),)]
    assert list(tmp_path.iterdir()) == []


def test_an_empty_database_is_no_archive_and_stays_empty(database, tmp_path):
    with pytest.raises(HarvesterError, match="no archive in the database"):
        Archive(tmp_path)
    assert sql(database, "SELECT * FROM pg_tables WHERE schemaname = 'public'") == []


@pytest.mark.parametrize(
    ("address", "said"),
    [
        ("{url}&password=hush", 'database "absent" does not exist'),
        ("mysql://me:hush@127.0.0.1/absent", "must have the form"),
        ("postgresql://me:hush@hush@127.0.0.1/absent", "must have the form"),
        ("password=hush", "must have the form"),
    ],
)
def test_a_wrong_address_is_explained_without_its_password(postgres, tmp_path, monkeypatch, address, said):
    monkeypatch.setenv("HARVESTER_DATABASE_URL", address.format(url=postgres.url("absent")))
    with pytest.raises(HarvesterError, match=said) as raised:
        Archive(tmp_path, create=True)
    assert "hush" not in str(raised.value)


def test_a_database_that_cannot_hold_all_text_is_refused(postgres, tmp_path, monkeypatch):
    url = postgres.new_database("ENCODING LATIN1 TEMPLATE template0")
    monkeypatch.setenv("HARVESTER_DATABASE_URL", url)
    with pytest.raises(HarvesterError, match="needs a UTF8 database"):
        Archive(tmp_path, create=True)


def test_a_name_too_long_for_an_index_costs_one_document(database, harvest, site):
    name = "".join(random.Random(1).choices(string.ascii_letters, k=4000))
    box = "Deep down"
    for start in range(0, 2800, 400):
        box = zipped({name[start : start + 400]: box})
    shelve(
        site, {"/box.zip": Reply(box, "application/zip"), f"/{name}.txt": "Far away", "/plain.txt": "Near by"}
    )
    assert harvest.crawl("shelf", base_url=site.url, status=3).counts == {"listed": 3, "new": 2, "failed": 1}
    assert [len(harvest.search(word)) for word in ("far", "near")] == [1, 1]
    assert "index row size" in harvest.records()["shelf/box.zip"].reason


def test_a_run_that_loses_its_lock_records_nothing_more(database, harvest, site):
    cut_off = threading.Event()
    shelve(site, {"/slow.txt": lambda _: cut_off.wait(90) and Reply("At last", "text/plain")})
    with harvest.start("shelf", base_url=site.url) as crawl:
        wait_until(lambda: site.visits_to("slow.txt"))
        here = "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
        holder = (
            f"FROM pg_locks WHERE locktype = 'advisory' AND objid = 1 AND mode = 'ExclusiveLock' AND {here}"
        )
        assert sql(database, f"SELECT pg_terminate_backend(pid, 60000) {holder}") == [(True,)]
        cut_off.set()
        assert "others may take over its work" in crawl.communicate()[1]
    assert harvest.statuses() == {"shelf/slow.txt": "pending"}
    assert harvest.crawl("worker").counts == {"listed": 1, "new": 1}


def test_a_worker_that_dies_is_not_hidden_by_one_that_began_after_it(database, tmp_path):
    with Archive(tmp_path, create=True) as archive, archive.catalog.write() as db:

        def worker(job, began, seen):
            run_pk = runs.begin(db, "worker", "worker", {}, job, "1")
            times = {"started_at": timestamp(time.time() - began), "seen_at": timestamp(time.time() - seen)}
            db.execute(schema.runs.update().where(schema.runs.c.pk == run_pk).values(times))
            return run_pk

        worker("dead", began=900, seen=300)
        with archive.catalog.hold_run_lock(worker("beside", began=600, seen=0)):
            (problem,) = problems_of_runs(db, (), max_age=None)
            assert "(job dead) died" in problem
            with archive.catalog.hold_run_lock(worker("successor", began=100, seen=0)):
                assert problems_of_runs(db, (), max_age=None) == []
