"""A person's decision outranks what a run has on its list, and what a job read when it was claimed."""

import shutil

import pytest

from harvester.archive import Archive
from harvester.archive.ledger import entries, runs
from harvester.archive.recording import Recording
from harvester.archive.review import ocr_requests, queue, undoing
from harvester.demo.pdf import build_pdf
from harvester.items import Failed, Job, Unchanged
from tests.crawling.harness import Harvest, shelve
from tests.sites.server import Reply, Site

FAILED, REPORT = "shelf/failed.txt", "shelf/report.pdf"


def matter(db, record_id):
    (found,) = queue.matters(db, queue.Selection(ids=(record_id,)))
    return found


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    """A failed address, and a good report whose new version is quarantined."""
    harvest = Harvest(tmp_path_factory.mktemp("crawled"))
    report = [Reply(build_pdf(["One.", "Two."]), "application/pdf"), Reply("<html><body>Two</body></html>")]
    with Site() as site:
        shelve(site, {"/failed.txt": Reply(status=500), "/report.pdf": report})
        harvest.crawl("shelf", base_url=site.url, status=3)
        harvest.crawl("shelf", base_url=site.url, refresh=1, status=3)
    return harvest.archive


class Worker:
    """A run that takes one step at a time."""

    def __init__(self, db):
        self.db = db
        self.pk = runs.begin(db, "worker", "worker ", {}, None, "")

    def adopt(self):
        entries.adopt(self.db, self.pk, entries.Backlog())

    def claim(self, record_id):
        lanes = entries.open_lanes(self.db, self.pk, None)
        claimed = entries.claim(self.db, self.pk, lanes, lambda lane: 10, 10)
        return next((entry for entry in claimed if entry.id == record_id), None)

    def finish(self, entry, verdict):
        return Recording(Job(entry, None, verdict=verdict), max_attempts=9).commit(self.db, self.pk)


@pytest.fixture
def db(crawled, harvest):
    with Archive(shutil.copytree(crawled, harvest.archive)) as archive, archive.catalog.write() as db:
        yield db


@pytest.fixture
def worker(db):
    return Worker(db)


def test_an_address_that_is_rejected_while_it_downloads_stays_out(harvest, site, either_database):
    def reject_and_answer(visit):
        with Archive(harvest.archive) as archive, archive.catalog.write() as db:
            queue.reject(db, matter(db, FAILED))
        return Reply("A private harbour.", "text/plain")

    shelve(site, {"/failed.txt": [Reply(status=500), reject_and_answer]})
    harvest.crawl("shelf", base_url=site.url, status=3)

    assert harvest.crawl("shelf", base_url=site.url).counts == {"listed": 1, "skipped": 1}
    assert harvest.statuses() == {FAILED: "skipped"}
    assert harvest.search("harbour") == []
    harvest.run("audit")


def test_an_address_that_is_rejected_while_it_waits_is_not_claimed(db, worker):
    worker.adopt()
    queue.reject(db, matter(db, FAILED))
    assert worker.claim(FAILED) is None


def test_a_job_is_done_again_with_what_was_decided_under_it(db, worker):
    ocr_requests.add(db, REPORT, [1])
    worker.adopt()
    entry = worker.claim(REPORT)
    ocr_requests.add(db, REPORT, [2])

    assert worker.finish(entry, Failed("It cannot be read.")) == "pending"

    again = worker.claim(REPORT)
    assert list(again.rulings.ocr.values()) == [{1: True, 2: True}]
    assert worker.finish(again, Failed("It cannot be read.")) == "failed"
    assert worker.claim(REPORT) is None


def test_a_release_that_is_undone_under_its_job_is_as_if_never_made(db, worker):
    before = matter(db, REPORT)
    decision = queue.release(db, before)
    worker.adopt()
    entry = worker.claim(REPORT)
    undoing.undo(db, decision)

    assert worker.finish(entry, Unchanged()) == "pending"
    assert matter(db, REPORT) == before
    assert worker.claim(REPORT) is None


def test_a_request_for_ocr_does_not_cancel_a_release(db, worker):
    queue.release(db, matter(db, REPORT))
    ocr_requests.add(db, REPORT, [1])
    worker.adopt()
    assert worker.claim(REPORT).reread_pk == 2


def test_a_refresh_does_not_cancel_a_request_for_ocr(db, worker):
    ocr_requests.add(db, REPORT, [1])
    db.exec_driver_sql(
        "INSERT INTO tasks SELECT pk, ?, host, 'refresh', NULL, 1 FROM ledger WHERE need = 'reread'",
        (worker.pk,),
    )
    assert worker.finish(worker.claim(REPORT), Unchanged()) == "unchanged"

    following = Worker(db)
    following.adopt()
    assert following.claim(REPORT).action == "reread"
