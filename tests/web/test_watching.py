"""The pages of crawls and feeds say how things really stand, in Chromium."""

import re

from playwright.sync_api import expect
from sqlalchemy import update

from harvester.archive import Archive
from harvester.archive.db.schema import runs
from harvester.sources.feeds.store import health
from tests.crawling.harness import wait_until
from tests.services.processes import free_port
from tests.sites.feeds import item, rss, stories
from tests.sites.server import Reply
from tests.support import json_lines
from tests.web.browsing import button, follow, go, press
from tests.web.serving import served

BADGES = "#feeds .rows .badge"


def feeds_of(harvest):
    with Archive(harvest.archive) as archive, archive.catalog.read() as db:
        return health.listed(db)


def add_feed(page, typed, expected="Added"):
    page.get_by_label("Address of a feed").fill(typed)
    press(page, "Add", expected)


def test_a_killed_crawl_is_seen_to_die_after_a_restart_while_its_link_has_the_focus(page, harvest, site):
    site["/feed.xml"] = rss()
    flags = ("--port", str(free_port()))
    with Archive(harvest.archive, create=True) as archive:
        with harvest.start("feeds", watch=1, feeds=f"{site.url}/feed.xml"):
            with served(harvest.archive, *flags) as address:
                page.goto(f"{address}/feeds")
                expect(page.locator("#polling")).to_contain_text("keeps to the feeds that it began with")
                with archive.catalog.write() as db:
                    db.execute(update(runs).values(started_at="2020-01-01T00:00:00Z"))
                page.goto(f"{address}/watch")
                page.get_by_role("link", name="feeds 1").focus()
            expect(page.locator("#stale")).to_contain_text("The console does not answer.")
        with served(harvest.archive, *flags):
            expect(page.get_by_text("No crawl is running.")).to_be_visible()
            died = page.locator("#past p", has_text="Died")
            expect(died).to_contain_text(re.compile("just now|(second|minute)s? ago"))
            expect(page.locator("#stale")).to_be_hidden()


def test_a_crawl_is_said_to_poll_only_while_it_takes_up_what_is_added(console, harvest, site):
    site["/second.xml"] = rss(*stories(site, "the old mill"))
    with Archive(harvest.archive, create=True), console(harvest.archive) as page:
        assert "No crawl has run." in go(page, "/watch")
        with harvest.start("feeds", watch=1):
            expect(page.get_by_role("heading", name="Running now")).to_be_visible()
            assert "A crawl is polling" in follow(page, re.compile("^Feeds$"))
            add_feed(page, f"{site.url}/second.xml")
            expect(page.get_by_role("link", name="the old mill")).to_be_visible()
        expect(page.locator("#polling")).to_contain_text("No crawl is polling.")


def test_a_watching_worker_takes_up_a_retry_though_it_has_just_tried(console, harvest, site):
    site["/late.txt"] = [Reply(status=404), Reply(status=403), Reply("It came at last.", "text/plain")]
    (harvest.folder / "urls.txt").write_text(f"{site.url}/late.txt")
    harvest.crawl("urls", urls="urls.txt", status=3)
    with console(harvest.archive) as page, harvest.start("worker", watch=1):
        wait_until(lambda: "403 Forbidden" in go(page, "/review/failed"))
        press(page, "Retry: late.txt", "Queued another try")
        wait_until(lambda: harvest.search("came"))
        assert "harvester crawl worker" not in page.inner_text("main")


def test_a_feed_that_brings_too_little_is_not_healthy_and_a_long_one_has_a_pager(console, harvest, site):
    whole = rss(*stories(site, "the pier", "the mill"), validators=False)
    site["/cut.xml"] = Reply(whole.body[:-40], "application/rss+xml")
    site["/hollow.xml"] = rss(*(item(f"Lost {n}", f"{site.url}/lost/{n}") for n in range(52)))
    site["/well.xml"] = rss(item("Lost", f"{site.url}/lost/0"), *stories(site, "the pier"))
    harvest.crawl("feeds", feeds=",".join(f"{site.url}/{n}.xml" for n in ("cut", "hollow", "well")), status=3)
    listed = json_lines(harvest.run("feeds", "list", "--json").stdout)
    assert [each["health"] for each in listed] == ["cut-off", "articles-failing", "ok"]
    with console(harvest.archive) as page:
        page.goto("/feeds")
        expect(page.locator(BADGES)).to_have_text(["Cut off", "Articles fail", "Healthy"])
        assert "none of its latest articles could be collected" in go(page, "/feeds/2")
        follow(page, "Earlier")
        expect(page.locator(".entries a")).to_have_text(["Lost 50", "Lost 51"])
        follow(page, "Later")
        expect(page.locator(".entries a")).to_have_count(50)


