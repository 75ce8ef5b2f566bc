"""The spider for any site, in real crawls."""

import gzip
from collections import Counter
from types import SimpleNamespace

import pytest

from harvester.config import load_config
from harvester.demo.pdf import build_pdf
from harvester.errors import UsageError
from harvester.sources.site import arguments, traps
from harvester.sources.site.arguments import matches
from tests.crawling.harness import Harvest, wait_until
from tests.sites.server import Reply, Site, redirect
from tests.support import json_lines

SCRIPTED = """<meta charset=windows-1252>
<a href=/b.pdf>Guide</a><ul id=list></ul><footer><a href=/privacy.pdf>Privacy</a></footer><script>
fetch('/api').then(r => r.text()).then(html => document.getElementById('list').innerHTML = html)</script>"""


def pdf(words="The pier is to be mended."):
    return Reply(build_pdf([words]), "application/pdf", validators=True)


def page(*hrefs):
    return Reply("".join(f'<p><a href="{href}">Paper {href}</a>' for href in hrefs))


def paths(harvest, site):
    return {
        record.url.removeprefix(site.url)
        for record in harvest.records().values()
        if record.status == "stored"
    }


@pytest.fixture(scope="module")
def court(tmp_path_factory):
    """A dry run and two real ones. Before the second, two listings lose documents."""
    harvest = Harvest(tmp_path_factory.mktemp("court"))
    with Site() as site, Site("127.0.0.2") as other:
        row = "<tr><td>3/{0}/2024<td>23-10{0}<td><a href=/case/{0}>Ames v. Town {0}</a>"
        row += '<td><a href="{1}">View</a>'
        hrefs = {n: f"/get?id={n}" for n in range(1, 8)} | {8: f"{other.url}/media/8"}
        site["/list"] = Reply(
            "<nav><a href=/about>About</a></nav><a href=/contact>Contact</a> <a href=/gone>Old</a>"
            f"<table>{''.join(row.format(*each) for each in hrefs.items())}</table><a href=?page=2>Next</a>"
        )
        site["/list?page=2"] = page("/a.pdf")
        site["/notes"], site["/forms"] = page("/b.pdf"), page(*(f"/form{n}.pdf" for n in range(6)))
        site["/scripted"], site["/api"] = Reply(SCRIPTED), Reply("<li><a href=/c.pdf>Müller v. Cole</a>")
        site["/get?id=2"] = site["/contact"] = site["/about"] = page("/secret.pdf")
        site.answers |= {f"/case/{n}": page("/secret.pdf") for n in hrefs}
        files = ["/get", "/a.pdf", "/b.pdf", "/c.pdf", "/privacy.pdf", *(f"/form{n}.pdf" for n in range(6))]
        site.answers |= {path: pdf(path) for path in files}
        other["/media/8"] = pdf()
        url = ",".join(site.url + path for path in ("/list", "/notes", "/forms", "/scripted"))
        runs = SimpleNamespace(site=site, other=other, harvest=harvest)
        runs.dry = harvest.crawl("site", url=f"{site.url}/list", dry_run=1)
        runs.dry_left_archive = harvest.archive.exists()
        site.visits.clear()
        harvest.crawl("site", url=url)
        runs.first_visits = Counter(visit.target for visit in site.visits)
        site.visits.clear()
        site["/notes"], site["/forms"] = page(), page("/form1.pdf")
        runs.second = harvest.crawl("site", url=url, status=3)
        yield runs


def test_documents_are_found_without_an_ending_and_elsewhere_and_navigation_is_not(court):
    assert paths(court.harvest, court.site) == {
        *(f"/get?id={n}" for n in (1, 3, 4, 5, 6, 7)),
        *(f"/form{n}.pdf" for n in range(6)),
        *("/a.pdf", "/b.pdf", "/c.pdf", "/privacy.pdf", f"{court.other.url}/media/8"),
    }


def test_a_record_has_what_its_row_says(court):
    record = court.harvest.records()[f"site/{court.site.url}/get?id=5"]
    assert (record.title, record.date, record.metadata["docket"]) == (
        "Ames v. Town 5",
        "2024-03-05",
        "23-105",
    )
    assert record.metadata["row"] == "3/5/2024 23-105 Ames v. Town 5 View"
    assert record.metadata["listing"] == f"{court.site.url}/list"


def test_a_list_that_comes_by_script_is_rendered(court):
    assert court.harvest.records()[f"site/{court.site.url}/c.pdf"].title == "Müller v. Cole"
    assert court.first_visits["/api"] == 1


