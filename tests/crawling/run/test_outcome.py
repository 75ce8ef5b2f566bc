"""Arguments, settings, the summary and the exit status."""

import os
import pty
import subprocess
import sys

import pytest

from tests.crawling.harness import shelve
from tests.sites.server import Reply
from tests.support import ROOT, environment, json_lines


@pytest.mark.parametrize(
    ("spider", "given", "message"),
    [
        ("shelv", {}, "Did you mean 'shelf'"),
        ("shelf", {"refersh": 1}, "Did you mean 'refresh'"),
        ("shelf", {"limit": "many"}, "limit='many'"),
        ("shelf", {"HARVESTER_ORC": "never"}, "Did you mean 'HARVESTER_OCR'"),
        ("shelf", {"DOWNLOAD_DELAY": "-1"}, "DOWNLOAD_DELAY"),
    ],
)
def test_wrong_arguments_are_refused_before_the_first_request(harvest, site, spider, given, message):
    done = harvest.crawl(spider, base_url=site.url, status=2, **given)
    assert (message in done.stderr, "Traceback" in done.stderr) == (True, False)
    assert (site.visits, harvest.archive.exists()) == ([], False)


@pytest.mark.parametrize(
    ("listing", "message"), [(Reply(status=404), "404"), (Reply("<p>Moved"), "no links")]
)
def test_a_lost_or_empty_listing_is_an_alarm(harvest, site, listing, message):
    site["/shelf"] = listing
    assert message in harvest.crawl("shelf", base_url=site.url, status=3).stderr.rpartition("Alarm:")[2]
    assert message in harvest.run("status", "--check", status=3).stdout


@pytest.mark.parametrize(("spider", "message"), [("broken", "KeyError"), ("outdated", "async def start")])
def test_a_spider_that_cannot_start_does_not_exit_with_zero(harvest, spider, message):
    assert message in harvest.crawl(spider, status=1).stderr


def test_scrapy_crawl_works_in_the_checkout_and_exports_the_catalogs_records(harvest, site):
    shelve(site, {"/a.txt": "One.", "/gone.txt": None})
    items = harvest.folder / "items.jsonl"
    command = [sys.executable, "-m", "scrapy", "crawl", "shelf", "-a", f"base_url={site.url}", "-O", items]
    command += ["-s", "SPIDER_MODULES=tests.crawling.spiders", "-s", "DOWNLOAD_DELAY=0"]
    env = environment(HARVESTER_ARCHIVE=str(harvest.archive), PYTHONPATH="")
    assert subprocess.run(command, cwd=ROOT, env=env, capture_output=True).returncode == 3
    exported = json_lines(harvest.run("export", "jsonl").stdout)
    assert sorted(json_lines(items.read_text()), key=lambda item: item["id"]) == exported
    assert [record["status"] for record in exported] == ["stored", "failed"]


def test_the_order_of_settings(harvest, site):
    shelve(site, {"/a.txt": "One."})
    (harvest.folder / "harvester.toml").write_text(
        f"""
        [settings]
        HARVESTER_CONTACT = "top@example.org"
        HARVESTER_ARCHIVE = "from-the-top"
        HARVESTER_MAX_FILE_SIZE = 1
        DOWNLOAD_DELAY = 250
        [spiders.shelf]
        base_url = "{site.url}"
        tag = ["from the file"]
        [spiders.shelf.settings]
        HARVESTER_CONTACT = "section@example.org"
        HARVESTER_ARCHIVE = "from-the-section"
        DOWNLOAD_DELAY = 0
        """
    )
    env = {"HARVESTER_ARCHIVE": "archive", "HARVESTER_MAX_FILE_SIZE": "2"}
    harvest.crawl("shelf", env=env, tag="typed", DOWNLOAD_DELAY=None, HARVESTER_MAX_FILE_SIZE=100)
    assert [(record.status, record.tags) for record in harvest.records().values()] == [("stored", ["typed"])]
    assert "section@example.org" in site.visits[0].headers["User-Agent"]


def test_a_terminal_gets_a_progress_bar_and_a_pipe_plain_lines(harvest, site):
    shelve(site, {"/a.txt": Reply("One.", "text/plain", wait=1.5)})
    ours, theirs = pty.openpty()
    with harvest.start("shelf", base_url=site.url, stderr=theirs) as crawl:
        crawl.wait()
    shown = os.read(ours, 1 << 16).decode(errors="replace")
    assert "━" in shown
    assert "\x1b" not in harvest.crawl("shelf", base_url=site.url).stderr
