"""The spider `wayback`, against a loopback archive."""

import gzip
import sqlite3
import time
from contextlib import closing

import pytest

from harvester.demo.pdf import build_pdf
from harvester.exports.naming import Namer
from tests.crawling.harness import Harvest, wait_until
from tests.sites.server import Reply, Site, redirect
from tests.sites.wayback import INDEX, Wayback, replay
from tests.support import json_lines

HOME = "http://example.org/"


def page(words):
    return f"<!doctype html><html><body><p>{words}</p></body></html>"


@pytest.fixture
def crawl(harvest, site):
    return lambda *flags, url="example.org", **given: harvest.crawl(
        "wayback", *flags, url=url, base_url=site.url, **given
    )


def test_a_site_is_rebuilt_as_it_last_was_between_two_dates(harvest, site, crawl):
    archive, report = Wayback(site), build_pdf(["The annual report."])
    archive.capture("http://www.example.org:80/", "2009", page("Too early"))
    archive.capture("http://www.example.org:80/", "2010", page("Superseded"))
    archive.capture("https://example.org/", "20111231235959", page('Welcome <a href="about">in</a>'))
    archive.capture(HOME, "2012", page("Too late"))
    archive.capture(HOME + "about", "2010", page("About us"))
    archive.capture(HOME + "about", "2011", page("Gone"), status=404)
    archive.capture(HOME + "about/", "2010", page("About, the folder"))
    archive.capture(HOME + "about/Annual%20Report.pdf", "2010", report, "application/pdf")
    archive.capture(
        HOME + "news.html?id=7", "2010", gzip.compress(page("News").encode()), Content_Encoding="gzip"
    )
    archive.capture(HOME + "moved", "2010", "Moved", status=301, Location="/web/20100101000000/" + HOME)

    assert crawl(since=2010, until=2011).counts == {"listed": 5, "new": 5}

    home = harvest.records()[f"wayback/{HOME}"]
    assert (home.text, home.links) == ("Welcome in", ["https://example.org/about"])
    assert home.metadata["original_url"] == "https://example.org/"
    assert home.metadata["captured_at"] == "2011-12-31T23:59:59Z"
    harvest.run("export", "files", "--out", "out")
    root = harvest.folder / "out/wayback/example.org"
    assert {str(file.relative_to(root)): file.read_bytes() for file in root.rglob("*.*")} == {
        "index.html": page('Welcome <a href="about">in</a>').encode(),
        "about.html": page("About us").encode(),
        "about/index.html": page("About, the folder").encode(),
        "about/Annual Report.pdf": report,
        "news@id=7.html": page("News").encode(),
    }
    assert len(site.visits_to("/web/")) == 5


def test_each_change_is_a_version_and_no_bytes_are_fetched_twice(harvest, site, crawl):
    archive = Wayback(site)
    for year, words in {
        "2001": "One",
        "2002": "One",
        "2003": "Two",
        "2004": "Three",
        "2005": "Three",
    }.items():
        archive.capture(HOME, year, page(words), revisit=year == "2002")

    crawl()
    assert crawl(captures="all").counts == {"listed": 3, "changed": 2, "unchanged": 1}

    assert sorted(visit.path[5:9] for visit in site.visits_to("/web/")) == ["2001", "2003", "2005"]
    assert [record.text for record in harvest.records().values()] == ["Three"]
    (shown,) = json_lines(harvest.run("show", f"wayback/{HOME}", "--json").stdout)
    assert [version["captured_at"][:4] for version in shown["versions"]] == ["2001", "2003", "2005"]


def test_versions_are_numbered_in_order_of_capture_and_a_style_sheet_keeps_its_name(harvest, site, crawl):
    archive = Wayback(site)
    site.answers[archive.capture(HOME + "a.css", "2001", "p { color: red }", "text/css")].wait = 1
    archive.capture(HOME + "a.css", "2002", "p { color: blue }", "text/css")

    crawl(captures="all")

    (record,) = harvest.records().values()
    assert (record.version, record.text) == (2, "p { color: blue }")
    assert Namer().path_for(record).name == "a.css"