def test_a_few_links_stand_for_their_like_and_none_is_probed_again(court):
    assert [court.first_visits[path] for path in ("/about", "/contact", "/gone", "/get?id=5")] == [0, 1, 1, 1]
    assert sum(count for path, count in court.first_visits.items() if path.startswith("/case/")) == 3
    again = {visit.target for visit in court.site.visits} - {"/robots.txt"}
    assert again == {"/list", "/list?page=2", "/notes", "/forms", "/scripted", "/api"}


def test_a_listing_that_gives_none_or_far_fewer_is_an_alarm(court):
    alarms = [line for line in court.second.stderr.splitlines() if line.startswith("Alarm")]
    assert len(alarms) == 2
    assert "/notes gave 1 document before, and now gives none" in court.second.stderr
    assert "/forms gave 6 documents before, and now gives 1" in court.second.stderr


def test_a_dry_run_shows_a_table_and_stores_nothing(court):
    lines = [" ".join(line.split()) for line in court.dry.stdout.splitlines()]
    assert lines[:2] == [
        "date docket title address",
        f"2024-03-01 23-101 Ames v. Town 1 {court.site.url}/get?id=1",
    ]
    assert lines[-1].endswith("/a.pdf")
    assert not court.dry_left_archive


def test_a_dry_run_from_robots_txt_meets_a_file_and_ends_at_its_limit(harvest, site):
    site["/robots.txt"] = Reply(f"Sitemap: {site.url}/map.txt", "text/plain")
    site["/map.txt"] = Reply(f"{site.url}/budget\n{site.url}/list\n", "text/plain")
    site["/budget"], site["/list"] = pdf(), page("/1.pdf", "/2.pdf", "/3.pdf")
    urls = f"{site.url}/budget,{site.url}/robots.txt"
    shown = harvest.crawl("site", url=urls, dry_run=1, limit=3).stdout.splitlines()[1:]
    assert [line.rpartition("/")[2] for line in shown] == ["budget", "1.pdf", "2.pdf"]


def test_a_pager_that_is_no_longer_found_is_an_alarm_once(harvest, site):
    site["/"] = Reply("<a href=/a.pdf>A</a> <a href=/two>Next</a>")
    site["/two"] = page(*(f"/{n}.pdf" for n in range(5)))
    harvest.crawl("site", url=site.url, list_only=1)
    site["/"] = Reply("<a href=/a.pdf>A</a> <button>Load more</button>")
    done = harvest.crawl("site", url=site.url, list_only=1, status=3)
    assert "gave 6 documents before, and now gives 1" in done.stderr
    assert "lists more behind a button" in done.stderr
    harvest.crawl("site", url=site.url, list_only=1)


def test_a_selector_that_finds_nothing_is_named(harvest, site):
    (harvest.folder / "harvester.toml").write_text(
        f'[sites.rows]\nurl = "{site.url}"\nrow = "li"\n'
        f'[sites.cells]\nurl = "{site.url}"\nrow = "p"\ntitle = "a"\ndate = "b"\nfields.judge = "u"\n'
    )
    site["/"], site["/two"] = Reply("<p><a href=/a.pdf>A</a></p><a href=/two>Next</a>"), page()
    assert "Alarm: With row='li'" in harvest.crawl("site", site="rows", dry_run=1, status=3).stderr
    said = harvest.crawl("site", site="cells", dry_run=1, status=3).stderr
    assert said.count("Alarm:") == 1
    assert "date='b' gave no document a date" in said
    assert "fields.judge='u' found nothing" in said
    assert "crawl site -a site=rows" in harvest.crawl("rows", status=2).stderr


def test_depth_and_follow_bound_the_walk_and_pages_can_be_kept(harvest, site):
    with Site("127.0.0.2") as other:
        site["/"] = page("/in/one", "/out/one", "/in/away", "/in/dead", f"{other.url}/in/")
        site["/in/one"], site["/in/two"] = page("/in/two", "/in/budget"), page("/in/three", "/2.pdf")
        site["/in/away"], other["/in/"] = redirect(f"{other.url}/in/"), page("/theirs.pdf")
        site["/2.pdf"], site["/in/budget"] = pdf(), pdf("The budget.")
        site["/out/one"] = site["/in/three"] = page("/never.pdf")
        done = harvest.crawl("site", url=site.url, depth=2, follow="/in/*", pages=1)
    assert paths(harvest, site) == {"/", "/in/one", "/in/two", "/2.pdf", "/in/budget"}
    assert harvest.records()[f"site/{site.url}/in/budget"].title == "Paper /in/budget"
    (shown,) = json_lines(harvest.run("show", f"site/{site.url}/in/one", "--json").stdout)
    assert shown["versions"][0]["http_status"] == 200
    assert [len(site.visits_to(path)) for path in ("/in/one", "/in/budget")] == [1, 1]
    assert "/in/dead is left out" in done.stderr


