from extractors.govinfo.reports import read_granules
from harvester.demo.volume import sample_volume
from harvester.sources.usreports.granules import listed_granule
from tests.derived.cases.built import case_file, cases_in
from tests.sites.scotus import serve_volumes
from tests.sites.usreports import granule, serve_reports
from tests.support import json_lines


def test_real_mods_records(data):
    def listed(volume, name):
        granules = read_granules((data / f"usreports/vol{volume}-{name}.mods.xml").read_bytes())
        return [listed_granule("http://mirror", volume, each) for each in granules]

    roe, doe, orders, _ = listed(410, "roe")
    assert roe.url == "http://mirror/content/pkg/USREPORTS-410/pdf/USREPORTS-410-113.pdf"
    assert (
        roe.metadata.items()
        >= {"case_name": "Roe v. Wade", "first_page": 113, "argued": "1971-12-13"}.items()
    )
    assert doe.date == "1973-01-22"
    assert orders.metadata == {"volume": 410, "granule_class": "BACKMATTER"}
    cases = [each for each in listed(586, "stitt") if "citation" in each.metadata]
    assert [(each.metadata["citation"], each.date) for each in cases] == [
        ("586 U.S. 27", "2018"),
        ("586 U.S. 38", "2019"),
    ]


def test_every_volume_gives_its_cases_until_the_bound_one_joins(harvest, site, tmp_path):
    granules = [
        granule(900, 1, "Abel &(and) Sons v. Baker", case_file(1, 2, 3, 4), "2031"),
        granule(900, 5, "Eastland v. Westland", case_file(5), "2031-02-03"),
        granule(900, "cxiv", "Oil v. Flint", case_file(1302)),
        granule(900, "BackMatter", "Orders", case_file(801, 802)),
    ]
    serve_reports(site, {899: None, 900: granules})

    done = harvest.crawl("usreports", base_url=site.url)
    harvest.run("export", "cases", "--out", tmp_path / "out", status=3)

    assert done.counts == {"listed": 4, "new": 4}
    assert "does not have: 899" in done.stderr
    columns = ("short_name", "last_page", "docket", "other_dockets", "decided", "stage", "flags")
    assert {id_: [row[name] for name in columns] for id_, row in cases_in(tmp_path / "out").items()} == {
        "900.US.1": ["Abel & Sons v. Baker", "4", "08-6", "30-77", "2031-01-07", "bound", ""],
        "900.US.5": [
            *("Eastland v. Westland", "5", "8, Orig.", "", "2031-02-03", "bound"),
            "the page gives the date 2031-02-02",
        ],
    }
    assert "900 U.S. cxiv" in harvest.run("review", "list", "--json").stdout

    serve_volumes(site, {900: sample_volume()})
    harvest.crawl("scotus", base_url=site.url)

    [case] = json_lines(harvest.run("show", "900.US.1", "--json").stdout)
    assert case["document"] == "scotus/900bv"
    assert case["history"] == [{"stage": "bound", "document": "usreports/USREPORTS-900-1"}]
    assert [hit.id for hit in harvest.search("dusk")] == ["scotus/900bv"]


def test_only_absent_volumes_are_an_alarm(harvest, site):
    serve_reports(site, {465: None})
    assert "does not have: 465" in harvest.crawl("usreports", base_url=site.url, volumes=465, status=3).stderr
