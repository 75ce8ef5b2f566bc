"""The pages of crawls and feeds say how things really stand."""

import io
import re

import pytest
from playwright.sync_api import expect
from sqlalchemy import update

from harvester.archive import Archive
from harvester.archive.db.schema import runs
from harvester.sources.feeds.store import health
from tests.sites.feeds import item, rss, stories
from tests.sites.server import Reply
from tests.support import json_lines
from tests.web.serving import served, visiting
from tests.web.test_browser import browser, page  # noqa: F401


def feeds_of(harvest):
    with Archive(harvest.archive) as archive, archive.catalog.read() as db:
        return health.listed(db)


def test_a_killed_crawl_is_seen_to_die_while_its_link_has_the_focus(page, harvest, site):  # noqa: F811
    site["/feed.xml"] = rss()
    with Archive(harvest.archive, create=True) as archive, served(harvest.archive) as address:
        with harvest.start("feeds", watch=1, feeds=f"{site.url}/feed.xml"):
            page.goto(f"{address}/feeds")
            expect(page.locator("#polling")).to_contain_text("keeps to the feeds that it began with")
            with archive.catalog.write() as db:
                db.execute(update(runs).values(started_at="2020-01-01T00:00:00Z"))
            page.goto(f"{address}/watch")
            page.get_by_role("link", name="feeds 1").focus()
        expect(page.get_by_text("No crawl is running.")).to_be_visible()
        expect(page.locator("#past p", has_text="Died")).to_contain_text(re.compile("just now|seconds ago"))
    expect(page.locator("#stale")).to_contain_text("The console does not answer.")


def test_a_feed_that_brings_too_little_is_not_healthy_and_a_long_one_has_a_pager(harvest, site):
    whole = rss(*stories(site, "the pier", "the mill"), validators=False)
    site["/cut.xml"] = Reply(whole.body[:-40], "application/rss+xml")
    site["/hollow.xml"] = rss(*(item(f"Lost {n}", f"{site.url}/lost/{n}") for n in range(52)))
    site["/well.xml"] = rss(item("Lost", f"{site.url}/lost/0"), *stories(site, "the pier"))
    harvest.crawl("feeds", feeds=",".join(f"{site.url}/{n}.xml" for n in ("cut", "hollow", "well")), status=3)
    listed = json_lines(harvest.run("feeds", "list", "--json").stdout)
    assert [each["health"] for each in listed] == ["cut-off", "articles-failing", "ok"]
    with visiting(harvest.archive) as visitor:
        visitor.go("/feeds")
        assert visitor.texts("//ul[@class='rows']//*[contains(@class, 'badge')]") == [
            "Cut off",
            "Articles fail",
            "Healthy",
        ]
        assert "none of its latest articles could be collected" in visitor.go("/feeds/2")
        visitor.follow("Earlier")
        assert visitor.texts("//ol//a") == ["Lost 50", "Lost 51"]


def test_undoing_a_home_page_whose_feed_was_listed_leaves_the_list_as_before(either_database, harvest, site):
    site["/feed.xml"] = rss(*stories(site, "the pier"))
    site["/"] = Reply(
        '<html><head><link rel="alternate" type="application/rss+xml" href="/feed.xml"></head></html>'
    )
    with Archive(harvest.archive, create=True), visiting(harvest.archive) as visitor:
        visitor.go("/feeds")
        visitor.press("Add", url=f"{site.url}/feed.xml")
        visitor.press("Add", url=site.url.removeprefix("http://") + "/")
        harvest.crawl("feeds")
        assert "1 entry" in visitor.press("Undo")
        assert [(each.url, each.moved_from) for each in feeds_of(harvest)] == [(f"{site.url}/feed.xml", None)]
        visitor.press("Remove: Harbour News")
        visitor.go("/review/decisions")
        assert "Undo that first" in visitor.press("Undo: decision 1")
        visitor.press("Undo: decision 3")
        assert "the pier" in visitor.go("/feeds")


def test_changes_by_command_are_logged_and_undone(archive, harvest):
    before = feeds_of(harvest)
    harvest.run("feeds", "remove", before[1].url)
    harvest.run("feeds", "add", "news.example/feed.xml")
    assert "https://news.example/feed.xml" in [each.url for each in feeds_of(harvest)]
    harvest.run("review", "undo", "1-2")
    assert feeds_of(harvest) == before


@pytest.mark.parametrize(
    ("end", "is_cut"), [('<outline xmlUrl="https://b.exa', True), ("</body></opml>", False)]
)
def test_a_truncated_opml_file_is_reported(visitor, end, is_cut):
    visitor.go("/feeds")
    text = f'<opml><body><outline xmlUrl="https://a.example/feed"/>\n{end}'
    said = visitor.press("Import", list=(io.BytesIO(text.encode()), "mine.opml"))
    assert "Added 1 feed" in said
    assert ("line 2: The file is cut off" in said) == is_cut