def test_traps_end_with_a_warning(harvest, site):
    def month(visit):
        n = int(visit.query["month"][0])
        days = (f"/agenda?day={n}x{day}" for day in range(3))
        return page(f"/events?month={n + 1}", f"/events?month={n - 1}", *days)

    def pager(visit):
        n = int(visit.query["page"][0])
        return Reply(f"Page {n} <a href=/a.pdf>A</a> <a href=?page={n + 1}>Next</a>")

    site["/"] = page("/events?month=0", "/list?page=1", "/x/", "/own?t=0", "/php?PHPSESSID=0", "/on/2020-01")
    site["/events"], site["/list"], site["/a.pdf"] = month, pager, pdf()
    site["/agenda"] = Reply("<p>No sittings.")
    site.answers |= {"/" + "x/" * n: page("x/") for n in range(1, 9)}
    site["/own"] = lambda visit: Reply(f"<a href=/own?t={len(site.visits)}>Home</a>")
    site["/php"] = lambda visit: Reply(f"<a href=/php?PHPSESSID={len(site.visits)}>Home</a>")
    site["/on/2020-01"] = Reply("<a href=/on/2999-01>Next</a>")
    done = harvest.crawl("site", url=site.url, depth=100000)
    assert done.counts == {"listed": 1, "new": 1}
    assert done.stderr.count("seems to be a trap") == 7
    for view in ("/events", "/agenda"):
        assert traps.MOST_BARREN_VIEWS <= len(site.visits_to(view)) <= traps.MOST_BARREN_VIEWS + 4
    assert [len(site.visits_to(path)) for path in ("/list", "/own", "/x/", "/php")] == [21, 21, 3, 1]


def test_a_sitemaps_lastmod_says_what_to_fetch_again(harvest, site, either_database):
    def sitemap(kind, tag, entries):
        rows = (
            f"<{tag}><loc>{site.url}{path}</loc><lastmod>{at}</lastmod></{tag}>"
            for path, at in entries.items()
        )
        return (
            f'<{kind} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{"".join(rows)}</{kind}>'.encode()
        )

    def publish(at):
        index = sitemap("sitemapindex", "sitemap", {"/new.xml.gz": at, "/old.xml": "2020"})
        new = sitemap(
            "urlset", "url", {"/a.pdf": at, "/b.pdf": "2020", "/get/1": at, "/news": at, "/past": "2020"}
        )
        site["/sitemap.xml"] = Reply(index, "application/xml")
        site["/new.xml.gz"] = Reply(gzip.compress(new), "application/gzip")
        site["/a.pdf"], site["/get/1"], site["/news"] = pdf(f"Of {at}."), pdf(f"By {at}."), page(f"/{at}.pdf")
        site[f"/{at}.pdf"] = pdf(at)
        site.visits.clear()
        return harvest.crawl("site", url=f"{site.url}/sitemap.xml").counts

    site["/old.xml"] = Reply(sitemap("urlset", "url", {"/c.pdf": "2020"}), "text/xml")
    site["/b.pdf"], site["/c.pdf"], site["/past"] = pdf("B"), pdf("C"), page()
    assert publish("2023") == {"listed": 5, "new": 5}
    assert publish("2024") == {"listed": 4, "new": 1, "changed": 2, "unchanged": 1}
    assert not {"/old.xml", "/b.pdf", "/past"} & {visit.path for visit in site.visits}


def test_a_killed_walk_goes_on_where_it_stopped(harvest, site):
    for n in range(1, 64):
        site[f"/p/{n}"] = page(f"/p/{2 * n}", f"/p/{2 * n + 1}") if n < 32 else page(f"/{n % 4}.pdf")
    site.answers |= {f"/{n}.pdf": pdf(f"Paper {n}") for n in range(4)}
    usual, site["/p/40"] = site.answers["/p/40"], Reply(wait=60)
    with harvest.start("site", url=f"{site.url}/p/1", depth=9):
        wait_until(lambda: site.visits_to("/p/40"))
    site["/p/40"] = usual
    harvest.crawl("site", url=f"{site.url}/p/1", depth=9)
    visits = Counter(visit.path for visit in site.visits_to("/p/"))
    assert len(visits) == 63
    assert visits.total() <= 63 + 4
    assert paths(harvest, site) == {f"/{n}.pdf" for n in range(4)}