def test_a_gap_stays_until_it_is_cleared_and_that_can_be_undone(console, harvest, site):
    site["/feed.xml"] = [rss(*stories(site, title), validators=False) for title in ("the pier", "the mill")]
    for status in (0, 3):
        harvest.crawl("feeds", feeds=f"{site.url}/feed.xml", status=status)
    with console(harvest.archive) as page:
        assert "Entries may have passed unseen" in go(page, "/feeds")
        press(page, "Clear the gap: Harbour News", "Cleared the gap of")
        expect(page.locator(BADGES)).to_have_text("Healthy")
        expect(button(page, "Clear the gap: Harbour News")).to_have_count(0)
        press(page, "Undo", "Undid 1 decision.")
        expect(page.locator(BADGES)).to_have_text("Gap")
        page.goto("/review/decisions")
        expect(page.locator("tbody tr")).to_contain_text(["Cleared a feed’s gap", "Added a feed"])


def test_undoing_a_home_page_whose_feed_was_listed_leaves_the_list_as_before(
    either_database, console, harvest, site
):
    site["/feed.xml"] = rss(*stories(site, "the pier"))
    site["/"] = Reply(
        '<html><head><link rel="alternate" type="application/rss+xml" href="/feed.xml"></head></html>'
    )
    with Archive(harvest.archive, create=True), console(harvest.archive) as page:
        page.goto("/feeds")
        add_feed(page, f"{site.url}/feed.xml")
        add_feed(page, site.url.removeprefix("http://") + "/")
        harvest.crawl("feeds")
        press(page, "Undo", "Undid 1 decision.")
        expect(page.locator("#feeds .rows li")).to_contain_text(["1 entry"])
        assert [(each.url, each.moved_from) for each in feeds_of(harvest)] == [(f"{site.url}/feed.xml", None)]
        press(page, "Remove: Harbour News", "Removed")
        page.goto("/review/decisions")
        press(page, "Undo: decision 1", "Undo that first")
        press(page, "Undo: decision 3", "Undid 1 decision.")
        assert "the pier" in go(page, "/feeds")


def test_an_address_needs_no_https_and_a_truncated_opml_file_is_reported(console, harvest):
    def take(name, end, expected):
        text = f'<opml><body><outline xmlUrl="https://{name}.example/feed"/>\n{end}'
        page.get_by_text("Import a list").click()
        file = {"name": "mine.opml", "mimeType": "text/x-opml", "buffer": text.encode()}
        page.get_by_label("An OPML, CSV or text file").set_input_files(file)
        press(page, "Import", expected)
        return page.get_by_role("status").inner_text()

    with Archive(harvest.archive, create=True), console(harvest.archive) as page:
        page.goto("/feeds")
        add_feed(page, "news.example/feed.xml", "Added https://news.example/feed.xml.")
        assert "line 2: The file is cut off" in take("a", '<outline xmlUrl="https://b.exa', "Added 1 feed")
        assert "fault" not in take("c", "</body></opml>", "Added 1 feed")


def test_changes_by_command_or_by_a_crawl_are_logged_and_undone(archive, harvest, site):
    before = feeds_of(harvest)
    site["/feed.xml"] = rss()
    harvest.run("feeds", "remove", before[1].url)
    harvest.run("feeds", "add", "news.example/feed.xml")
    for _ in range(2):
        harvest.crawl("feeds", feeds=f"{site.url}/feed.xml")
    logged = [each["id"] for each in json_lines(harvest.run("review", "log", "--json").stdout)]
    assert logged == [f"{site.url}/feed.xml", "https://news.example/feed.xml", before[1].url]
    harvest.run("review", "undo", "1-3")
    assert feeds_of(harvest) == before
