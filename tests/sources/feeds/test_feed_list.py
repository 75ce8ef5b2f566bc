"""`harvester feeds`, and how polls change the list."""

import signal
import threading

from harvester.archive import Archive
from harvester.sources.feeds.store import feed_list
from tests.crawling.harness import wait_until
from tests.sites.feeds import article, item, rss, stories
from tests.sites.server import Reply, Site, redirect
from tests.support import json_lines


def listed(harvest):
    """By path."""
    with Archive(harvest.archive) as archive, archive.catalog.read() as db:
        return {"/" + feed.url.split("/", 3)[3]: feed for feed in feed_list.listed(db)}


def change(harvest, path, **values):
    pk = listed(harvest)[path].pk
    with Archive(harvest.archive) as archive, archive.catalog.write() as db:
        feed_list.change(db, pk, **values)


def home_page(*offers):
    links = "".join(f'<link rel="alternate" type="application/rss+xml" href="{offer}">' for offer in offers)
    return Reply(f"<html><head>{links}</head><body>Welcome</body></html>")


def test_the_list_is_kept_by_command_and_goes_round_through_opml(harvest, site, tmp_path):
    one, two = f"{site.url}/one.xml?a=1&copy=2", f"{site.url}/two.rss"
    (tmp_path / "list.txt").write_text(f"{one}\nnonsense\n{two}\nhttp://me:secret@127.0.0.1/feed\n")

    done = harvest.run("feeds", "import", "list.txt", status=3)
    assert "Added 2 feeds" in done.stdout
    assert "line 2" in done.stderr and "line 4" in done.stderr and "secret" not in done.stderr
    assert "1 on the list already" in harvest.run("feeds", "add", two).stdout
    harvest.run("feeds", "export", "--out", "list.opml")
    harvest.run("feeds", "import", "list.opml", "--archive", "other")
    harvest.run("feeds", "pause", two, "--archive", "other")
    copied = json_lines(harvest.run("feeds", "list", "--json", "--archive", "other").stdout)
    assert [(feed["url"], feed["health"]) for feed in copied] == [(one, "new"), (two, "paused")]

    assert "not on the feed list" in harvest.run("feeds", "remove", one, f"{site.url}/no", status=2).stderr
    harvest.run("feeds", "remove", one)
    assert list(listed(harvest)) == ["/two.rss"]
    assert not site.visits


def test_add_finds_the_feed_of_a_home_page_politely(harvest, site, tmp_path):
    (tmp_path / "harvester.toml").write_text("[spiders.feeds.settings]\nDOWNLOAD_DELAY = 0.2")
    site["/robots.txt"] = Reply("User-agent: *\nDisallow: /private", "text/plain")
    site["/"] = home_page("/private/feed", "/news")
    site["/bare"] = home_page()
    site["/news"] = rss(*stories(site, "harbour dredging"))

    done = harvest.run("feeds", "add", f"{site.url}/", f"{site.url}/bare", status=3)

    assert "/bare is a web page that offers no feed" in done.stderr
    assert {path: feed.title for path, feed in listed(harvest).items()} == {"/news": "Harbour News"}
    assert sorted(visit.path for visit in site.visits) == ["/", "/bare", "/news", "/robots.txt"]
    assert min(site.gaps()) >= 0.2
    assert harvest.crawl("feeds").counts == {"listed": 1, "new": 1}
    harvest.run("feeds", "remove", f"{site.url}/")