def test_a_section_gives_selectors_a_name_and_a_delay_which_a_worker_knows_too(harvest, site):
    (harvest.folder / "harvester.toml").write_text(
        f'[sites.brill]\nurl = "{site.url}/one"\ndelay = 1.5\nrow = ".r"\nlink = "a.get"\ntitle = "i"\n'
        'date = "b"\nnext = ".on"\nfields.judge = "u"\n'
    )
    row = "<p class=r><i>Tolls</i> <b>25/3/2021</b> <u>Moss</u> <a href=/no.pdf>A v. B</a>"
    row += "<a class=get href={}>x</a>"
    site["/one"] = Reply(row.format("/1.html") + "<p><a class=on href=/two>on</a> <a href=/three>Next</a>")
    site["/two"], site["/1.html"] = Reply(row.format("/1.html")), Reply("<p>The toll is raised.")
    harvest.crawl("site", site="brill", list_only=1, DOWNLOAD_DELAY=None, ROBOTSTXT_OBEY=0)
    assert min(site.gaps()) >= 1.5
    harvest.crawl("worker", ROBOTSTXT_OBEY=0)
    (record,) = harvest.records().values()
    assert (record.id, record.status) == (f"brill/{site.url}/1.html", "stored")
    assert (record.title, record.date, record.metadata["judge"]) == ("Tolls", "2021-03-25", "Moss")
    assert [visit.path for visit in site.visits] == ["/one", "/two", "/1.html"]


def test_documents_names_them_even_if_they_are_pages(harvest, site):
    site["/"], site["/op/12.html"] = (
        page("/op/12.html", "/op/index.html", "/a.pdf", "/n/1"),
        Reply("<p>Affirmed."),
    )
    harvest.crawl("site", url=site.url, documents=r"/op/\d{1,3}\.html")
    assert paths(harvest, site) == {"/op/12.html"}
    assert not site.visits_to("/n/1")


@pytest.mark.parametrize(
    ("section", "complaint"),
    [
        ("[sites.bril]", "Did you mean 'bril'"),
        ('[sites.brill]\nrows = "tr"', "Did you mean 'row'"),
        ('[sites.brill]\nrow = "tr["', "expected a CSS selector"),
        ('[sites.brill]\nfields = "tr"', "fields.NAME"),
        ('[sites.brill]\ndocuments = "/op/\\d+"', "single ones if they hold"),
        ("[sites.brill]\ndelay = -1", "expected seconds"),
        ('[sites]\nurl = "x"', r"under a heading \[sites.NAME\]"),
        ("", r"needs a section \[sites.brill\]"),
    ],
)
def test_a_faulty_section_is_refused(tmp_path, section, complaint):
    (file := tmp_path / "harvester.toml").write_text(section)
    with pytest.raises(UsageError, match=complaint):
        arguments.read_section(load_config("site", {"HARVESTER_CONFIG": file}), "brill", ["url"])


def test_a_selector_may_be_pasted_with_no_break_spaces(tmp_path):
    (file := tmp_path / "harvester.toml").write_text('[sites.brill]\nrow = "table\xa0tr"')
    section = arguments.read_section(load_config("site", {"HARVESTER_CONFIG": file}), "brill", [])
    assert section.selectors.row == "table tr"


def test_an_address_keeps_its_own_commas():
    assert arguments.addresses("http://a.test/?x=1,2, http://b.test/") == [
        "http://a.test/?x=1,2",
        "http://b.test/",
    ]


@pytest.mark.parametrize(
    ("pattern", "meant", "other"),
    [
        (".pdf", "/a.pdf", "/pdf/index.html"),
        ("/2024/*", "/2024/a", "/20245"),
        ("/op/.*html", "/op/1.html", "/op.html"),
        ("get?id=", "/get?id=1", "/get"),
        (r"/\d+$", "/12", "/12/a"),
    ],
)
def test_a_pattern_matches_what_it_says_and_no_more(pattern, meant, other):
    assert [matches(f"http://a.test{path}", [pattern]) for path in (meant, other)] == [True, False]
