"""Politeness, as the server sees it. Only least gaps are asserted, so a busy machine cannot fail these."""

import threading
import time
from email.utils import formatdate

import pytest

from tests.crawling.harness import shelve
from tests.sites.server import Reply, Site, redirect

FEW = {f"/{number}.txt": f"Number {number}." for number in range(6)}


@pytest.fixture
def other_site():
    with Site("127.0.0.2") as serving:
        yield serving


def robots(text):
    return Reply(f"User-agent: *\n{text}\n", "text/plain")


def test_the_default_gap_is_a_second_and_the_user_agent_is_honest(harvest, site):
    shelve(site, {"/a.txt": "One."})
    contact = {"HARVESTER_CONTACT": "library@example.org"}
    harvest.crawl("shelf", base_url=site.url, DOWNLOAD_DELAY=None, env=contact)
    assert len(site.visits) == 3
    assert min(site.gaps()) >= 1
    assert {visit.headers["User-Agent"] for visit in site.visits} == {
        "Harvester/1.0.0 (+library@example.org)"
    }


def test_autothrottle_does_not_erode_a_hosts_own_delay(harvest, site):
    shelve(site, FEW)
    done = harvest.crawl("shelf", base_url=site.url, DOWNLOAD_SLOTS='{"127.0.0.1": {"delay": 0.2}}')
    assert min(site.gaps()) >= 0.2
    assert done.stderr.count("HARVESTER_CONTACT") == 1


def test_autothrottle_slows_down_for_a_slow_server(harvest, site):
    shelve(site, {name: Reply(text, "text/plain", wait=0.6) for name, text in FEW.items()})
    harvest.crawl("shelf", base_url=site.url, AUTOTHROTTLE_TARGET_CONCURRENCY=0.5, DOWNLOAD_DELAY_JITTER=0)
    assert site.gaps()[-1] >= 1


def test_crawl_delay_wins_and_holds_between_two_processes(harvest, site):
    site["/robots.txt"] = robots("Crawl-delay: 0.3")
    shelve(site, {f"/{number}.txt": f"Number {number}." for number in range(10)})
    harvest.crawl("shelf", base_url=site.url, list_only=1)
    with harvest.start("worker") as one, harvest.start("worker") as other:
        assert [crawl.wait() for crawl in (one, other)] == [0, 0]
    assert len(site.visits_to(".txt")) - len(site.visits_to("robots")) == 10
    assert min(site.gaps()) >= 0.3


def test_requests_that_wait_for_robots_txt_obey_it(harvest, site, other_site):
    other_site["/robots.txt"] = Reply("User-agent: Harvester\nDisallow: /private", "text/plain", wait=0.5)
    shelve(other_site, {"/open.txt": "Open to all."})
    closed = {f"{other_site.url}/private/{number}": None for number in range(8)}
    shelve(
        site, closed | {f"{other_site.url}/open.txt": None, "/way-in": redirect(f"{other_site.url}/private")}
    )
    assert harvest.crawl("shelf", base_url=site.url).counts == {"listed": 10, "new": 1, "skipped": 9}
    assert [visit.path for visit in other_site.visits] == ["/robots.txt", "/open.txt"]


def test_an_error_at_robots_txt_means_not_now(harvest, site, other_site):
    other_site["/robots.txt"] = Reply(status=500)
    other_site["/a.txt"] = Reply("One.", "text/plain")
    shelve(site, {f"{other_site.url}/a.txt": None})
    run = {"base_url": site.url, "HARVESTER_MAX_ATTEMPTS": 1}
    assert harvest.crawl("shelf", status=3, **run).counts == {"listed": 1, "pending": 1}
    assert not other_site.visits_to("a.txt")
    other_site["/robots.txt"] = Reply(status=404)
    assert harvest.crawl("shelf", **run).counts == {"listed": 1, "new": 1}


def test_concurrency_at_a_host_is_bounded_with_no_delay(harvest, site):
    inside, crowds = [], []
    counting = threading.Lock()

    def slow(visit):
        with counting:
            inside.append(visit)
            crowds.append(len(inside))
        time.sleep(0.1)
        inside.remove(visit)
        return Reply(visit.path, "text/plain")

    shelve(site, {f"/{number}.txt": slow for number in range(16)})
    harvest.crawl("shelf", base_url=site.url, AUTOTHROTTLE_ENABLED=False)
    assert (len(crowds), max(crowds) <= 2) == (16, True)


def test_a_redirect_is_paced_by_the_host_that_it_leads_to(harvest, site, other_site):
    shelve(other_site, FEW)
    shelve(site, {name: redirect(other_site.url + name) for name in FEW})
    harvest.crawl("shelf", base_url=site.url, DOWNLOAD_SLOTS='{"127.0.0.2": {"delay": 0.25}}')
    assert len(other_site.visits) == 7
    assert min(other_site.gaps()) >= 0.25


@pytest.mark.parametrize(("status", "as_date"), [(429, False), (503, True)])
def test_retry_after_pauses_the_whole_host(harvest, site, status, as_date):
    def busy(visit):
        return Reply(status=status, headers={"Retry-After": formatdate(time.time() + 3) if as_date else 2})

    shelve(site, {"/busy.txt": [busy, Reply("Free again.", "text/plain")], "/next.txt": "The next."})
    done = harvest.crawl("shelf", base_url=site.url, RETRY_TIMES=1, DOWNLOAD_DELAY=0.01)
    assert done.counts == {"listed": 2, "new": 2}
    refusal = [visit.status for visit in site.visits].index(status)
    assert site.gaps()[refusal] >= 2


def test_a_pause_beyond_the_cap_leaves_the_host_for_a_later_run(harvest, site):
    shelve(site, {"/busy.txt": Reply(status=503, headers={"Retry-After": 86400}), **FEW})
    done = harvest.crawl("shelf", base_url=site.url, RETRY_TIMES=2, DOWNLOAD_DELAY=0.01, status=3)
    assert done.counts == {"listed": 7, "pending": 7}
    assert site.visits[-1].status == 503
    site.visits.clear()
    harvest.crawl("shelf", base_url=site.url, status=3)
    assert site.visits == []


def test_errors_are_retried_with_growing_pauses(harvest, site):
    shelve(site, {"/a.txt": [Reply(status=500), Reply(status=502), Reply("At last.", "text/plain")]})
    assert harvest.crawl("shelf", base_url=site.url, RETRY_TIMES=2).counts == {"listed": 1, "new": 1}
    first, second = site.gaps()[-2:]
    assert (first >= 1, second >= 2) == (True, True)
