"""What is fetched when: resume, bounded attempts, versions."""

import signal
import threading

from sqlalchemy import func, select

from harvester.archive import Archive
from harvester.archive.db.schema import ledger
from tests.crawling.harness import shelve, wait_until
from tests.sites.server import Reply
from tests.support import json_lines


def fetched(site):
    return sorted(visit.path for visit in site.visits if visit.path not in ("/robots.txt", "/shelf"))


def test_a_second_run_fetches_only_what_failed_and_attempts_are_bounded(harvest, site):
    late = [Reply(status=500), Reply("It came in the end.", "text/plain")]
    shelve(site, {"/good.txt": "A good one.", "/late.txt": late, "/gone.txt": None})
    run = {"base_url": site.url, "HARVESTER_MAX_ATTEMPTS": 2}

    assert harvest.crawl("shelf", status=3, **run).counts == {"listed": 3, "new": 1, "failed": 2}
    assert "404" in harvest.records()["shelf/gone.txt"].reason
    site.visits.clear()
    second = harvest.crawl("shelf", status=3, **run)
    assert second.counts == {"listed": 3, "new": 1, "unchanged": 1, "failed": 1}
    assert fetched(site) == ["/gone.txt", "/late.txt"]

    site.visits.clear()
    assert harvest.crawl("shelf", **run).counts == {"listed": 3, "unchanged": 2, "failed": 1}
    assert fetched(site) == []

    site["/gone.txt"] = Reply("Back again.", "text/plain")
    harvest.run("review", "retry", "--reason", "404")
    assert harvest.crawl("worker").counts == {"listed": 1, "new": 1}
    assert set(harvest.statuses().values()) == {"stored"}


def test_changed_content_is_a_new_version_and_equal_bytes_are_stored_once(harvest, site, either_database):
    outcomes = []
    for text in ("Apples.", "Apples.", "Bananas.", "Apples."):
        shelve(site, {"/fruit.txt": Reply(text, "text/plain", validators=True)})
        counts = harvest.crawl("shelf", base_url=site.url, refresh=1).counts
        outcomes += counts.keys() - {"listed"}
    assert outcomes == ["new", "unchanged", "changed", "changed"]
    assert [visit.status for visit in site.visits_to("fruit")] == [200, 304, 200, 200]
    (shown,) = json_lines(harvest.run("show", "shelf/fruit.txt", "--json").stdout)
    assert (shown["version"], len(shown["versions"])) == (3, 3)
    assert sum(each.is_file() for each in (harvest.archive / "originals").rglob("*")) == 2
    assert (len(harvest.search("apples")), len(harvest.search("bananas"))) == (1, 0)


def test_a_failed_refresh_never_displaces_the_good_version(harvest, site):
    shelve(site, {"/a.txt": "The first.", "/b.txt": "The second."})
    harvest.crawl("shelf", base_url=site.url)
    shelve(site, {"/a.txt": Reply(status=500), "/b.txt": Reply("<html><body>Sign in</body></html>")})
    done = harvest.crawl("shelf", base_url=site.url, refresh=1, status=3)
    assert done.counts == {"listed": 2, "failed": 1, "quarantined": 1}
    assert [record.text for record in harvest.records().values()] == ["The first.", "The second."]


def test_after_a_kill_the_same_command_completes_the_set_though_the_listing_has_moved_on(harvest, site):
    names = [f"/{number}.txt" for number in range(12)]
    killed = threading.Event()

    def held_up(visit):
        killed.wait(90)
        return Reply(f"Text of {visit.path}", "text/plain")

    shelve(site, {name: f"Text of {name}" if name in names[:5] else held_up for name in names})
    with harvest.start("shelf", base_url=site.url):
        wait_until(lambda: site.visits_to("/6.txt") and len(harvest.records(status="stored")) == 5)
    killed.set()
    site.visits.clear()
    shelve(site, {names[0]: None})

    assert harvest.crawl("shelf", base_url=site.url).counts == {"listed": 8, "unchanged": 1, "new": 7}
    assert fetched(site) == sorted(names[5:])
    assert list(harvest.statuses().values()) == ["stored"] * 12
    assert not list(harvest.archive.glob("incoming/*"))


def test_an_interrupt_does_not_wait_for_a_slow_server(harvest, site):
    shelve(site, {"/slow.txt": [Reply(wait=280), Reply("At last.", "text/plain")]})
    with harvest.start("shelf", base_url=site.url, DOWNLOAD_TIMEOUT=280) as crawl:
        wait_until(lambda: site.visits_to("slow"))
        crawl.send_signal(signal.SIGINT)
        _, log = crawl.communicate(timeout=90)
    assert (crawl.returncode, harvest.statuses()) == (1, {"shelf/slow.txt": "pending"})
    assert "1 still pending" in log
    assert "Traceback" not in log


def test_limit_list_only_and_worker_share_one_ledger(harvest, site):
    shelve(site, {f"/{number}.txt": f"Number {number}." for number in range(5)})
    assert harvest.crawl("shelf", base_url=site.url, list_only=1).counts == {"listed": 5, "pending": 5}
    assert fetched(site) == []
    done = harvest.crawl("shelf", base_url=site.url, limit=2, tag="first,few")
    assert done.counts == {"listed": 5, "new": 2, "pending": 3}
    assert harvest.crawl("worker", source="shelf").counts == {"listed": 3, "new": 3}
    assert len(fetched(site)) == 5
    assert [record.tags for record in harvest.records(tag="few").values()] == [["first", "few"]] * 5


def test_a_dry_run_lists_and_leaves_nothing(harvest, site):
    shelve(site, {"/a.txt": "One.", "/b.txt": "Two."})
    done = harvest.crawl("shelf", "-O", "items.jsonl", base_url=site.url, dry_run=1)
    items = json_lines((harvest.folder / "items.jsonl").read_text())
    assert {item["id"]: item["status"] for item in items} == {
        "shelf/a.txt": "pending",
        "shelf/b.txt": "pending",
    }
    assert (done.counts, fetched(site), harvest.archive.exists()) == ({"listed": 2, "pending": 2}, [], False)


def test_a_listing_does_not_run_ahead_of_the_pipelines(harvest, site):
    """Stock Scrapy sends every item of `start()` on at once, however slow the pipelines are."""
    paths = [f"/{number}.txt" for number in range(600)]
    shelve(site, dict.fromkeys(paths, Reply(wait=280)))
    (harvest.folder / "list.txt").write_text("".join(f"{site.url}{path}\n" for path in paths))
    with harvest.start("urls", urls="list.txt"):
        wait_until(lambda: site.visits_to(".txt") and len(harvest.statuses()) == 600)
        with Archive(harvest.archive) as archive, archive.catalog.read() as db:
            under_way = db.scalar(select(func.count(ledger.c.claimed_by)))
        assert 1 <= under_way <= 2


def test_any_scrapy_item_lists_a_document(harvest, site):
    shelve(site, {"/a.txt": "A plain dict."})
    harvest.crawl("plain", base_url=site.url)
    assert harvest.statuses() == {"plain/a.txt": "stored"}
