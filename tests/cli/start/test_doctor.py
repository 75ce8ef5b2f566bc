"""`harvester doctor`, with --live on the imitations only."""

from datetime import date

import pytest

from extractors.usreports.singles.slips import term_of
from harvester.demo.pdf import build_pdf
from harvester.sources.court.opinions import LISTS
from harvester.sources.govinfo.addresses import congress_on
from tests.derived.cases.built import case_file
from tests.sites.govinfo import ROBOTS, Govinfo, Package, as_json, busy
from tests.sites.scotus import LISTING, serve_opinions, serve_volumes
from tests.sites.server import Reply
from tests.sites.usreports import granule, serve_reports
from tests.support import json_lines

PACKAGE = f"CHRG-{congress_on(date.today()) - 1}shrg1"


@pytest.fixture
def govinfo(harvest, site):
    """Both sites, named in harvester.toml."""
    serve_volumes(site, {502: build_pdf(["A built volume."])})
    for kind in LISTS:
        serve_opinions(
            site, kind, term_of(date.today()) - 1, [("1/07/31", "08-6", "Abel v. Baker", "/08-6.pdf")]
        )
    with Govinfo([Package(PACKAGE)], host="127.0.0.2") as imitation:
        serve_reports(imitation, {900: [granule(900, 1, "Abel v. Baker", case_file(1, 2))]})
        (harvest.folder / "harvester.toml").write_text(
            f'[settings]\nDOWNLOAD_DELAY = 0.1\n[spiders.gpo]\nbase_url = "{imitation.url}"\n'
            f'[spiders.scotus]\nbase_url = "{site.url}"\n'
        )
        yield imitation


def findings(harvest, *flags, **options):
    return {
        each["check"]: each for each in json_lines(harvest.run("doctor", "--json", *flags, **options).stdout)
    }


def failures(found):
    return {check: each["detail"] for check, each in found.items() if each["result"] == "failed"}


def test_a_sound_machine_passes_without_a_request_or_an_archive(harvest, govinfo):
    report = harvest.run("doctor").stdout
    for check in ("libmagic", "OCR data", "Chromium", "disk"):
        assert f"ok      {check}:" in report
    assert not govinfo.visits and not harvest.archive.exists()


def test_each_fault_of_the_machine_is_named_with_its_remedy(harvest):
    harvest.archive.mkdir()
    (harvest.archive / "catalog.sqlite").write_text("no database " * 100)
    settings = {"HARVESTER_CHROMIUM": "/no/chromium", "HARVESTER_OCR_LANGUAGES": "eng,chi_xyz"}
    failed = failures(findings(harvest, status=3, env=settings))
    assert set(failed) == {"Chromium", "OCR data", "archive"}
    assert "apt-get install chromium" in failed["Chromium"] and "tesseract-ocr-chi-xyz" in failed["OCR data"]


def test_a_few_polite_requests_confirm_every_assumption(harvest, govinfo, site):
    live = [each for each in findings(harvest, "--live").values() if each["subject"] != "machine"]
    assert [each["subject"] for each in live] == ["gpo"] * 10 + ["scotus"] * 5 + ["usreports"] * 3
    assert {each["result"] for each in live} == {"ok"}
    assert len(govinfo.visits) <= 16 and len(site.visits) == 6
    assert min(govinfo.gaps()) >= 0.1
    assert not harvest.archive.exists()


def test_a_changed_site_is_reported_assumption_by_assumption(harvest, govinfo, site):
    govinfo.refusal = as_json({"results": [{"id": PACKAGE}]})
    govinfo["/robots.txt"] = Reply(f"{ROBOTS}Disallow: /rss/\n", "text/plain")
    govinfo[f"/content/pkg/{PACKAGE}.zip"] = busy(0.1)
    site[LISTING] = Reply("<html><a href='/guide.pdf'>A new design</a></html>")
    site[LISTS["in-chambers"]] = Reply("<html><ul><li><a href='/08-6.pdf'>Abel</a></li></ul></html>")
    govinfo["/metadata/pkg/USREPORTS-900/mods.xml"] = Reply("<mods/>", "text/xml")
    found = findings(harvest, "--live", status=3)
    failed = failures(found)
    assert set(failed) == {
        "the JSON lists a Congress's packages",
        "the RSS feed links to packages",
        "the listing links to volumes",
        "opinions in chambers are listed",
        "MODS lists a volume's cases",
    }
    assert "'results' instead of childNodes" in failed["the JSON lists a Congress's packages"]
    assert f"robots.txt forbids it. ({govinfo.url}/rss/chrg.xml)" in failed["the RSS feed links to packages"]
    assert found["PREMIS gives SHA-256 digests"]["result"] == "ok"
    assert found["a package comes as a ZIP"]["result"] == "note"


def test_one_site_can_be_named(harvest, govinfo, site):
    report = harvest.run("doctor", "--live", "--site", f"scotus={site.url}").stdout
    assert f"scotus: {site.url}" in report and not govinfo.visits
    assert "Did you mean 'gpo'" in harvest.run("doctor", "--live", "--site", "gop", status=2).stderr