def test_answers_move_retire_and_back_off_feeds(harvest, site, either_database):
    paths = ["/moved", "/lent", "/parked", "/closed", "/broken", "/page", "/twin", "/kept"]
    for path in paths:
        site[path] = rss(item(f"Notice of {path}", body="Text."))
    site["/twin"] = site.answers["/kept"]
    site["/home"], site["/offered"] = home_page("/offered"), rss(item("Offered"))
    named = ",".join(site.url + path for path in [*paths, "/home"])
    harvest.crawl("feeds", feeds=named)
    site["/new"], site["/away"] = site.answers["/moved"], site.answers["/lent"]
    site["/moved"] = redirect("/new", 301)
    site["/lent"], site["/hop"] = redirect("/hop", 301), redirect("/away", 302)
    site["/parked"], site["/maintenance"] = redirect("/maintenance", 301), home_page()
    site["/closed"], site["/broken"] = Reply(status=410), Reply(status=500)
    site["/page"] = home_page("/offered")
    site["/twin"] = redirect("/kept", 308)

    done = harvest.crawl("feeds", feeds=named, status=3)

    assert "new" not in done.counts
    assert f"{site.url}/page could not be polled. The answer is a web page" in done.stderr
    assert {path: feed.health for path, feed in listed(harvest).items()} == {
        **dict.fromkeys(["/new", "/lent", "/kept", "/offered"], "ok"),
        **dict.fromkeys(["/parked", "/broken", "/page"], "failing"),
        "/closed": "gone",
    }
    assert "The server answered 500" in harvest.run("feeds", "list").stdout

    first_due = listed(harvest)["/broken"].due_at
    del site.visits[:]
    harvest.crawl("feeds", feeds=named, status=3)
    assert not site.visits_to("/closed") and not site.visits_to("/moved") and not site.visits_to("/home")
    assert listed(harvest)["/broken"].due_at > first_due + 900


def test_a_run_polls_what_is_due_stalest_first(harvest, site):
    site["/busy"] = [rss(item("One")), rss(item("Two"), item("One"))]
    site["/quiet"] = rss(item("Three"))
    site["/slow"] = rss(item("Four"), head="<ttl>600</ttl>")
    harvest.crawl("feeds", feeds=",".join(site.url + path for path in ("/busy", "/quiet", "/slow")))
    change(harvest, "/busy", due_at=0, interval=4000, polled_at="2020-01-02T00:00:00Z", read_at=0)
    change(harvest, "/quiet", due_at=0, interval=4000, polled_at="2020-01-01T00:00:00Z")
    del site.visits[:]

    assert harvest.crawl("feeds").counts == {"listed": 2, "new": 1, "unchanged": 1}

    # Old validators are not trusted, as some servers answer 304 for ever.
    polls = [(visit.path, "If-None-Match" in visit.headers) for visit in site.visits[1:]]
    assert polls == [("/quiet", True), ("/busy", False)]
    with Archive(harvest.archive) as archive, archive.catalog.read() as db:
        assert [(each.title, each.status) for each in feed_list.latest_entries(db, 1)] == [("Two", "stored")]
    intervals = {path: feed.interval for path, feed in listed(harvest).items()}
    assert intervals == {"/busy": 2000, "/quiet": 6000, "/slow": 36000}


def test_a_kill_between_feed_and_article_hides_nothing_behind_a_304(harvest, site):
    site["/feed"] = rss(*stories(site, "harbour dredging"))
    killed = threading.Event()
    site["/news/harbour-dredging"] = lambda visit: killed.wait(90) and article("harbour dredging")
    with harvest.start("feeds", feeds=f"{site.url}/feed"):
        wait_until(lambda: site.visits_to("/news"))
    killed.set()

    assert harvest.crawl("feeds", feeds=f"{site.url}/feed").counts == {"listed": 1, "new": 1}
    assert [visit.status for visit in site.visits_to("/feed")] == [200, 304]


def test_watch_takes_new_entries_and_feeds_while_another_host_hangs(harvest, site):
    first, second, third = stories(site, "harbour dredging", "ferry prices", "school meals")
    site["/a.xml"] = [rss(first, item("Lost", "/lost")), rss(second, first, item("Lost", "/lost"))]
    site["/b.xml"] = rss(third)
    ended = threading.Event()
    with Site("127.0.0.2") as slow:
        slow["/c.xml"] = lambda visit: ended.wait(90) and rss()
        harvest.run("feeds", "add", f"{slow.url}/c.xml", f"{site.url}/a.xml")
        with harvest.start("feeds", watch=1, min_interval="1s") as watching:
            wait_until(lambda: site.visits_to("ferry"))
            harvest.run("feeds", "add", f"{site.url}/b.xml")
            wait_until(lambda: len(harvest.records(status="stored")) == 3)
            watching.send_signal(signal.SIGTERM)
            log = watching.communicate()[1]
        ended.set()

    assert watching.returncode == 3 and "4 listed = 3 new" in log and "Traceback" not in log
    assert len(site.visits_to("/news")) == 3 and len(site.visits_to("/lost")) == 1
    assert listed(harvest)["/c.xml"].health == "new"
