"""What a feed's first page, or an entry's link, does not give."""

import json

from tests.sites.feeds import article, item, rss
from tests.sites.server import Reply
from tests.support import json_lines

WORDPRESS = "<generator>https://wordpress.org/?v=6.5</generator>"


def minutes(*numbers, older=None, rel="next", head=""):
    if older:
        head = f'<link xmlns="http://www.w3.org/2005/Atom" rel="{rel}" href="{older}"/>'
    return rss(
        *(item(f"Minute {each}", guid=f"m{each}", body=f"Matter {each}") for each in numbers), head=head
    )


def held(harvest):
    return sorted(int(record.title.split()[1]) for record in harvest.records().values())


def health(harvest):
    (feed,) = json_lines(harvest.run("feeds", "list", "--json").stdout)
    return feed["health"]


def test_history_follows_every_kind_of_older_page_to_its_end(harvest, site):
    site["/next"], site["/next?p=2"] = minutes(1, 2, older="?p=2"), minutes(2, 3, older="/next")
    site["/archived"], site["/2019"] = minutes(4, older="/2019", rel="prev-archive"), minutes(5)
    for path, number, older in (("/json", 6, "/json2"), ("/json2", 7, None)):
        entries = [{"id": number, "title": f"Minute {number}", "content_text": "Text"}]
        feed = {"version": "https://jsonfeed.org/version/1.1", "next_url": older, "items": entries}
        site[path] = Reply(json.dumps(feed), "application/feed+json")
    site["/blog"], site["/blog?paged=2"], site["/blog?paged=3"] = minutes(8), minutes(9), Reply(status=404)
    site["/unpaged"] = minutes(10)
    feeds = ",".join(f"{site.url}/{name}" for name in ("next", "archived", "json", "blog", "unpaged"))

    harvest.crawl("feeds", feeds=feeds)
    assert held(harvest) == [1, 2, 4, 6, 8, 10]
    harvest.crawl("feeds", history=1)
    assert held(harvest) == list(range(1, 11))
    assert len(site.visits_to("/unpaged?")) == 1

    del site.answers["/2019"]
    assert "/2019 could not be read" in harvest.crawl("feeds", history=1, status=3).stderr


def test_older_pages_are_read_until_a_known_entry_even_if_one_fails_at_first(harvest, site):
    site["/feed"] = [minutes(2, 1, head=WORDPRESS), minutes(7, 6, head=WORDPRESS)]
    site["/feed?paged=2"], site["/feed?paged=3"] = minutes(5, 4), [Reply(status=500), minutes(3, 2)]

    for status in (0, 3, 0):
        harvest.crawl("feeds", feeds=f"{site.url}/feed", status=status)

    assert (held(harvest), health(harvest)) == (list(range(1, 8)), "ok")
    assert not site.visits_to("paged=4")


def test_a_gap_is_reported_until_a_person_has_seen_it(harvest, site, either_database):
    feed = f"{site.url}/feed"
    site["/feed"] = [minutes(2, 1), minutes(6, 5), minutes(7, 6)]
    harvest.crawl("feeds", feeds=feed)

    assert "has a gap" in harvest.crawl("feeds", feeds=feed, status=3).stderr
    harvest.crawl("feeds", feeds=feed)
    assert (held(harvest), health(harvest)) == ([1, 2, 5, 6, 7], "gap")
    harvest.run("feeds", "resume", feed)
    assert health(harvest) == "ok"


def test_the_feeds_full_text_stands_in_for_a_page_but_never_replaces_one(harvest, site):
    text = "The northern breakwater is to be mended. " * 16
    pages = {
        "shell": Reply('<html><body><div id="root"></div><script src="/app.js"></script></body></html>'),
        "forbidden": Reply(status=403),
        "stub": Reply("<html><body><p>The northern breakwater is</p></body></html>"),
        "good": Reply(f"<html><body><p>{text}</p><p>On the page.</p></body></html>"),
    }
    site.answers |= {f"/{name}": page for name, page in pages.items()} | {"/teaser": Reply(status=403)}
    teaser = item("teaser", "/teaser", body=f"{text} […]")
    site["/feed"] = rss(*(item(name, f"/{name}", body=text) for name in pages), teaser)

    done = harvest.crawl("feeds", feeds=f"{site.url}/feed", status=3)

    assert done.counts == {"listed": 5, "new": 4, "failed": 1} and len(harvest.search("breakwater")) == 4
    records = {record.title: record for record in harvest.records().values()}
    assert "403" in records["forbidden"].metadata["fallback"] and "fallback" not in records["good"].metadata

    site["/shell"], site["/good"] = article("ferry prices"), pages["shell"]
    done = harvest.crawl("feeds", refresh=1, status=3)
    assert done.counts == {"listed": 5, "changed": 1, "unchanged": 2, "failed": 1, "quarantined": 1}
    records = {record.title: record for record in harvest.records().values()}
    assert "On the page." in records["good"].text and "fallback" not in records["shell"].metadata
