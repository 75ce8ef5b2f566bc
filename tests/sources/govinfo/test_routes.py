"""Real crawls of the imitation: which packages each route lists, and what it says when it cannot."""

import lzma
import re
import signal

import pytest

from harvester.demo.pdf import build_pdf
from tests.crawling.harness import wait_until
from tests.sites.govinfo import (
    ABSENT_ANSWERS,
    COMMITTEES,
    NOT_FOUND,
    ROBOTS,
    Package,
    as_json,
    rebuilt_from_rows,
)
from tests.sites.server import Reply
from tests.support import json_lines

FINANCE = "/wssearch/browsecommittee/chamber/senate/committee/finance"
PAPERS = ("CHRG-118shrg1", "CRPT-118srpt2", "CPRT-118SPRT3")
BROKEN = Reply("Internal error", status=500)


@pytest.fixture
def listed(gpo):
    """A dry run's packages, with their committees; and its log."""

    def crawl(**arguments):
        done = gpo("-O", "-:jsonl", dry_run=1, **arguments)
        records = json_lines(done.stdout)
        return {
            each["id"].removeprefix("gpo/"): each["metadata"].get("committee") for each in records
        }, done.stderr

    return crawl


@pytest.fixture
def papers(govinfo):
    govinfo.add(*map(Package, PAPERS), Package("CHRG-117shrg4"), Package("CHRG-118hhrg5", ("house-budget",)))
    return {package: ["senate-finance"] for package in PAPERS}


@pytest.mark.parametrize("via", ["listing", "browser", "sitemap"])
def test_each_route_gives_the_packages_of_the_saved_pages(govinfo, listed, data, via):
    committees = ("senate-drugcaucus", "senate-y2k")
    saved = [package for committee in committees for package in rebuilt_from_rows(data, committee)]
    govinfo.add(*saved, Package("CHRG-106shrg1", ("senate-budget",)))
    govinfo.congresses = sorted({package.congress for package in saved} | {119, 100}, reverse=True)
    found, _ = listed(committees=",".join(committees), congresses="all", via=via)
    wanted = [package for package in saved if package.collection in ("CHRG", "CRPT", "CPRT")]
    assert found == {package.id: list(package.committees) for package in wanted}
    assert "GPO-CPRT-106sprt10" in found and len(found) > 20


def test_the_listing_needs_no_upper_level_and_no_browser(govinfo, listed, papers, tmp_path):
    govinfo.upper_levels, govinfo.empty = False, [*govinfo.empty, *ABSENT_ANSWERS]
    govinfo.add(Package("CHRG-54shrg9"))
    program = tmp_path / "chromium"
    program.write_text(f"#!/bin/sh\ntouch {tmp_path}/started\n")
    program.chmod(0o755)
    found, log = listed(congresses="all", collections="chrg", HARVESTER_CHROMIUM=program)
    assert set(found) == {"CHRG-118shrg1", "CHRG-117shrg4", "CHRG-54shrg9"}
    assert "Moving on" not in log and not (tmp_path / "started").exists()


def test_other_panels_are_found_without_the_index_or_the_committee_level(govinfo, listed):
    govinfo.add(*(Package(f"CHRG-{n}shrg1", panel=f"OTHER-{n - 116}") for n in (117, 118)))
    govinfo[FINANCE] = NOT_FOUND
    govinfo["/browse/committee"] = Reply("<html>A new design</html>")
    found, log = listed(status=3)
    assert set(found) == {"CHRG-118shrg1"} and "index of committees could not be read" in log


def test_the_sitemaps_give_a_chamber_without_the_index(govinfo, listed, papers):
    govinfo["/browse/committee"] = BROKEN
    found, _ = listed(committees="senate", via="sitemap", status=3)
    assert set(found) == set(papers)


def test_a_congress_that_is_absent_is_merely_empty(govinfo, listed, papers):
    govinfo.empty = ABSENT_ANSWERS
    found, log = listed(congresses="110th", collections="CHRG")
    assert found == {} and "No package of this selection was found for senate-finance" in log
    assert govinfo.visits_to("CHRG/congress/110")[0].status != 200


def test_a_listing_that_fails_for_a_whole_chamber_is_soon_left_alone(govinfo, listed, papers):
    govinfo.refusal = NOT_FOUND
    found, log = listed(committees="Senate", congresses="118-current", status=3, HARVESTER_CHROMIUM="/none")
    assert found == papers and "The listing route is shut" in log
    assert len({visit.path.split("/")[6] for visit in govinfo.visits_to("/wssearch")}) == 3


def test_a_refused_listing_gives_way_to_a_polite_browser(govinfo, listed, papers):
    govinfo.refusal = Reply("Forbidden", status=403)
    found, log = listed(status=3, DOWNLOAD_DELAY=0.2)
    assert found == papers
    assert "The listing route is shut" in log and "403" in log and "Moving on to the browser route" in log
    assert min(govinfo.gaps()) >= 0.2
    assert {visit.headers["User-Agent"].split("/")[0] for visit in govinfo.visits} == {"Harvester"}
    for unwanted in ("/themes/", "/app/search/", "congress/117", "sitemap"):
        assert not govinfo.visits_to(unwanted)


def test_a_changed_listing_and_no_browser_give_way_to_the_sitemaps(govinfo, listed, papers):
    govinfo.refusal = as_json({"results": [{"id": "CHRG-118shrg1"}]})
    found, log = listed(status=3, HARVESTER_CHROMIUM="/no/chromium")
    assert found == papers
    assert re.search("changed shape.*browser route.*Chromium was not found.*sitemap route", log, re.S)


