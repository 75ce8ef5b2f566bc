import shutil
import threading

import pytest

from harvester.archive import Archive
from harvester.archive.audit.checking import audit
from harvester.archive.moving.move import move
from harvester.archive.records import retrieval
from harvester.config import load_config
from harvester.demo.pdf import build_pdf
from tests.archive.damaging import flip_a_bit, original, sha256_of, tamper
from tests.crawling.harness import Harvest, shelve, wait_until
from tests.sites.server import Reply, redirect
from tests.support import json_lines, zipped

pytestmark = pytest.mark.usefixtures("either_database")
# A database server guards its own files and keys.
only_sqlite = pytest.mark.parametrize("either_database", ["sqlite"], indirect=True)

REPORT = build_pdf(["The harbour dues were raised.", "The lighthouse was painted."])
INNER = zipped({"deep.txt": "Tides of March"})
BOX = zipped({"letter.txt": "Dear harbour master", "inner.zip": INNER})


def findings(folder):
    with Archive(folder) as archive:
        return audit(archive).findings


def zip_reply(body):
    return Reply(body, "application/zip", validators=True)


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    harvest = Harvest(tmp_path_factory.mktemp("crawled"))
    papers = harvest.folder / "papers"
    papers.mkdir()
    (papers / "report.pdf").write_bytes(REPORT)
    (papers / "box.zip").write_bytes(BOX)
    harvest.crawl("files", path=papers)
    return harvest.archive


@pytest.fixture
def copy(crawled, harvest, either_database):
    shutil.copytree(crawled, harvest.archive)
    if either_database:
        move(load_config(overrides={"HARVESTER_ARCHIVE": harvest.archive}), print)
    return harvest.archive


def test_each_damaged_missing_and_orphaned_file_is_named_and_logged(harvest, copy):
    assert "5 files" in harvest.run("audit").stderr
    flip_a_bit(original(copy, REPORT))
    original(copy, "Tides of March").unlink()
    orphan = original(copy, "Nobody's")
    orphan.parent.mkdir(exist_ok=True)
    orphan.write_text("Nobody's")
    (copy / "originals" / "notes.txt").write_text("stray")

    found = json_lines(harvest.run("audit", "--json", status=3).stdout)

    assert {
        (each["kind"], each["file"], *(i.rpartition("papers/")[2] for i in each["ids"])) for each in found
    } == {
        ("damaged", sha256_of(REPORT), "report.pdf"),
        ("missing", sha256_of("Tides of March"), "box.zip!/inner.zip!/deep.txt"),
        ("orphaned", orphan.name),
        ("orphaned", "notes.txt"),
    }
    assert orphan.exists()
    last, first = json_lines(harvest.run("audit", "--log", "--json").stdout)
    assert (last["findings"], last["counts"]) == (found, {"damaged": 1, "missing": 1, "orphaned": 2})
    assert (first["findings"], first["files"]) == ([], 5)


def test_the_next_crawl_repairs_all_that_can_be_had(harvest, site):
    old_box, new_box = (zipped({"note.txt": text}) for text in ("First note", "Second note"))
    twin = Reply("Said twice", "text/plain")
    documents = {
        "/report.pdf": Reply(REPORT, "application/pdf", validators=True),
        "/box.zip": zip_reply(BOX),
        "/revised.zip": [zip_reply(old_box), zip_reply(new_box)],
        "/moved.txt": [redirect("/first.txt"), redirect("/second.txt")],
        "/replaced.txt": [Reply(text, "text/plain") for text in ("Gone for good", "In its place")],
        "/wrong.pdf": Reply("<html><body>Not found</body></html>", "application/pdf"),
        "/one.txt": twin,
        "/two.txt": twin,
        "/sound.txt": "Never touched",
    }
    shelve(site, documents)
    site["/first.txt"], site["/second.txt"] = (
        Reply("Old place", "text/plain"),
        Reply("New place", "text/plain"),
    )
    harvest.crawl("shelf", base_url=site.url, status=3, HARVESTER_MAX_ATTEMPTS=1)
    harvest.crawl("shelf", base_url=site.url, refresh=1)
    before = harvest.records()
    quarantined = documents["/wrong.pdf"].body
    for body in (REPORT, BOX, "First note", "Old place", "Gone for good", quarantined):
        flip_a_bit(original(harvest.archive, body))
    for body in (INNER, "Tides of March", "Second note", "Said twice"):
        original(harvest.archive, body).unlink()
    found = findings(harvest.archive)
    assert len(found) == 10
    assert [each.file for each in found if "backup" in each.advice] == [sha256_of("Gone for good")]
    site.visits.clear()

    harvest.crawl("shelf", base_url=site.url, status=3)

    assert [each.file for each in findings(harvest.archive)] == [sha256_of("Gone for good")]
    after = harvest.records()
    assert after.pop("shelf/wrong.pdf").status == before.pop("shelf/wrong.pdf").status == "quarantined"
    assert after == before
    assert not {"/revised.zip", "/sound.txt", "/replaced.txt"} & {visit.path for visit in site.visits}


