"""`harvester remove`: withdrawing, undoing that, and erasing."""

import hashlib
import shutil
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import text

from harvester.archive import Archive
from harvester.archive.audit.checking import audit
from harvester.archive.records.filters import Filters
from harvester.archive.removal import erasing, withdrawing
from harvester.archive.review import queue, undoing
from harvester.demo.pdf import build_pdf
from harvester.demo.volume import sample_volume, typeset, volume_pages
from harvester.derived.cases.store import correcting, lookup
from harvester.errors import UsageError
from tests.crawling.harness import Harvest, shelve, wait_until
from tests.sites.scotus import serve_volumes
from tests.sites.server import Reply, Site
from tests.support import json_lines, zipped

BOX, PUBLIC, TWIN = "shelf/box.zip", "shelf/public.txt", "shelf/twin.txt"
SHARED = "A leaflet that two records have."
# Each starts with a letter of its own, as the index leaves out what a word shares with the one before.
SECRETS = ("qzolddraft", "xzdiagnosi", "jzmembernam", "kztitl", "vzdoubt")
OLD = zipped({"note.txt": "The qzolddraft of it."})
NEW = zipped(
    {
        "jzmembernam.pdf": build_pdf(["The xzdiagnosi is grave."], title="kztitl"),
        "leaflet.txt": SHARED,
        "vzdoubt.pdf": "<html><body>vzdoubt</body></html>",
    }
)


def fill(harvest, site):
    boxes = [Reply(each, "application/zip") for each in (OLD, NEW)]
    shelve(site, {"/box.zip": boxes, "/public.txt": "A public harbour.", "/twin.txt": SHARED})
    harvest.crawl("shelf", base_url=site.url, tag="kept")
    harvest.crawl("shelf", base_url=site.url, refresh=1, status=3)


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    harvest = Harvest(tmp_path_factory.mktemp("filled"))
    with Site() as site:
        fill(harvest, site)
        yield harvest.archive, site


@pytest.fixture
def shelf(filled, harvest):
    shutil.copytree(filled[0], harvest.archive)
    return filled[1]


def traces(folder, words=SECRETS):
    files = (each for each in folder.rglob("*") if each.is_file())
    return {
        (file.name, word) for file in files for word in words if word.encode() in file.read_bytes().lower()
    }


def erase(archive, *ids):
    with archive.catalog.read() as db:
        targets = withdrawing.targets(db, ids, Filters())
    return erasing.erase(archive, targets)


def test_a_withdrawn_document_stays_out_until_that_is_undone(harvest, shelf):
    before = harvest.records()
    assert "review undo 1" in harvest.run("remove", BOX, stdin="y\n").stdout

    assert harvest.crawl("shelf", base_url=shelf.url, refresh=1).counts["skipped"] == 1
    assert harvest.crawl("reprocess").counts["listed"] == 2
    assert [each["id"] for each in json_lines(harvest.run("export", "jsonl").stdout)] == [PUBLIC, TWIN]
    assert harvest.search("xzdiagnosi") == []
    assert list(harvest.records(status="withdrawn", tag="kept")) == [BOX]
    with Archive(harvest.archive) as archive:
        assert audit(archive).findings == []
        with archive.catalog.write() as db:
            assert list(queue.matters(db, queue.Selection())) == []
            undoing.undo(db, 1)
        assert audit(archive).findings == []

    assert {name: each for name, each in harvest.records().items() if name.startswith(BOX)} == {
        name: each for name, each in before.items() if name.startswith(BOX)
    }
    assert len(harvest.search("xzdiagnosi", tag="kept")) == 1


def test_nothing_goes_without_a_choice_and_a_yes(harvest, shelf):
    assert "Say which" in harvest.run("remove", "--yes", status=2).stderr
    assert "--yes" in harvest.run("remove", "--tag", "kept", stdin="", status=1).stderr
    assert f"Remove {BOX}." in harvest.run("remove", f"{BOX}!/leaflet.txt", "--yes", status=2).stderr
    assert not harvest.records(status="withdrawn")


def test_no_repair_is_queued_for_a_withdrawn_document(harvest, shelf):
    with Archive(harvest.archive) as archive:
        with archive.catalog.write() as db:
            withdrawing.withdraw(db, *withdrawing.targets(db, [BOX], Filters()))
        for lost in (OLD, NEW, b"The qzolddraft of it."):
            archive.store.delete(hashlib.sha256(lost).hexdigest())
        assert len(audit(archive).findings) == 3
        with archive.catalog.read() as db:
            assert db.scalar(text("SELECT count(need) FROM ledger")) == 0