def test_no_capture_leads_out_of_the_archive(harvest, site, crawl):
    archive = Wayback(site)
    with Site("127.0.0.2") as live:
        refresh = f'<meta http-equiv="refresh" content="0; url={live.url}/">'
        archive.capture(HOME + "refresh", "2010", page(refresh + "Moved on"))
        site[archive.capture(HOME + "away", "2010", page("Away"))] = redirect(live.url + "/")
        disguised = f"{live.url}/web/20100101000000id_/{HOME}"
        site[archive.capture(HOME + "disguised", "2010", page("Away"))] = redirect(disguised)
        # A revisit of an error page from before the window looks like any other in the index.
        archive.capture(HOME + "closed", "2010", page("Open"))
        archive.capture(HOME + "closed", "2011", page("Not found"), status=404, revisit=True)

        assert crawl().counts == {"listed": 4, "new": 2, "skipped": 2}

    assert not live.visits
    assert [record.text for record in harvest.records(status="stored").values()] == ["Open", "Moved on"]


def test_the_recorded_index_is_read_to_its_end(harvest, site, crawl, data):
    site[INDEX] = replay(site, data)["search_multipage"]
    rows = {
        tuple(line.split())
        for body in (data / "sources/wayback").glob("search_multipage.*.body")
        for line in body.read_text().splitlines()
    }
    latest = max(row[1] for row in rows if row[4:5] == ("200",))

    crawl("-O", "listed.jsonl", url="cnn.com", match="exact", since="2001-04-10", until="2001-05", dry_run=1)

    (listed,) = json_lines((harvest.folder / "listed.jsonl").read_text())
    assert (listed["id"], f"/web/{latest}id_/" in listed["url"]) == ("wayback/http://cnn.com/", True)
    asked = site.visits_to(INDEX)
    assert len(asked) == 15
    assert (asked[-1].query["from"], asked[-1].query["to"]) == (["20010410000000"], ["20010531235959"])


def test_the_recorded_playbacks_are_told_apart(harvest, site, crawl, data):
    archive = Wayback(site, rows_a_page=100)
    for moment, original in {
        "20180808094144": "https://www.epa.gov/ghgreporting/san5779-factsheet",
        "20170929002712": "https://nationalpost.com/health/",
        "201709290027": "https://this-is-not-real-url.whatever/",
        "20150509080314": "https://www.fws.gov/birds/",
        "20150129034904": "http://www.reddit.com/r/PokemonGiveaway",
        "20200925075402": "https://link.springer.com/article/10.1007/s00382-012-1331-2",
    }.items():
        archive.capture(
            original, moment.ljust(13, "1").ljust(14, "2"), "The recording takes this one's place."
        )
    archive.capture("http://www.fws.gov/birds/", "20150503090125", page("Birds"))
    replay(site, data)

    crawl(status=3)

    records = {id_.split("/")[3]: record for id_, record in harvest.records().items()}
    epa = records.pop("epa.gov")
    assert (epa.status, epa.size, epa.metadata["captured_at"]) == ("stored", 40310, "2018-08-08T10:45:00Z")
    assert records.pop("fws.gov").metadata["captured_at"] == "2015-05-03T09:01:25Z"
    for host, (status, words) in {
        "nationalpost.com": ("failed", "a page of its own"),
        "this-is-not-real-url.whatever": ("failed", "404"),
        "reddit.com": ("skipped", "answered 429 then"),
        "link.springer.com": ("failed", "never reach a page"),
    }.items():
        assert (records[host].status, records[host].sha256) == (status, None)
        assert words in records[host].reason
    assert len(site.visits_to("reddit")) == 1


