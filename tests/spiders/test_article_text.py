"""`text=article`, on each spider that takes it."""

import pytest

from tests.crawling.harness import Harvest
from tests.sites.feeds import item, rss
from tests.sites.server import Reply
from tests.sites.wayback import Wayback
from tests.spiders.test_warc import record

STORY = (
    "The harbour board voted on Monday to dredge the old channel before the winter storms. "
    "Pilots had warned for years that the ferry could no longer pass at low water, and that the "
    "fishing fleet was losing a day in every week to the tides. The work is to begin in October."
)
MENU = "Subscribe"


def page(story=STORY):
    return (
        f"<!doctype html><html><head><title>Dredging</title></head><body><nav><a href='#'>{MENU}</a></nav>"
        f"<article><h1>Dredging</h1><p>{story}</p></article></body></html>"
    )


@pytest.fixture
def harvest(tmp_path, site):
    site["/story"] = Reply(page())
    (tmp_path / "list.txt").write_text(f"{site.url}/story\n")
    return Harvest(tmp_path)


def text_of(harvest):
    (only,) = harvest.records().values()
    return only.text


@pytest.mark.parametrize("spider", ["urls", "wayback", "site", "warc"])
def test_a_spider_gives_the_article_and_changes_what_it_holds_without_a_download(harvest, site, spider):
    capture = Wayback(site).capture("http://example.org/story", "2010", page())
    warc = record("http://example.org/story", page().encode(), digest=False)
    (harvest.folder / "in.warc").write_bytes(warc.replace(b"text/plain", b"text/html "))
    given = {
        "urls": {"urls": "list.txt"},
        "wayback": {"url": "example.org", "base_url": site.url},
        "site": {"url": f"{site.url}/story", "pages": 1, "render": 0},
        "warc": {"path": "in.warc"},
    }[spider]

    harvest.crawl(spider, text="article", **given)
    assert text_of(harvest) == STORY

    assert harvest.crawl(spider, text="page", **given).counts == {"listed": 1, "changed": 1}
    assert MENU in text_of(harvest)
    if spider != "site":
        assert len(site.visits_to(capture if spider == "wayback" else "/story")) <= 1


def test_reprocess_applies_it_and_the_choice_outlives_later_runs(harvest, site):
    harvest.crawl("urls", urls="list.txt")
    assert MENU in text_of(harvest)
    harvest.crawl("reprocess", text="article", source="feeds")
    assert MENU in text_of(harvest)

    harvest.crawl("reprocess", text="article")
    harvest.crawl("reprocess")
    assert text_of(harvest) == STORY

    site["/story"] = Reply(page(f"{STORY} It has begun."))
    harvest.crawl("urls", urls="list.txt", refresh=1)
    assert text_of(harvest) == f"{STORY} It has begun."


def test_a_change_of_text_does_not_take_the_place_of_a_refresh(harvest, site, either_database):
    harvest.crawl("urls", urls="list.txt")
    site["/story"] = Reply(page(f"{STORY} It has begun."))
    harvest.crawl("urls", urls="list.txt", refresh=1, text="article")
    assert text_of(harvest) == f"{STORY} It has begun."


def test_a_worker_reads_as_the_listing_run_asked(harvest):
    harvest.crawl("urls", urls="list.txt", text="article", list_only=1)
    harvest.crawl("worker")
    assert text_of(harvest) == STORY


def test_the_whole_page_behind_a_feed_can_be_had(harvest, site):
    site["/feed"] = rss(item(None, "/story"))
    harvest.crawl("feeds", feeds=f"{site.url}/feed")
    harvest.crawl("reprocess", text="page")
    assert MENU in text_of(harvest)