def test_erasing_leaves_no_trace_in_any_file(harvest, shelf):
    backup = harvest.archive / "catalog.format-1.sqlite"
    # It stays open, as the console's would, so that the log is not removed.
    with Archive(harvest.archive) as archive:
        archive.store.delete(harvest.records()[f"{BOX}!/jzmembernam.pdf"].sha256)
        assert audit(archive).findings
        with archive.catalog.write() as db:
            queue.reject(db, *queue.matters(db, queue.Selection()))
            entry = db.scalar(text("SELECT pk FROM ledger WHERE url LIKE '%box.zip'"))
        (harvest.archive / "incoming").mkdir(exist_ok=True)
        (harvest.archive / "incoming" / f"{entry}.download").write_text("xzdiagnosi")
        archive.catalog.back_up("format-1")
        assert {word for _, word in traces(harvest.archive)} == set(SECRETS)

        said = harvest.run("remove", BOX, "--erase", "--yes").stdout

        assert str(backup) in said
        assert TWIN in said
        backup.unlink()
        assert traces(harvest.archive) == set()
        assert not archive.store.has(hashlib.sha256(NEW).hexdigest())
        assert audit(archive).findings == []
        with archive.catalog.write() as db, pytest.raises(UsageError, match="cannot be undone"):
            undoing.undo(db, 2)

    assert harvest.crawl("shelf", base_url=shelf.url, refresh=1).counts["skipped"] == 1
    assert traces(harvest.archive) == set()
    assert harvest.records()[TWIN].text == SHARED


def test_a_reader_of_the_old_pages_is_reported_and_erasing_again_finishes(harvest, shelf):
    with Archive(harvest.archive) as archive:
        with archive.catalog.read() as db:
            db.exec_driver_sql("PRAGMA busy_timeout = 0")
        with closing(sqlite3.connect(harvest.archive / "catalog.sqlite", isolation_level=None)) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT * FROM pages").fetchall()
            assert erase(archive, BOX).is_unfinished
        assert not erase(archive, BOX).is_unfinished
        assert traces(harvest.archive) == set()


def test_what_a_crawl_is_downloading_is_erased_too(harvest, site):
    arrived = []

    def answer_late(visit):
        arrived.append(visit)
        wait_until(lambda: harvest.records(status="withdrawn"))
        return Reply("The xzdiagnosi is grave.", "text/plain")

    shelve(site, {"/public.txt": answer_late})
    with harvest.start("shelf", base_url=site.url) as crawl:
        wait_until(lambda: arrived)
        with Archive(harvest.archive) as archive:
            erase(archive, PUBLIC)
            assert crawl.wait() == 0
            assert audit(archive).findings == []
    assert traces(harvest.archive) == set()


def test_erasing_on_postgresql_and_a_bucket_that_keeps_versions(database, bucket, harvest, site):
    bucket.Versioning().enable()
    fill(harvest, site)
    with Archive(harvest.archive) as archive:
        with archive.catalog.write() as db:
            undoing.undo(db, withdrawing.withdraw(db, *withdrawing.targets(db, [BOX], Filters())))
        assert len(archive.search("xzdiagnosi")) == 1
        archive.catalog.back_up("format-1")

        said = harvest.run("remove", BOX, "--erase", "--yes").stdout

        assert "the schema public_format_1" in said
        assert "write-ahead log" in said
        assert len({each.object_key for each in bucket.object_versions.all()}) == 2
        assert audit(archive).findings == []
        with archive.catalog.write() as db:
            db.execute(text("DROP SCHEMA public_format_1 CASCADE"))
        with archive.catalog.read() as db:
            db.execute(text("CHECKPOINT"))
            folder = "'base/' || (SELECT oid FROM pg_database WHERE datname = current_database())"
            files = f"SELECT pg_read_binary_file({folder} || '/' || name) FROM pg_ls_dir({folder}) name"
            stored = b"".join(db.scalars(text(files))).lower()
    assert b"public harbour" in stored
    assert [word for word in SECRETS if word.encode() in stored] == []


def test_nothing_of_a_withdrawn_document_awaits_review(harvest, site):
    pages = volume_pages()
    del pages[2]
    serve_volumes(site, {900: typeset(pages.values()), 901: build_pdf(["No case."]), 902: Reply(status=403)})
    harvest.crawl("scotus", base_url=site.url, status=3)
    waiting = json_lines(harvest.run("review", "list", "--json").stdout)
    assert {each["status"] for each in waiting} == {"flagged", "unsplit", "failed"}
    harvest.run("remove", "--source", "scotus", "--yes")
    assert harvest.run("review", "list", "--json").stdout == ""


def test_a_volumes_cases_go_and_return_with_it(harvest, site):
    serve_volumes(site, {900: sample_volume()})
    harvest.crawl("scotus", base_url=site.url)
    with Archive(harvest.archive) as archive:
        with archive.catalog.write() as db:
            correcting.correct(db, "900.US.1", {"caption": "ABEL v. XZDIAGNOSI"})
            made = withdrawing.withdraw(db, *withdrawing.targets(db, [], Filters(source=("scotus",))))
            assert lookup.get(db, "900.US.1") is None
            undoing.undo(db, made)
            assert lookup.get(db, "900.US.1").case.caption == "ABEL v. XZDIAGNOSI"
        erase(archive, "scotus/900bv")
        assert traces(harvest.archive, ("abel v", "xzdiagnosi")) == set()
        assert audit(archive).findings == []


@pytest.mark.parametrize(("repeats", "author"), [(5000, ""), (1, "Ann Quillon")])
def test_a_page_that_has_several_rows_in_the_index_leaves_it(either_database, harvest, repeats, author):
    (file := harvest.folder / "log.txt").write_text("The windmill turns. " * repeats)
    (harvest.folder / "about.csv").write_text(f"file,author\nlog.txt,{author}\n")
    harvest.crawl("files", path=file, metadata="about.csv")
    (hit,) = harvest.search("windmill")
    harvest.run("remove", hit.id, "--yes")
    assert harvest.search("windmill OR quillon") == []
