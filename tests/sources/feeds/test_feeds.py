"""The `feeds` spider: what becomes of entries."""

import pytest

from harvester.demo.pdf import build_pdf
from tests.sites.feeds import article, item, rss, stories
from tests.sites.server import Reply
from tests.support import json_lines


def by_title(harvest, **filters):
    return {record.title: record for record in harvest.records(**filters).values()}


def test_an_entry_gives_its_article_its_documents_or_its_own_text(harvest, site):
    site["/opinion.pdf"] = Reply(build_pdf(["The judgment is affirmed."]), "application/pdf")
    site["/order"] = Reply(build_pdf(["The motion is denied."]), "application/pdf")
    site["/landing"] = article("Ferry appeal")
    enclosures = '<enclosure url="/order" type="application/pdf"/><enclosure url="/a.mp3" type="audio/mpeg"/>'
    site["/feed"] = rss(
        *stories(site, "harbour dredging"),
        item("Ferry appeal", "/landing", body='<a href="/opinion.pdf">Opinion</a>', extra=enclosures),
        item("Notice", body="<p>The library is closed on Monday.</p>"),
        item("Episode", "/episode.mp3", body="Notes on the show."),
        item("Local", "file:///nowhere", body="Only these words."),
    )
    feed = f"{site.url}/feed"

    assert harvest.crawl("feeds", feeds=feed).counts == {"listed": 7, "new": 7}

    records = by_title(harvest)
    story = records["harbour dredging"]
    assert (story.date, story.metadata["author"], story.parent) == ("2024-03-05", "Desk Editor", None)
    assert story.pages[0].text.startswith("The council spoke") and story.pages[0].text.endswith("spring.")
    assert "closed on Monday" in records["Notice"].pages[0].text
    assert "Notes on the show" in records["Episode"].pages[0].text
    assert "Only these words" in records["Local"].pages[0].text
    pdfs = harvest.records(mime="application/pdf", where=f"feed={feed}").values()
    assert sorted(pdf.url for pdf in pdfs) == [f"{site.url}/opinion.pdf", f"{site.url}/order"]
    assert {pdf.title for pdf in pdfs} == {"Ferry appeal"}
    assert not site.visits_to("mp3")

    del site.visits[:]
    assert harvest.crawl("feeds", feeds=feed).counts == {}
    assert [(visit.path, visit.status) for visit in site.visits[1:]] == [("/feed", 304)]


def test_an_unavailable_article_is_tried_again_a_bounded_number_of_times(harvest, site):
    site["/late"] = [Reply(status=404), article("ferry prices")]
    site["/feed"] = rss(item("Late", "/late"), item("Never", "/never"), validators=False)
    attempts = {"HARVESTER_MAX_ATTEMPTS": 2}

    harvest.crawl("feeds", feeds=f"{site.url}/feed", status=3, **attempts)
    assert harvest.crawl("feeds", status=3, **attempts).counts == {"listed": 2, "new": 1, "failed": 1}
    harvest.crawl("feeds", feeds=f"{site.url}/feed", **attempts)

    assert len(site.visits_to("/never")) == 2


def test_entries_are_neither_lost_nor_doubled_when_guids_and_links_change(harvest, site):
    for name in ("one", "two", "three"):
        site[f"/{name}"] = article(f"story {name}")
    site["/feed"] = [
        rss(item("Story one", "/one?utm_source=a", guid="1"), item("Story two", "/two", guid="1")),
        rss(
            item("Story three", "/three", guid="1"),
            item("A correction", "/one", guid="9", body="It was Tuesday."),
            item("Story one", "/one?utm_source=b", guid="7"),
            item("Story two", "/two"),
        ),
    ]
    site["/other"] = rss(item("Story two", "/two"))
    harvest.crawl("feeds", feeds=f"{site.url}/feed")

    done = harvest.crawl("feeds", feeds=f"{site.url}/feed,{site.url}/other")

    assert done.counts == {"listed": 4, "new": 2, "unchanged": 2}
    records = by_title(harvest)
    assert "It was Tuesday." in records["A correction"].pages[0].text
    assert len(records["Story two"].metadata["feed"]) == 2
    assert [len(site.visits_to(path)) for path in ("/one", "/two", "/three")] == [1, 1, 1]


