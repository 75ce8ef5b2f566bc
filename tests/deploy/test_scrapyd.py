"""Crawls from an egg, on a real Scrapyd."""

import json
import zipfile

import pytest

from harvester import __version__
from harvester.demo.pdf import build_pdf
from tests.crawling.harness import QUICK, wait_until
from tests.services.scrapyd import Scrapyd, deploy
from tests.sites.server import Reply
from tests.support import ROOT, zipped


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    return tmp_path_factory.mktemp("deploying") / "checkout"


@pytest.fixture(scope="module")
def node(tmp_path_factory, checkout):
    with Scrapyd(tmp_path_factory.mktemp("scrapyd")) as scrapyd:
        deploy(checkout, scrapyd)
        yield scrapyd


def check(harvest, status):
    return json.loads(harvest.run("status", "--check", "--json", status=status).stdout)


def address_list(harvest, site, *paths):
    file = harvest.folder / "urls.txt"
    file.write_text("".join(f"{site.url}{path}\n" for path in paths))
    return file


def test_the_egg_holds_every_file_of_the_three_packages_and_no_other(node, checkout):
    with zipfile.ZipFile(node.folder / "eggs/harvester/7.egg") as egg:
        shipped = {
            name for name in egg.namelist() if not name.startswith("EGG-INFO") and "__pycache__" not in name
        }
    assert shipped == {
        str(file.relative_to(checkout))
        for package in ("extractors", "harvester", "pipelines")
        for file in (checkout / package).rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }


def test_a_scheduled_crawl_fills_the_archive(node, harvest, site):
    prose = "The harbour master reports that the lighthouse was painted again this year. " * 5
    site["/report.pdf"] = Reply(build_pdf(["Cover", prose]), "application/pdf")
    site["/notes.zip"] = Reply(zipped({"note.txt": "A buoy has drifted."}), "application/zip")
    job = node.schedule(
        "urls",
        urls=address_list(harvest, site, "/report.pdf", "/notes.zip"),
        tag="harbour",
        HARVESTER_ARCHIVE=harvest.archive,
        HARVESTER_CONTACT="keeper@example.org",
        **QUICK,
    )
    assert "2 listed = 2 new" in node.finish(job)
    records = harvest.records(tag="harbour")
    assert [record.status for record in records.values()] == ["stored"] * 3
    assert [hit.page for hit in harvest.search("lighthouse")] == [2]
    assert max(page.quality or 0 for record in records.values() for page in record.pages) > 0.9
    assert all("keeper@example.org" in visit.headers["User-Agent"] for visit in site.visits)
    (run,) = check(harvest, status=0)["runs"]
    assert (run["job"], run["code_version"], run["exit_status"]) == (job, f"{__version__}+egg.7", 0)


def test_a_failure_that_scrapyd_hides_is_shown_by_status(node, harvest, site):
    urls = address_list(harvest, site, "/gone.pdf")
    job = node.schedule("urls", urls=urls, HARVESTER_ARCHIVE=harvest.archive, **QUICK)
    node.finish(job)
    (problem,) = check(harvest, status=3)["problems"]
    assert f"(job {job}) finished with status 3" in problem


def test_a_relative_archive_is_refused(node, harvest):
    log = node.finish(node.schedule("files", path=harvest.folder))
    assert "HARVESTER_ARCHIVE is the relative path 'archive'" in log
    assert not (node.folder / "archive").exists()


@pytest.mark.parametrize(("spider", "argument"), [("files", "path"), ("urls", "urls")])
def test_a_relative_argument_is_refused_on_the_record(node, harvest, spider, argument):
    # It exists in Scrapyd's folder, where nobody means it.
    job = node.schedule(spider, **{argument: "scrapyd.conf"}, HARVESTER_ARCHIVE=harvest.archive)
    node.finish(job)
    (problem,) = check(harvest, status=3)["problems"]
    assert f"(job {job}) failed with status 2: {argument} is the relative path" in problem
    assert harvest.records() == {}


def test_a_watching_job_is_not_started_twice_and_can_be_cancelled(node, harvest):
    job = node.schedule("worker", watch=1, HARVESTER_ARCHIVE=harvest.archive, **QUICK)
    wait_until(
        lambda: any("runs worker" in log.read_text() for log in node.folder.glob(f"logs/*/*/{job}.log"))
    )
    assert node.schedule("worker", watch=1, HARVESTER_ARCHIVE=harvest.archive, **QUICK) == job
    node.cancel(job)
    node.finish(job)
    assert [run["state"] for run in check(harvest, status=0)["runs"]] == ["stopped"]


def test_a_job_that_scrapyd_refuses_is_an_error_for_cron(node):
    assert "spider 'gop' not found" in node.schedule("gop", status=1)


def test_an_installed_copy_does_not_run_in_place_of_the_egg(checkout, harvest):
    with Scrapyd(harvest.folder / "node", PYTHONPATH=str(ROOT)) as shadowed:
        deploy(checkout, shadowed)
        shadowed.finish(shadowed.schedule("worker", HARVESTER_ARCHIVE=harvest.archive))
    (problem,) = check(harvest, status=3)["problems"]
    assert f"The copy of Harvester in {ROOT} hides the deployed" in problem


def test_a_site_is_collected_by_its_section(node, harvest, site):
    site["/list"] = Reply("<p><i>Tolls</i> <a href=/get?1>Download</a>")
    site["/get"] = Reply(build_pdf(["The toll is raised."]), "application/pdf")
    file = harvest.folder / "sites.toml"
    file.write_text(f'[sites.brill]\nurl = "{site.url}/list"\nrow = "p"\ntitle = "i"\n')
    given = {"HARVESTER_ARCHIVE": harvest.archive, "HARVESTER_CONFIG": file, **QUICK}
    node.finish(node.schedule("site", site="brill", **given))
    assert [(hit.id, hit.title) for hit in harvest.search("toll")] == [(f"brill/{site.url}/get?1", "Tolls")]
