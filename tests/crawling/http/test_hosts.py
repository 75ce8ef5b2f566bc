"""Hosts that block, drip, go away or are many."""

import resource
import selectors
import socket
import subprocess
import sys
import threading
import time
from dataclasses import replace

from scrapy.http import Headers

from harvester.crawling.http.headers import retry_after
from tests.crawling.harness import command_line, shelve, wait_until
from tests.sites.misbehaving import FORBIDDEN, OF_THE_SITE
from tests.sites.server import Reply, Site
from tests.support import environment


def notes(count):
    return {f"/{number}.txt": Reply(f"Note {number}. " * 200, "text/plain") for number in range(count)}


def test_a_block_closes_the_host_costs_no_attempts_and_lengthens_the_delay(harvest, site):
    documents = notes(30)
    shelve(site, documents | {"/5.txt": OF_THE_SITE["block"](site, documents["/5.txt"])})
    run = {"base_url": site.url, "HARVESTER_MAX_ATTEMPTS": 1, "DOWNLOAD_DELAY": 0.05}
    for _ in range(2):
        done = harvest.crawl("shelf", status=3, **run)
        assert done.counts.keys() <= {"listed", "new", "pending"}
        assert 'user agent with "harvest"' in done.stderr
        assert [visit.status for visit in site.visits].count(403) <= 12
        site.visits.clear()
    assert "Problem" in harvest.run("status", "--check", status=3).stdout
    site.answer_to_all = None
    harvest.crawl("shelf", **run)
    assert set(harvest.statuses().values()) == {"stored"}
    assert min(site.gaps()) >= 0.09


def test_a_quick_host_that_blocks_is_not_asked_for_all_that_was_queued(harvest, site):
    documents = notes(300)
    shelve(site, documents | {"/200.txt": OF_THE_SITE["block"](site, documents["/200.txt"])})
    done = harvest.crawl("shelf", base_url=site.url, status=3)
    assert done.counts.keys() == {"listed", "new", "pending"}
    assert [visit.status for visit in site.visits].count(403) <= 14


def test_forbidden_files_in_a_row_are_no_block(harvest, site):
    shelve(site, notes(12) | {f"/{number}.txt": FORBIDDEN for number in range(2, 11)})
    done = harvest.crawl("shelf", base_url=site.url, DOWNLOAD_DELAY=0.01, status=3)
    assert done.counts == {"listed": 12, "new": 3, "failed": 9}


def test_a_mirror_that_refuses_us_is_left(harvest, site):
    book = "*** START OF THE PROJECT GUTENBERG EBOOK A ***\n\nTale {}.\n\n"
    book += "*** END OF THE PROJECT GUTENBERG EBOOK A ***\n"
    for number in range(1, 31):
        site[f"/cache/epub/{number}/pg{number}.txt"] = Reply(book.format(number), "text/plain")
    with Site("127.0.0.2") as refusing:
        refusing.answer_to_all = FORBIDDEN
        done = harvest.crawl("gutenberg", books="1-30", mirrors=f"{refusing.url},{site.url}", status=3)
    assert done.counts == {"listed": 30, "new": 30}
    assert len(refusing.visits) <= 24


def test_a_crawl_waits_for_a_host_that_stops_taking_connections(harvest, site):
    def last_answer(visit):
        site.refuse_connections(4)
        return documents["/1.txt"]

    documents = {path: replace(good, headers={"Connection": "close"}) for path, good in notes(6).items()}
    shelve(site, documents | {"/1.txt": last_answer})
    done = harvest.crawl("shelf", base_url=site.url, RETRY_TIMES=1, DOWNLOAD_DELAY=0.01)
    assert done.counts == {"listed": 6, "new": 6}


def test_drips_hold_up_no_others_and_are_seen_but_not_lost(harvest, site):
    documents, mended = notes(6), threading.Event()
    for path in ("/0.txt", "/1.txt"):
        documents[path] = Reply("Slow. " * 900, "text/plain", drips_while=lambda: not mended.is_set())
    shelve(site, documents)

    def is_seen():
        time.sleep(3)
        done = subprocess.run([*check, "--check"], cwd=harvest.folder, env=environment(), capture_output=True)
        return done.returncode == 3 and b"has made no progress" in done.stdout

    check = [sys.executable, "-m", "harvester", "status"]
    with harvest.start("shelf", base_url=site.url, DOWNLOAD_TIMEOUT=1, RETRY_TIMES=3) as crawl:
        wait_until(lambda: all(site.visits_to(path) for path in documents))
        time.sleep(8)
        wait_until(is_seen)
        mended.set()
        log = crawl.communicate()[1]
    assert "6 listed = 6 new" in log
    assert "/0.txt comes very slowly" in log and "/1.txt comes very slowly" in log


def test_a_mended_crawl_delay_is_read_again(harvest, site):
    shelve(site, notes(1))
    site["/robots.txt"] = Reply("User-agent: *\nCrawl-delay: 9999999\n", "text/plain")
    assert "Crawl-delay" in harvest.crawl("shelf", base_url=site.url, status=3).stderr
    assert [visit.path for visit in site.visits] == ["/robots.txt"]
    site["/robots.txt"] = Reply(status=404)
    assert harvest.crawl("shelf", base_url=site.url).counts == {"listed": 1, "new": 1}


def test_a_retry_after_in_asctime_form_is_in_utc(monkeypatch):
    said = Headers({"Date": "Sun, 06 Nov 1994 08:49:37 GMT", "Retry-After": "Sun Nov  6 08:50:07 1994"})
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EST5")
        time.tzset()
        seconds = retry_after(said)
    time.tzset()
    assert seconds == 30


def test_more_hosts_than_open_files(harvest):
    """Each keeps its connection open."""
    listeners = [
        socket.create_server((f"127.1.{number // 200}.{number % 200 + 1}", 0)) for number in range(300)
    ]
    urls = ["http://{}:{}/a.txt".format(*each.getsockname()) for each in listeners]
    (harvest.folder / "list.txt").write_text("\n".join(urls))
    command = command_line("urls", [], {"urls": "list.txt", "ROBOTSTXT_OBEY": False})
    with (
        selectors.DefaultSelector() as sockets,
        (log := harvest.folder / "log").open("w") as stderr,
        subprocess.Popen(
            [sys.executable, "-m", "harvester", *command],
            cwd=harvest.folder,
            env=environment(),
            stderr=stderr,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256)),
        ) as crawl,
    ):
        for listener in listeners:
            sockets.register(listener, selectors.EVENT_READ, "listens")
        while crawl.poll() is None:
            _answer_all(sockets)
        for key in list(sockets.get_map().values()):
            key.fileobj.close()
    assert "300 listed = 300 new" in log.read_text()


def _answer_all(sockets):
    for key, _ in sockets.select(0.1):
        if key.data == "listens":
            sockets.register(key.fileobj.accept()[0], selectors.EVENT_READ)
        elif key.fileobj.recv(65536):
            key.fileobj.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\nA note.")
        else:
            sockets.unregister(key.fileobj).fileobj.close()
