"""Every command, and every page of the console, on PostgreSQL."""

import csv
import re
from urllib.parse import urljoin, urlsplit

import pytest
from click.testing import CliRunner
from lxml import html

from harvester import cli
from harvester.archive import Archive
from harvester.demo.feed import FEED_PATH
from harvester.demo.site import serve_samples
from harvester.web.access import Access
from harvester.web.app import open_console
from tests.crawling.harness import Harvest

FILTERS = "--since 1900 --until 2999-01 --added-since 1d --min-pages 1 --min-quality 0.1 --status stored"
_PAGES_OF_A_KIND = 3


@pytest.fixture(scope="module")
def crawled(postgres, tmp_path_factory):
    harvest = Harvest(tmp_path_factory.mktemp("crawled"))
    settings = f'[settings]\nHARVESTER_DATABASE_URL = "{postgres.new_database()}"'
    (harvest.folder / "harvester.toml").write_text(settings)
    with serve_samples() as site:
        harvest.crawl("gpo", base_url=site)
        harvest.crawl("scotus", base_url=site)
        harvest.crawl("feeds", feeds=site + FEED_PATH)
        (harvest.folder / "urls.txt").write_text(f"{site}/gone.pdf\n{site}{FEED_PATH}?as=pdf")
        harvest.crawl("urls", urls="urls.txt", expect="pdf", tag="odd", status=3)
    for words in ("A first draft.", "A later draft."):
        (harvest.folder / "draft.txt").write_text(words)
        harvest.crawl("files", path="draft.txt")
    return harvest


@pytest.fixture(autouse=True)
def in_its_folder(crawled, monkeypatch):
    monkeypatch.chdir(crawled.folder)


def run(line):
    group = cli.group
    result = CliRunner().invoke(group, line.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("status --quality", "scotus"),
        (f"status --quality --json {FILTERS} --mime application/* --language en", '"scotus"'),
        ("status --min-pages 99999999999", "none passes"),
        (f"search lighthouse {FILTERS}", "gpo/"),
        ("search lighthouse --limit 1000000000 --where collection=CHRG", "gpo/"),
        ("search 900 U.S. 2", "900 U.S. 1"),
        ("search Baker", "900 U.S."),
        ("show scotus/900bv", "application/pdf"),
        ("review list --tag odd", "404"),
        ("feeds list", FEED_PATH),
        ("feeds export", FEED_PATH),
        (f"export jsonl --pages {FILTERS}", "lighthouse"),
        *(
            (f"export {kind} --out {kind}", kind)
            for kind in ("bagit", "cases", "csv", "files", "pages", "xhtml")
        ),
        ("audit", "files"),
    ],
)
def test_a_command_that_reads(line, shown):
    assert shown in run(line)


def test_the_commands_that_write(crawled):
    run("export cases --out raw")
    with (crawled.folder / "raw/cases.csv").open(encoding="utf-8-sig") as sheet:
        last = list(csv.DictReader(sheet))[-1]
    (crawled.folder / "edits.csv").write_text(f"case_id,caption\n{last['case_id']},Proofread v. Raw\n")
    run("corrections import edits.csv")
    assert "Proofread v. Raw" in run("search Proofread")
    assert "1 " in run("review retry --all --status failed")
    (crawled.folder / "feeds.txt").write_text("http://127.0.0.1/other.xml")
    run("feeds import feeds.txt")
    assert "other.xml" in run("feeds list")
    run("feeds remove http://127.0.0.1/other.xml")
    assert "other.xml" not in run("feeds list")


def test_every_page_of_the_console():
    with Archive() as archive, open_console(archive, Access()) as app:
        app.testing = True
        client, routes = app.test_client(), app.url_map.bind("localhost")
        waiting, kinds = ["/", "/search?q=lighthouse", "/search?q=900+U.S.+2", "/changes?change=revised"], {}
        waiting += ["/robots.txt", "/sitemap.xml", "/sitemap-1.xml"]
        while waiting:
            parts = urlsplit(address := waiting.pop(0))
            endpoint = routes.match(parts.path)[0]
            kind = (
                parts.path if endpoint.startswith("review") else endpoint,
                *re.findall(r"(\w+)=", parts.query),
            )
            seen = kinds.setdefault(kind, set())
            if address in seen or len(seen) == _PAGES_OF_A_KIND:
                continue
            seen.add(address)
            with client.get(address) as answer:
                assert answer.status_code < 400, f"{address}: {answer.text}"
                if answer.mimetype == "text/html":
                    links = html.fromstring(answer.text).xpath("//a/@href | //link/@href | //img/@src")
                    waiting += [to for link in links if (to := urljoin(address, link)).startswith("/")]
        reached = {routes.match(urlsplit(address).path)[0] for seen in kinds.values() for address in seen}
        views = {rule.endpoint for rule in app.url_map.iter_rules() if "GET" in rule.methods}
    assert views - reached <= {"static", "guards.sign_in"}
