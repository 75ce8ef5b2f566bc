"""One decision through its stages: slip, revised slip, print and bound volume."""

import csv
import re

import pytest

from harvester.archive import Archive
from harvester.demo.volume import sample_volume
from harvester.derived.cases.store import correcting
from tests.derived.cases.built import cases_in, preliminary_print, save_rows, slip, write_volume
from tests.sites.scotus import serve_opinions, serve_volumes
from tests.sites.server import Reply
from tests.support import harvester, json_lines


def test_a_folder_follows_a_decision_from_slip_to_volume(tmp_path):
    out, files = tmp_path / "out", tmp_path / "slips"
    files.mkdir()
    for name, pdf in {
        "08-6_new_a": slip("It is revised."),
        "08-6_zzzz": slip(),
        "08-6_zzzz_later": slip(day="March 3, 2031"),
        "30-101_a": slip(docket="30–101", day="February 2, 2031"),
        "30-101_b": slip(docket="30–101", day="February 2, 2031", opening="JUSTICE SOUTH, dissenting."),
    }.items():
        (files / f"{name}.pdf").write_bytes(pdf)

    harvester("split", files, "--out", out)

    rows = cases_in(out)
    assert list(rows) == ["2030.08-6", "2030.30-101", "2030.30-101.2", "2030.08-6.2"]
    row = rows["2030.08-6"]
    assert [row[name] for name in ("citation", "volume", "first_page", "last_page", "flags")] == [""] * 5
    assert (row["stage"], row["kind"], row["docket"]) == ("slip", "opinion", "08-6")
    page = out / row["file"]
    assert "It is revised." in page.read_text() and "2030 U.S." not in page.read_text()
    assert "post, at 1." in page.read_text()

    row["court_below"] = "Court of Lamps"
    sheet = save_rows(tmp_path / "sheet.csv", rows.values())
    part = write_volume(tmp_path / "part.pdf", preliminary_print(1, 2, 3, 4))
    harvester("split", "--out", out, "--corrections", sheet)
    harvester("split", part, "--out", out)

    assert "2030.08-6" not in cases_in(out)
    assert [cases_in(out)["900.US.1"][name] for name in ("stage", "court_below")] == [
        "print",
        "Court of Lamps",
    ]

    row["short_name"] = "Abel v. The Baker"
    save_rows(sheet, rows.values())
    harvester("split", write_volume(tmp_path / "900bv.pdf"), "--out", out, "--corrections", sheet)

    rows = cases_in(out)
    assert [id_ for id_, row in rows.items() if row["stage"] != "bound"] == ["2030.08-6.2"]
    assert "1 opinion, 0 orders, 0 flagged; 3 slips now in a volume" in (out / "index.html").read_text()
    assert (rows["900.US.1"]["short_name"], rows["900.US.1"]["court_below"]) == (
        "Abel v. The Baker",
        "Court of Lamps",
    )
    for file, target in ((page, "900.US.1"), (out / rows["2030.08-6.2"]["file"], "900.US.1301")):
        [link] = re.findall(r'<a href="([^"#]*US/[^"#]*)', file.read_text())
        assert (file.parent / link).samefile(out / rows[target]["file"])


def test_an_archive_follows_it_and_searches_only_the_best_text(harvest, site, tmp_path, either_database):
    def shown():
        [case] = json_lines(harvest.run("show", "2030.08-6", "--json").stdout)
        return case

    def hits():
        return [hit.id for hit in harvest.search("lamp") if hit.page < 4]

    for name, pdf in {"08-6_a": slip(), "08-6_new_b": slip("The lamp is revised.")}.items():
        site[f"/{name}.pdf"] = Reply(pdf, "application/pdf")
        serve_opinions(site, "slip", 2030, [("1/07/31", "08-6", "Abel v. Baker", f"/{name}.pdf")])
        harvest.crawl("scotus", base_url=site.url, kinds="slip", terms=2030)
    with Archive(harvest.archive) as archive, archive.catalog.write() as db:
        correcting.correct(db, "2030.08-6", {"court_below": "Court of Lamps"})

    assert shown().items() >= {"case_id": "2030.08-6", "citation": "", "first_page": None}.items()
    assert hits() == ["scotus/2030-08-6_new_b"]

    serve_volumes(site, {900: sample_volume()})
    harvest.crawl("scotus", base_url=site.url)
    harvest.run("export", "cases", "--out", tmp_path / "out")

    case = shown()
    assert (case["case_id"], case["stage"], case["court_below"]) == ("900.US.1", "bound", "Court of Lamps")
    assert [each["document"] for each in case["history"]] == ["scotus/2030-08-6_new_b", "scotus/2030-08-6_a"]
    assert hits() == ["scotus/900bv"]
    assert {row["stage"] for row in cases_in(tmp_path / "out").values()} == {"bound"}

    harvest.run("remove", "scotus/900bv", "--yes")

    assert (shown()["case_id"], hits()) == ("2030.08-6", ["scotus/2030-08-6_new_b"])


@pytest.fixture(scope="module")
def real_folder(data, tmp_path_factory):
    out = tmp_path_factory.mktemp("stages")
    harvester("split", data / "usreports/slips", data / "usreports/cases", "--out", out)
    return out


def test_each_real_file_is_one_case_also_after_its_volume_joins(data, real_folder):
    with (data / "usreports/expected.tsv").open() as file:
        expected = list(csv.DictReader(file, delimiter="\t"))

    for volumes in (["555"], ["555", "557"]):
        if "557" in volumes:
            harvester("split", data / "scotus/volumes/557bv.pdf", "--out", real_folder)
        rows = cases_in(real_folder).values()
        for each in expected:
            later = each["later_citation"] if each["later_citation"][:3] in volumes else ""
            [row] = [
                row for row in rows if (row["docket"], row["decided"]) == (each["docket"], each["decided"])
            ]
            assert (row["citation"], row["flags"]) == (each["citation"] or later, ""), each["file"]
            assert later or row["last_page"] == each["last_page"]


def test_real_scans_are_mended(real_folder):
    rows = cases_in(real_folder)

    def text(case_id):
        return (real_folder / rows[case_id]["file"]).read_text()

    assert [rows[id_]["other_dockets"] for id_ in ("361.US.173", "509.US.764")] == ["27; 28", "91-1128"]
    assert "SWIFT-ECKRICH" in rows["546.US.394"]["caption"]
    assert rows["361.US.173"]["writings"] == "syllabus at 173; opinion by Whittaker at 176"
    assert rows["2014.13-1074"]["source_url"].endswith("revised.pdf")
    assert (
        text("542.US.155").count("The Foreign Trade Antitrust Improvements Act of 1982 (FTAIA or Act)") == 1
    )
    assert re.search(r'relevant market\.<a class="mark" id="p453n5-mark" href="#p453n5">', text("506.US.447"))
