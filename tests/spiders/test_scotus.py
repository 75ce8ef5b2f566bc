import re
from collections import Counter

from scrapy.settings import Settings

from harvester.archive import Archive
from harvester.archive.records.filters import Filters
from harvester.demo.pdf import build_pdf
from harvester.demo.volume import sample_volume, typeset, volume_pages
from harvester.derived.cases.store import lookup
from harvester.spiders.scotus import ScotusSpider
from tests.derived.cases.built import cases_in, preliminary_print, save_rows, write_volume
from tests.sites.scotus import LISTING, serve_opinions, serve_saved_site, serve_volumes
from tests.sites.server import Reply, redirect
from tests.support import json_lines


def test_both_real_volumes_behind_the_saved_listing(harvest, site, data):
    serve_saved_site(site, data)
    arguments = {"base_url": site.url, "volumes": "502,557"}

    assert harvest.crawl("scotus", **arguments).counts == {"listed": 2, "new": 2}

    records = harvest.records()
    assert {name: each.page_count for name, each in records.items()} == {
        "scotus/502bv": 1047,
        "scotus/557bv": 767,
    }
    assert (167, "9") in [(hit.page, hit.label) for hit in harvest.search("Mireles")]
    assert found(harvest, "502 U.S. 12") == ["502.US.9"]
    assert harvest.crawl("scotus", **arguments).counts == {"listed": 2, "unchanged": 2}
    assert len(site.visits_to(".pdf")) == 2


def test_todays_listing_gives_typeset_volumes_and_parts_but_no_scans(harvest, site, tmp_path):
    links = [
        "/pdfs/USReports/USREPORTS-179_PDFA.pdf",
        "boundvolumes/561BV.pdf",
        "preliminaryprint/588US1PP_final.pdf",
        "preliminaryprint/588US2PP_Ord.pdf",
        "preliminaryprint/589US1PP.pdf#page=9",
    ]
    serve_volumes(site, dict.fromkeys(links, b""))

    harvest.crawl("scotus", "-O", tmp_path / "all.jsonl", base_url=site.url, dry_run=1)

    listed = {each["id"]: each for each in json_lines((tmp_path / "all.jsonl").read_text())}
    assert sorted(listed) == [
        f"scotus/{key}" for key in ("561bv", "588us1pp_final", "588us2pp_ord", "589us1pp")
    ]
    part = listed["scotus/589us1pp"]
    assert part["url"] == f"{site.url}/opinions/preliminaryprint/589US1PP.pdf"
    assert part["metadata"] == {"volume": 589, "part": 1, "edition": "preliminary print"}
    assert not site.visits_to(".pdf")


def test_a_listing_without_the_volumes_is_an_alarm(harvest, site):
    serve_volumes(site, {900: sample_volume()})
    assert (
        "lists volumes 900 to 900" in harvest.crawl("scotus", base_url=site.url, volumes=7, status=3).stderr
    )
    site[LISTING] = Reply("<html><body>We have moved.</body></html>")
    assert "no links to volumes" in harvest.crawl("scotus", base_url=site.url, status=3).stderr


def found(harvest, *query):
    hits = json_lines(harvest.run("search", "--json", *query).stdout)
    return [hit["case_id"] for hit in hits if "case_id" in hit]


def test_cases_are_searched_exported_and_corrected(harvest, site, tmp_path, either_database):
    serve_volumes(site, {900: sample_volume()})
    harvest.crawl("scotus", base_url=site.url)
    exported, split = tmp_path / "exported", tmp_path / "split"

    assert found(harvest, "900 U.S. 3") == ["900.US.1"]
    assert "Abel v. Baker, 900 U.S. 1, at 1" in harvest.run("search", "dusk").stdout
    assert [hit.label for hit in harvest.search('"Secretary of State"')] == ["1"]
    assert "I would light it." in harvest.run("show", "900.US.1", "--page", 3).stdout
    with Archive(harvest.archive) as archive, archive.catalog.read() as db:
        for query, first in {
            "Baker, Abel": "900.US.1",
            "carr v. baker (2031)": "900.US.1",
            "No. 30–77": "900.US.1",
            "30a12": "900.US.801.30-102",
            "8 Orig": "900.US.5",
            "Moss v. Nash, 900 U. S. 801 (2030)": "900.US.801.30-103",
            "Dunn Feb. 2, 2031": "900.US.802.30-101",
            "2031-01-09": "900.US.1302",
        }.items():
            assert lookup.search(db, query, Filters())[0].case.id == first, query
        assert not lookup.search(db, "Abel", Filters(until="2030"))

    harvest.run("export", "cases", "--out", exported, "--pdf")
    harvest.run("split", write_volume(tmp_path / "v.pdf"), "--out", split, "--pdf")
    assert files_in(exported, f"{site.url}/opinions/boundvolumes/900bv.pdf") == files_in(
        split, (tmp_path / "v.pdf").as_uri()
    )

    rows = cases_in(exported)
    rows["900.US.5"]["docket"] = "No. 30–555"
    sheet = save_rows(exported / "cases.csv", rows.values())
    assert "not taken in" in harvest.run("export", "cases", "--out", exported, status=1).stderr
    harvest.run("corrections", "import", sheet)
    harvest.crawl("reprocess")
    harvest.run("export", "cases", "--out", exported)
    assert cases_in(exported)["900.US.5"]["docket"] == "30-555"
    assert found(harvest, "30-555") == ["900.US.5"]

    harvest.run("review", "undo", 1)
    harvest.run("export", "cases", "--out", exported)
    assert cases_in(exported)["900.US.5"]["docket"] == "8, Orig."