def test_links_are_rewritten_by_the_rules_in_the_configuration(harvest, site, tmp_path):
    (tmp_path / "harvester.toml").write_text(
        "[[spiders.feeds.rewrite]]\npattern = '/news/(\\d+)$'\nto = '/print/\\1'\nfeed = 'daily'"
    )
    site["/print/1"], site["/news/2"] = article("ferry prices"), article("school meals")
    site["/daily"], site["/weekly,all"] = rss(item("Ferry", "/news/1")), rss(item("School", "/news/2"))

    harvest.crawl("feeds", feeds=f"{site.url}/weekly,all,{site.url}/daily")

    assert sorted(each.url for each in harvest.records().values()) == [
        f"{site.url}/news/2",
        f"{site.url}/print/1",
    ]


@pytest.mark.parametrize(
    ("section", "complaint"),
    [
        ("rewrite = [{pattern = '(', to = ''}]", "no valid regular expression"),
        ("rewrite = [{pattern = 'a', to = '\\2'}]", "invalid group reference"),
        ("feeds = 'missing.opml'", "missing.opml is no file"),
    ],
)
def test_wrong_arguments_are_refused(harvest, tmp_path, section, complaint):
    (tmp_path / "harvester.toml").write_text(f"[spiders.feeds]\n{section}")
    assert complaint in harvest.crawl("feeds", status=2).stderr


def test_one_wall_behind_many_links_is_quarantined_until_it_lifts(harvest, site, either_database):
    titles = ["harbour dredging", "ferry prices", "school meals", "bridge repairs", "library hours"]
    site["/feed"] = rss(*stories(site, *titles))
    articles = dict(site.answers)
    for number, title in enumerate(titles[:4]):
        site[f"/news/{title.replace(' ', '-')}"] = Reply(
            f"<html><head><title>{title if number % 2 else 'Hetkinen'}</title></head><body>"
            f"<p>Sivusto tarvitsee cookies, ja vain tilaaja voi jatkaa. Pyynto 7f3a9c0de41b88{number}.</p>"
            "</body></html>"
        )

    done = harvest.crawl("feeds", feeds=f"{site.url}/feed", status=3)

    assert done.counts == {"listed": 5, "new": 1, "quarantined": 4}
    assert list(by_title(harvest, status="stored")) == ["library hours"]
    assert not harvest.search("cookies")

    released = by_title(harvest)["harbour dredging"].id
    harvest.run("review", "release", released)
    site.answers |= {path: reply for path, reply in articles.items() if "school" not in path}
    assert harvest.crawl("feeds", status=None).counts["new"] >= 3
    assert released in {hit.id for hit in harvest.search("cookies")}
    assert list(by_title(harvest, status="quarantined")) == ["school meals"]


def test_a_cut_off_feed_gives_its_whole_entries_and_is_read_again(harvest, site):
    whole = rss(item("First"), item("Second"))
    site["/feed"] = [Reply(whole.body[:-40], headers={"ETag": '"same"'}), whole]

    done = harvest.crawl("feeds", feeds=f"{site.url}/feed", status=3)
    assert done.counts["new"] == 1 and "cut off" in done.stderr
    assert harvest.crawl("feeds", feeds=f"{site.url}/feed").counts["new"] == 1
    assert "If-None-Match" not in site.visits_to("/feed")[1].headers


def test_a_dry_run_lists_the_entries_and_changes_nothing(harvest, site):
    site["/feed.xml"] = site["/other.xml"] = rss(*stories(site, "ferry prices"))
    harvest.run("feeds", "add", f"{site.url}/other.xml")

    harvest.crawl("feeds", "-O", "out.jsonl", feeds=f"{site.url}/feed.xml", dry_run=1)

    (record,) = json_lines((harvest.folder / "out.jsonl").read_text())
    assert (record["title"], record["status"]) == ("ferry prices", "pending")
    assert not harvest.records() and not site.visits_to("/news")
    assert "feed.xml" not in harvest.run("feeds", "list").stdout


def test_a_refresh_makes_a_version_only_of_a_changed_text(harvest, site):
    first, second = stories(site, "ferry prices", "school meals")
    site["/feed"] = [rss(first, second, item("Notice", guid="n", body=day)) for day in ("Monday", "Friday")]
    harvest.crawl("feeds", feeds=f"{site.url}/feed")
    site["/news/ferry-prices"] = Reply(article("ferry prices").body.replace("Sport", "Weather"))
    site["/news/school-meals"] = Reply(article("school meals").body.replace("spring", "autumn"))

    assert harvest.crawl("feeds", refresh=1).counts == {"listed": 3, "changed": 2, "unchanged": 1}

    versions = {title: record.version for title, record in by_title(harvest).items()}
    assert versions == {"ferry prices": 1, "school meals": 2, "Notice": 2}
