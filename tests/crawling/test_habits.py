"""Scrapy's habits keep every guarantee."""

import io
import json
import subprocess
import sys
import zipfile
from collections import Counter
from types import SimpleNamespace

import pytest

from harvester.crawling.http.chromium import find_chromium
from tests.crawling.harness import Harvest, shelve
from tests.sites.server import Reply, Site
from tests.support import environment, lacking

ROBOTS = "User-agent: *\nDisallow: /private\n"
OUTSIDE_SPIDER = """
from harvester.crawling.source import Source
from tests.crawling.spiders import shelf

class SlowSource(Source):
    delay = 1.6

class OutsideSpider(shelf.ShelfSpider):
    name = "outside"
    source = SlowSource()
"""


def lines(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


def links(*paths):
    return Reply("<html><body><p>A page.</p>" + "".join(f'<a href="{path}">On</a>' for path in paths))


def text(words):
    return Reply(words, "text/plain")


def visited(site):
    return Counter(visit.path for visit in site.visits if visit.path != "/robots.txt")


@pytest.fixture(scope="module")
def custom(tmp_path_factory):
    harvest = Harvest(tmp_path_factory.mktemp("custom"))
    (harvest.folder / "harvester.toml").write_text(
        '[settings]\nITEM_PIPELINES = {"tests.crawling.spiders.habits.After" = 900}\n'
    )
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as box:
        box.writestr("inner.txt", "Words within.")
    with Site() as site:
        site["/robots.txt"] = text(ROBOTS + "Crawl-delay: 0.2")
        site["/spare"] = text("Spare words.")
        shelve(site, {"/box.zip": Reply(packed.getvalue(), "application/zip"), "/draft": "Rough words."})
        done = harvest.crawl("custom", "-O", "out.jsonl", base_url=site.url, STATS_DUMP=1, status=3)
    return SimpleNamespace(harvest=harvest, folder=harvest.folder, site=site, done=done)


def test_an_operators_middlewares_run_beside_ours(custom):
    assert {visit.headers["X-Stamp"] for visit in custom.site.visits} == {"yes"}
    assert f"{custom.site.url}/shelf" in lines(custom.folder / "pages.jsonl")
    assert min(custom.site.gaps()) >= 0.2
    assert f"The listing {custom.site.url}/lost was lost" in custom.done.stderr
    assert not custom.site.visits_to("/private")


def test_a_pipeline_before_ours_gets_only_jobs_and_one_after_gets_records(custom):
    assert lines(custom.folder / "before.jsonl") == ["Job"] * 3
    stored = ["custom/box.zip", "custom/box.zip!/inner.txt", "custom/spare"]
    assert sorted(lines(custom.folder / "after.jsonl")) == stored
    assert sorted(record["id"] for record in lines(custom.folder / "out.jsonl")) == stored


def test_a_dropped_item_is_skipped(custom):
    draft = custom.harvest.records()["custom/draft"]
    assert (draft.status, draft.reason) == ("skipped", "A pipeline dropped it: Only a draft.")


def test_the_stats_have_the_runs_counts_and_the_downloaders(custom):
    counts = {"harvester/listed": 3, "harvester/new": 2, "harvester/skipped": 1, "harvester/alarms": 1}
    for name, count in (counts | {"downloader/request_count": len(custom.site.visits)}).items():
        assert f"'{name}': {count}," in custom.done.stderr


def test_loops_end_but_other_callbacks_and_data_are_asked_for(harvest, site):
    for number in range(5):
        site[f"/{number}"] = links("/0", f"/{number}", f"/{number + 1}")
    expected = {"/kwargs": 2, "/meta": 2, "/partial": 2, "/lambda": 2, "/callback": 2, "/unfiltered": 3}
    for path in expected:
        site[path] = links()
    done = harvest.crawl("walk", base_url=site.url, DEPTH_LIMIT=2)
    assert visited(site) == expected | {"/0": 1, "/1": 1, "/2": 1}
    assert done.stderr.count("is asked for again") == 1


def test_a_crawl_spider_ends_keeps_its_pages_and_reports_a_lost_one(harvest, site):
    site["/"], site["/a"], site["/b"] = links("/a"), links("/b", "/a"), links("/a", "/lost")
    done = harvest.crawl("rules", base_url=site.url, status=3)
    assert visited(site) == {"/": 1, "/a": 1, "/b": 1, "/lost": 1}
    assert harvest.statuses() == {"rules/a": "stored", "rules/b": "stored"}
    assert f"{site.url}/lost was lost" in done.stderr
    assert not list(harvest.archive.glob("incoming/*"))


def test_a_sitemap_spider_ends(harvest, site):
    maps = "".join(f"<sitemap><loc>{site.url}/{name}.xml</loc></sitemap>" for name in ("sitemap", "pages"))
    site["/sitemap.xml"] = Reply(f"<sitemapindex>{maps}</sitemapindex>", "text/xml")
    site["/pages.xml"] = Reply(f"<urlset><url><loc>{site.url}/a</loc></url></urlset>", "text/xml")
    site["/a"] = Reply("Żółta łódź płynie.".encode("iso-8859-2"), "text/plain; charset=iso-8859-2")
    harvest.crawl("map", base_url=site.url)
    assert visited(site) == {"/sitemap.xml": 1, "/pages.xml": 1, "/a": 1}
    assert harvest.records()["map/a"].pages[0].text == "Żółta łódź płynie."


def test_a_stock_spider_is_polite_and_is_told_that_nothing_is_archived(harvest, site):
    site["/robots.txt"], site["/open"] = text(ROBOTS), text("Open.")
    done = harvest.crawl("stock", "-O", "out.jsonl", base_url=site.url)
    assert lines(harvest.folder / "out.jsonl") == [{"text": "Open."}]
    assert [visit.path for visit in site.visits] == ["/robots.txt", "/open"]
    assert all(visit.headers["User-Agent"].startswith("Harvester/") for visit in site.visits)
    assert "nothing that it finds is archived" in done.stderr
    assert "Traceback" not in done.stderr
    assert not harvest.archive.exists()


@pytest.mark.parametrize("command", [("fetch",), ("shell", "-c", "response and response.text")])
@pytest.mark.parametrize(("path", "flags"), [("/open", ("--spider", "shelf")), ("/private", ())])
def test_shell_and_fetch_obey_robots_txt_and_start_no_run(harvest, site, command, path, flags):
    site["/robots.txt"], site[path] = text(ROBOTS), text("The words.")
    settings = ("-s", "SPIDER_MODULES=tests.crawling.spiders", "-s", "DOWNLOAD_DELAY=0")
    done = subprocess.run(
        [sys.executable, "-m", "scrapy", *command, *flags, *settings, site.url + path],
        cwd=harvest.folder,
        env=environment(SCRAPY_SETTINGS_MODULE="harvester.settings"),
        capture_output=True,
        text=True,
        timeout=90,
    )
    assert done.returncode == 0, done.stderr
    assert ("The words." in done.stdout) == (path in visited(site)) == (path == "/open")
    assert ("robots.txt forbids" in done.stderr) == (path == "/private")
    assert site.visits[0].headers["User-Agent"].startswith("Harvester/")
    assert not harvest.archive.exists()


def test_playwright_meta_renders_a_page_politely(harvest, site):
    if not find_chromium(None):
        lacking("Chromium is not installed")
    site["/robots.txt"] = text(ROBOTS + "Crawl-delay: 0.2")
    site["/links"], site["/a"] = Reply('<a href="/a">A</a>'), text("Found by a script.")
    with Site("127.0.0.2") as scripts:
        scripts["/fill.js"] = Reply(
            "fetch('/private'); fetch('/links').then(r => r.text()).then(t => document.body.innerHTML = t)",
            "text/javascript",
        )
        site["/shelf"] = Reply(f'<html><body><script src="{scripts.url}/fill.js"></script>')
        harvest.crawl("rendered", base_url=site.url)
    assert harvest.statuses() == {"rendered/a": "stored"}
    assert visited(site) == {"/shelf": 1, "/links": 1, "/a": 1}
    assert min(site.gaps()) >= 0.2


@pytest.fixture(scope="module")
def details(tmp_path_factory):
    """Listed by one run, fetched by a worker as far as it can, and finished by the spider."""
    harvest = Harvest(tmp_path_factory.mktemp("details"))
    with Site() as site, Site("127.0.0.2") as proxy:
        site["/shelf"] = text(proxy.url)
        site["/plain"] = site["/keyed"] = proxy["/proxied"] = text("Some words.")
        harvest.crawl("details", base_url=site.url, list_only=1)
        worker = harvest.crawl("worker", status=3)
        after_worker = harvest.statuses()
        harvest.crawl("details", base_url=site.url)
    return SimpleNamespace(harvest=harvest, site=site, proxy=proxy, worker=worker, after_worker=after_worker)


def test_documents_get_the_referer_and_what_their_listing_names(details):
    (plain,), (keyed,) = details.site.visits_to("/plain"), details.site.visits_to("/keyed")
    assert plain.headers["Referer"] == f"{details.site.url}/shelf?page=2"
    assert plain.headers["Accept-Language"] == "cy"
    assert keyed.headers["X-Door"] == "hunter2"
    (proxied,) = details.proxy.visits_to("/proxied")
    assert proxied.headers["Proxy-Authorization"] == "Basic bWU6aHVudGVyMg=="
    assert set(details.harvest.statuses().values()) == {"stored"}


def test_no_secret_is_stored_so_a_worker_leaves_such_documents(details):
    files = [file for file in details.harvest.archive.rglob("*") if file.is_file()]
    assert not [file for file in files if b"hunter2" in file.read_bytes()]
    pending = {name for name, status in details.after_worker.items() if status == "pending"}
    assert pending == {"details/keyed", "details/proxied"}
    assert "they need X-Door" in details.worker.stderr


def test_a_document_may_bring_its_bytes(details):
    assert details.after_worker["details/brought"] == "stored"
    assert details.harvest.records()["details/brought"].pages[0].text == "Words that were never served."
    assert not details.site.visits_to("/brought")


def test_dates_become_iso(details):
    records = details.harvest.records()
    assert records["details/plain"].date == "2024-07-16"
    assert records["details/proxied"].date == "2024-07-16T10:00:00Z"
    assert records["details/keyed"].date is None
    assert records["details/keyed"].metadata["date_as_written"] == "forthcoming"
    assert not details.harvest.records(since="2030")


def test_an_outside_source_is_named_in_the_file_and_a_worker_without_it_waits(harvest, site):
    (harvest.folder / "outside.py").write_text(OUTSIDE_SPIDER)
    file = harvest.folder / "harvester.toml"
    file.write_text(f'[settings]\nSPIDER_MODULES = ["outside"]\n[spiders.outside]\nbase_url = "{site.url}"')
    shelve(site, {"/a": "Some words."})
    harvest.crawl("outside", list_only=1, SPIDER_MODULES=None)
    harvest.crawl("reprocess", SPIDER_MODULES=None)

    file.unlink()
    assert "Documents of 'outside' stay pending" in harvest.crawl("worker", status=3).stderr
    assert harvest.statuses() == {"outside/a": "pending"}

    site.visits.clear()
    file.write_text('[settings]\nHARVESTER_SOURCES = {outside = "outside.SlowSource"}')
    harvest.crawl("worker", DOWNLOAD_DELAY=None)
    assert harvest.statuses() == {"outside/a": "stored"}
    assert min(site.gaps()) >= 1.6


def test_scrapy_lists_an_outside_spider_so_that_scrapyd_will_start_it(harvest):
    (harvest.folder / "outside.py").write_text(OUTSIDE_SPIDER)
    (harvest.folder / "harvester.toml").write_text('[settings]\nSPIDER_MODULES = ["outside"]')
    variables = environment() | {"SCRAPY_SETTINGS_MODULE": "harvester.settings"}

    listed = subprocess.check_output(
        [sys.executable, "-m", "scrapy", "list"], cwd=harvest.folder, env=variables
    )

    assert {b"outside", b"site"} <= set(listed.split())


def test_a_missing_spider_module_is_named(harvest):
    done = harvest.crawl("worker", SPIDER_MODULES="nowhere", status=2)
    assert "SPIDER_MODULES cannot be loaded: No module named 'nowhere'" in done.stderr


def test_crawl_takes_the_archive_flag(harvest):
    harvest.crawl("feeds", "--archive", "elsewhere")
    assert (harvest.folder / "elsewhere").is_dir()
    assert not harvest.archive.exists()