def test_what_robots_txt_forbids_is_not_fetched_by_the_browser(govinfo, gpo, harvest, papers):
    govinfo["/robots.txt"] = Reply(f"{ROBOTS}Disallow: /wssearch/\n", "text/plain")
    done = gpo()
    assert done.counts == {"listed": 3, "new": 3} and "Moving on to the sitemap route" in done.stderr
    assert not govinfo.visits_to("/wssearch") and not govinfo.visits_to("/committee/")

    govinfo.visits.clear()
    govinfo.add(Package("CHRG-118shrg6"), Package("CHRG-118hhrg5", lastmod="2025-01-01T00:00:00Z"))
    assert gpo().counts == {"listed": 5, "new": 2, "unchanged": 3}
    asked = sorted(visit.path.split("/")[3] for visit in govinfo.visits_to("mods.xml"))
    assert asked == sorted(govinfo.zips_fetched()) == ["CHRG-118hhrg5", "CHRG-118shrg6"]


def test_a_limit_ends_the_reading_of_mods_records(govinfo, gpo):
    govinfo.add(*(Package(f"CHRG-118shrg{number}") for number in range(500)))
    assert gpo(via="sitemap", limit=1).counts["new"] == 1
    first = {visit.path for visit in govinfo.visits_to("mods.xml")}
    assert len(first) < 100
    govinfo.visits.clear()
    assert gpo(via="sitemap", limit=1).counts["new"] == 1
    assert not first & {visit.path for visit in govinfo.visits_to("mods.xml")}


@pytest.mark.parametrize("answer", [BROKEN, NOT_FOUND], ids=["500", "404"])
def test_a_committee_whose_every_listing_fails_is_an_alarm(govinfo, listed, papers, answer):
    usual = govinfo.answer
    govinfo.answer = lambda visit: answer if visit.path.startswith(FINANCE) else usual(visit)
    found, log = listed(committees="senate-finance,house-budget", via="listing", status=3)
    assert set(found) == {"CHRG-118hhrg5"}
    assert "Every listing of senate-finance failed" in log


@pytest.mark.parametrize("via", ["listing", "browser"])
def test_one_lost_listing_is_named_and_costs_no_other(govinfo, listed, papers, via):
    govinfo[f"{FINANCE}/collection/CRPT/congress/118"] = BROKEN
    found, log = listed(via=via, status=3)
    assert set(found) == set(PAPERS) - {"CRPT-118srpt2"}
    assert re.search(r"CRPT/congress/118\S* was lost. The server answered 500", log)


def test_lost_sitemaps_and_records_are_named(govinfo, listed, papers):
    govinfo["/sitemap/CRPT_sitemap_index.xml"] = Reply("<html>Moved</html>")
    govinfo["/metadata/pkg/CPRT-118SPRT3/mods.xml"] = Reply("<html>Moved</html>")
    found, log = listed(via="sitemap", status=3)
    assert set(found) == {"CHRG-118shrg1"}
    assert "CRPT_sitemap_index.xml was lost" in log and "The committee of CPRT-118SPRT3 is unknown" in log


def test_a_pdf_never_goes_through_the_browser(govinfo, gpo, harvest, papers):
    """Chromium would give its viewer's HTML, with status 200."""
    govinfo["/committee/senate-finance"] = Reply(build_pdf(["No page."]), "application/pdf")
    assert "is not a web page" in gpo(via="browser", status=3).stderr

    del govinfo.answers["/committee/senate-finance"]
    package = govinfo.packages[PAPERS[0]]
    govinfo[f"/content/pkg/{package.id}.zip"] = BROKEN
    gpo(via="browser", collections="CHRG")
    place = f"pdf/{package.id}.pdf"
    record = harvest.records()[f"gpo/{package.id}!/{package.id}/{place}"]
    assert (record.mime, record.size) == ("application/pdf", len(package.files[place]))


def test_the_browser_reads_a_real_page_whose_panels_hold_strangers_rows(govinfo, listed, data):
    """On this saved page four hearings of the 91st Congress stand under CPRT/118."""
    page = lzma.decompress((data / "gpo/committee_pages/senate-aging.html.xz").read_bytes())
    govinfo["/committee/senate-aging"] = Reply(re.sub(rb"(?s)<script\b.*?</script>", b"", page))
    found, _ = listed(committees="senate-aging", via="browser")
    saved = rebuilt_from_rows(data, "senate-aging")
    assert set(found) == {each.id for each in saved if each.congress == 118 and each.collection != "BILLS"}


def test_an_interrupted_browser_ends_with_its_crawl(govinfo, harvest, papers):
    govinfo[f"{FINANCE}/collection/CHRG"] = Reply("{}", wait=200)
    with harvest.start("gpo", base_url=govinfo.url, committees="senate-finance", via="browser") as crawl:
        wait_until(lambda: govinfo.visits_to("collection/CHRG"))
        crawl.send_signal(signal.SIGINT)
        log = crawl.communicate(timeout=90)[1]
    assert crawl.returncode == 1 and "Traceback" not in log, log


def test_an_unknown_committee_is_refused_and_all_can_be_listed(govinfo, gpo, harvest):
    assert "The nearest: senate-finance" in gpo(committees="senate-finanse", status=2).stderr
    assert not govinfo.visits_to("/wssearch")
    done = harvest.run("committees", "--json", "--base-url", govinfo.url)
    assert json_lines(done.stdout) == [
        {"committee": key, "name": name} for key, (name, _) in COMMITTEES.items()
    ]


@pytest.mark.parametrize("wrong", [{"collections": "CHRG,HEARINGS"}, {"congresses": "2024"}])
def test_wrong_arguments_are_refused_before_the_first_request(govinfo, gpo, wrong):
    assert "expected" in gpo(status=2, **wrong).stderr
    assert not govinfo.visits
