"""The `feeds` spider on real feeds and real article pages, served from loopback."""

import gzip
import json
from collections import Counter

from benchmarks.accuracy import article_f1
from tests.extractors.feeds.test_parsing import VOID
from tests.sites.feeds import item, rss
from tests.sites.server import Reply
from tests.support import json_lines


def test_real_feeds_give_their_entries_and_a_second_poll_none(harvest, site, data):
    """With `list_only`, as their links lead to live sites."""
    expected = {
        row["file"]: row["entries"] or 0 for row in json_lines((data / "feeds/expected.jsonl").read_text())
    }
    for name in expected:
        site[f"/{name}"] = Reply((data / "feeds" / name).read_bytes(), "text/xml")
    (harvest.folder / "feeds.txt").write_text("\n".join(f"{site.url}/{name}" for name in expected))

    def poll():
        harvest.crawl("feeds", feeds="feeds.txt", list_only=1, status=3)
        feeds = json_lines(harvest.run("feeds", "list", "--json").stdout)
        return {feed["url"].rpartition("/")[2]: (feed["health"], feed["entries"]) for feed in feeds}

    health, records = poll(), harvest.records()

    wanted = {name: count - VOID.get(name, 0) for name, count in expected.items()}
    assert len(wanted) == 40
    assert health == {name: ("ok" if count else "failing", count) for name, count in wanted.items()}
    own = (record for record in records.values() if "entry" not in record.metadata)
    assert Counter(url.rpartition("/")[2] for each in own for url in each.metadata["feed"]) == +Counter(
        wanted
    )
    assert poll() == health
    assert harvest.records().keys() == records.keys()


def test_real_pages_behind_a_feed_give_their_articles(harvest, site, data):
    truths = json.loads((data / "articles/ground-truth.json").read_bytes())
    for name in truths:
        page = gzip.decompress((data / f"articles/html/{name}.html.gz").read_bytes())
        site[f"/{name}"] = Reply(page, "text/html; charset=utf-8")
    site["/feed"] = rss(*(item(None, f"/{name}") for name in truths))

    assert harvest.crawl("feeds", feeds=f"{site.url}/feed").counts == {"listed": 91, "new": 91}

    records = {record.url.rpartition("/")[2]: record for record in harvest.records().values()}
    assert (
        article_f1((records[name].pages[0].text, each["articleBody"]) for name, each in truths.items())
        >= 0.975
    )
    assert all(record.title for record in records.values())
    assert sum(bool(record.date) for record in records.values()) >= 80
    assert sum("author" in record.metadata for record in records.values()) >= 70

    (harvest.folder / "list.txt").write_text("\n".join(f"{site.url}/{name}" for name in truths))
    harvest.crawl("urls", urls="list.txt", text="article")
    listed = harvest.records(source="urls").values()
    assert {each.url: each.text for each in listed} == {each.url: each.text for each in records.values()}