def files_in(folder, source_url):
    """A PDF holds the time of its making, so only its name counts."""
    # A page gives only the name of a local file.
    source = re.compile(f"{re.escape(source_url)}|file:v.pdf|(?<=Source: )v.pdf")
    return {
        file.relative_to(folder): file.suffix == ".pdf" or source.sub("", file.read_text())
        for file in folder.rglob("*")
        if file.is_file() and ".harvester" not in file.parts
    }


def test_doubts_await_review_until_settled_or_superseded(harvest, site):
    def doubts():
        return {
            each["id"]: each["status"] for each in json_lines(harvest.run("review", "list", "--json").stdout)
        }

    files = {
        "preliminaryprint/900US1PP.pdf": typeset(preliminary_print(1, 3, 4).values()),
        "preliminaryprint/901US1PP.pdf": typeset(volume_pages(901)[page] for page in (1, 3, 4)),
        902: build_pdf(["Lighthouses, in no order that a reporter would know."]),
    }
    serve_volumes(site, files)
    assert harvest.crawl("scotus", base_url=site.url).counts == {"listed": 3, "new": 3}
    assert doubts() == {"scotus/902bv": "unsplit", "900.US.1": "flagged", "901.US.1": "flagged"}
    assert [hit.id for hit in harvest.search("lighthouses")] == ["scotus/902bv"]

    harvest.run("review", "reject", "901.US.1")
    assert "901.US.1" not in doubts() and not found(harvest, "901 U.S. 3")
    harvest.run("review", "undo", 1)
    assert found(harvest, "901 U.S. 3") == ["901.US.1"]

    harvest.run("review", "release", "901.US.1")
    serve_volumes(site, files | {900: sample_volume()})
    harvest.crawl("scotus", base_url=site.url)

    assert doubts() == {"scotus/902bv": "unsplit"}
    with Archive(harvest.archive) as archive, archive.catalog.read() as db:
        assert lookup.get(db, "900.US.1").document_id == "scotus/900bv"


def test_the_saved_lists_give_each_opinion_once_and_no_report_of_changes(harvest, site, data, tmp_path):
    saved = {
        "slipopinion/15": "usreports/listings/slipopinion-15.html",
        "slipopinion/22": "scotus/listings/slipopinion-22.html",
        "relatingtoorders/20": "usreports/listings/relatingtoorders-20.html",
        "relatingtoorders/15": "scotus/listings/relatingtoorders.html",
        "in-chambers.aspx": "usreports/listings/in-chambers-2025.html",
    }
    serve_volumes(site, {})
    for path in ("slipopinion/20", "slipopinion/23", "relatingtoorders/22"):
        site[f"/opinions/{path}"] = redirect(LISTING)
    for path, file in saved.items():
        site[f"/opinions/{path}"] = Reply((data / file).read_bytes())
    arguments = {"kinds": "slip,orders,in-chambers", "terms": "2015,2020,2022-2023", "dry_run": 1}

    done = harvest.crawl("scotus", "-O", tmp_path / "all.jsonl", base_url=site.url, **arguments)

    listed = json_lines((tmp_path / "all.jsonl").read_text())
    lists = Counter((each["metadata"]["list"], each["metadata"]["term"]) for each in listed)
    assert (
        lists.items()
        >= {
            ("slip", 2015): 18,
            ("slip", 2022): 58,
            ("orders", 2020): 25,
            ("in-chambers", 2023): 1,
        }.items()
    )
    assert not [each for each in listed if "diff" in each["url"] or "#" in each["url"]]
    assert all(each["metadata"]["dockets"] and len(each["date"]) == 10 for each in listed)
    assert done.stderr.count("The site has no list") == 4


def test_rows_that_point_into_a_volume_and_a_volume_under_a_new_name(harvest, site):
    serve_volumes(site, {900: sample_volume()})
    site[LISTING] = Reply("<a href='boundvolumes/Volume587_final.pdf'>Volume 587</a>")
    rows = [("1/07/31", "08-6", "Abel", f"/opinions/boundvolumes/900bv.pdf#page={page}") for page in (3, 8)]
    serve_opinions(site, "slip", 2030, rows)
    site["/opinions/slipopinion/29"] = site.answers["/opinions/slipopinion/30"]

    done = harvest.crawl("scotus", base_url=site.url, kinds="bound,slip", terms="29-30", dry_run=1, status=3)

    assert done.counts["listed"] == 2
    assert "shows the 2030 Term instead of 2029" in done.stderr


def test_the_court_is_asked_every_five_seconds_by_default():
    settings = Settings()
    ScotusSpider.update_settings(settings)
    assert settings.getfloat("DOWNLOAD_DELAY") == 5