def test_a_neighbour_from_outside_the_dates_is_not_kept(site, crawl):
    archive = Wayback(site)
    site[archive.capture(HOME, "2010", page("Lost"))] = redirect(archive.capture(HOME, "2009", page("Old")))
    assert crawl(since=2010).counts == {"listed": 1, "skipped": 1}


@pytest.mark.parametrize(
    ("answer", "alarm"),
    [
        (Reply("AdministrativeAccessControlException: Blocked Site Error", status=403), "may be excluded"),
        (Reply(page("Temporarily offline")), "not a list of captures"),
        (Reply(), "no good capture"),
    ],
)
def test_an_index_without_captures_is_an_alarm(site, crawl, answer, alarm):
    site[INDEX] = answer
    assert alarm in crawl(dry_run=1, status=3).stderr


def test_the_published_limits_are_kept(harvest, site):
    Wayback(site, rows_a_page=1).capture(HOME, "2010", page("Home"))
    site[INDEX] = [site.answers[INDEX], Reply(status=429)]

    def pause():
        with closing(sqlite3.connect(harvest.archive / "catalog.sqlite")) as catalog:
            return catalog.execute("SELECT max(paused_until) FROM hosts").fetchone()[0] - time.time()

    with harvest.start("wayback", url="example.org", base_url=site.url, DOWNLOAD_DELAY=None):
        wait_until(lambda: len(site.visits_to(INDEX)) == 2 and pause() > 45)

    first, second = site.visits_to(INDEX)
    assert second.at - first.at >= 60 / 24


def test_the_latest_whole_capture_is_taken(tmp_path, site):
    harvest, archive = Harvest(tmp_path), Wayback(site)
    cut = {"Warning": '299 wayback content truncated by "length"'}
    for name in ("cut", "lost", "busy"):
        archive.capture(HOME + name, "1999", page("Superseded"))
        archive.capture(HOME + name, "2000", page("Whole"))
    for year in range(2001, 2015):
        archive.capture(HOME + "cut", str(year), page("Who"), **cut)
    site[archive.capture(HOME + "lost", "2010", page("Lost"))] = Reply(status=404)
    site[archive.capture(HOME + "busy", "2010", page("Latest"))] = Reply(status=500)
    archive.capture(HOME + "only", "2010", page("Never who"), **cut)

    harvest.crawl("wayback", url="example.org", base_url=site.url, status=3)

    records = {id_.rpartition("/")[2]: record for id_, record in harvest.records().items()}
    for name, why in {"cut": "not whole", "lost": "404"}.items():
        assert (records[name].text, records[name].metadata["captured_at"][:4]) == ("Whole", "2000")
        assert why in records[name].metadata["fallback"]
    assert (records["busy"].status, records["only"].status) == ("failed", "quarantined")
    assert "not whole" in records["only"].reason


def test_an_index_that_times_out_is_asked_for_less_and_read_on_by_the_next_run(tmp_path, site):
    harvest, archive = Harvest(tmp_path), Wayback(site)
    for name, year in [("a", "2010"), ("b", "2010"), ("c", "2010"), ("c", "2011"), ("d", "2010")]:
        archive.capture(HOME + name, year, page(f"{name} in {year}"))
    index, given = site.answers[INDEX], {"url": "example.org", "base_url": site.url, "captures": "all"}
    site[INDEX] = [index, Reply(status=504)]

    done = harvest.crawl("wayback", **given, status=3)
    assert done.counts["new"] == 2 and "goes on from there" in done.stderr

    del site.visits[:]
    site[INDEX] = lambda visit: index(visit) if int(visit.query["limit"][0]) < 1000 else Reply(status=504)
    harvest.crawl("wayback", **given)
    assert all("resumeKey" in visit.query for visit in site.visits_to(INDEX))
    assert [(each.text, each.version) for each in harvest.records().values()][2:] == [
        ("c in 2011", 2),
        ("d in 2010", 1),
    ]
    assert harvest.crawl("wayback", **given).counts == {"listed": 5, "unchanged": 5}