def test_a_repair_outlasts_a_failure_and_a_changed_source_gives_a_new_version(harvest, site):
    shelve(site, {"/a.txt": "Alpha", "/b.txt": "Beta"})
    harvest.crawl("shelf", base_url=site.url)
    flip_a_bit(original(harvest.archive, "Alpha"))
    flip_a_bit(original(harvest.archive, "Beta"))
    findings(harvest.archive)
    site["/a.txt"] = [Reply(status=500), Reply("Alpha", "text/plain")]
    site["/b.txt"] = Reply("Gamma", "text/plain")

    assert harvest.crawl("worker", status=3).counts == {"listed": 2, "failed": 1, "changed": 1}
    assert harvest.records()["shelf/a.txt"].text == "Alpha"
    assert harvest.crawl("worker").counts == {"listed": 1, "unchanged": 1}

    (lost,) = findings(harvest.archive)
    assert (lost.file, lost.ids) == (sha256_of("Beta"), ["shelf/b.txt"])
    with Archive(harvest.archive) as archive, archive.catalog.read() as db:
        assert [version.number for version in retrieval.history(db, "shelf/b.txt")] == [1, 2]
    assert harvest.run("review", "list", "--json").stdout == ""


def test_damaged_bytes_never_replace_good_text_and_stay_queued_for_repair(harvest, copy):
    before = harvest.records()
    file = original(copy, REPORT)
    file.chmod(0o644)
    file.write_bytes(build_pdf(["Forged"]))
    findings(copy)

    assert "Its original is damaged" in harvest.crawl("reprocess", status=3).stderr
    assert harvest.records() == before
    harvest.crawl("worker")
    assert findings(copy) == []


def test_altered_text_is_read_again_and_the_index_is_rebuilt(harvest, copy):
    before = harvest.records()
    tamper(copy, "UPDATE pages SET text = 'The harbour dues were waived.' WHERE text LIKE '%raised%'")
    tamper(copy, "DELETE FROM pages WHERE text LIKE 'Tides%'")

    found = findings(copy)

    named = [(each.kind, *(i.rpartition("/")[2] for i in each.ids)) for each in found]
    assert sorted(named) == [("index",), ("text", "deep.txt"), ("text", "report.pdf")]
    harvest.crawl("worker")
    assert harvest.records() == before
    assert (len(harvest.search("raised")), harvest.search("waived"), findings(copy)) == (1, [], [])


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("UPDATE documents SET md5 = 'x' WHERE name = 'report.pdf'", "does not agree with its version"),
        ("UPDATE documents SET size = 1 WHERE name = 'deep.txt'", "no member"),
        ("UPDATE documents SET sha256 = NULL WHERE name = 'report.pdf'", "names no original"),
        ("DELETE FROM ledger WHERE name = 'report.pdf'", "no entry in the ledger"),
        ("UPDATE ledger SET held_pk = 99 WHERE name = 'report.pdf'", "version that is gone"),
    ],
)
def test_rows_that_contradict_each_other_are_found(copy, script, said):
    tamper(copy, script)
    found = findings(copy)
    assert found
    assert all(each.kind == "catalog" and said in each.advice for each in found)


@only_sqlite
def test_rows_that_belong_to_nothing_are_found(copy):
    tamper(copy, "DELETE FROM documents WHERE name = 'report.pdf'")
    assert {(each.kind, "rows that are gone" in each.advice) for each in findings(copy)} == {
        ("catalog", True)
    }


@only_sqlite
def test_a_damaged_catalog_is_reported_and_not_written_to(harvest, copy):
    file = copy / "catalog.sqlite"
    data = file.read_bytes()
    at = data.index(b"The lighthouse was painted") // 4096 * 4096
    file.write_bytes(damaged := data[:at] + bytes(4096) + data[at + 4096 :])

    assert "Restore the catalog from a backup" in harvest.run("audit", status=3).stdout
    assert file.read_bytes() == damaged


def test_a_file_that_a_running_crawl_may_yet_record_is_no_orphan(harvest, site):
    go_on = threading.Event()
    shelve(site, {"/slow.txt": lambda _: go_on.wait(90) and Reply("At last", "text/plain")})
    with harvest.start("shelf", base_url=site.url) as crawl:
        wait_until(lambda: site.visits_to("slow.txt"))
        # As between the storing of a file and the commit of its row.
        file = original(harvest.archive, "At last")
        file.parent.mkdir(parents=True)
        file.write_text("At last")
        with Archive(harvest.archive) as archive:
            result = audit(archive)
        go_on.set()
        assert crawl.wait() == 0
    assert (result.findings, result.unsettled) == ([], 1)
    assert findings(harvest.archive) == []
