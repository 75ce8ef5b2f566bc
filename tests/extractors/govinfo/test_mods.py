import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.errors import ExtractionError
from extractors.govinfo.mods import path_in_package, read_mods


def saved(data, name):
    return read_mods((data / "gpo/mods" / f"{name}.mods.xml").read_bytes())


def test_a_hearing(data):
    mods = saved(data, "CHRG-113shrg87945")
    metadata = mods.package.metadata
    assert (mods.package_id, mods.package.date) == ("CHRG-113shrg87945", "2013-02-14")
    assert mods.package.title == "HEALTH INSURANCE EXCHANGES: PROGRESS REPORT"
    expected = {
        "collection": "CHRG",
        "congress": 113,
        "session": 1,
        "chamber": "senate",
        "committee_names": ["Committee on Finance"],
        "committee_ids": ["ssfi00"],
        "dates_held": ["2013-02-14"],
        "sudoc": "Y 4.F 49:S.HRG.113-276",
        "citation": "S. Hrg. 113-276",
    }
    assert {key: metadata.get(key) for key in expected} == expected
    assert [witness.split(",")[0] for witness in metadata["witnesses"]] == [
        "Cohen",
        "Hughes",
        "Ferguson",
        "Tweardy Riveros",
    ]
    assert "Ron Wyden" in metadata["members"]


def test_a_report_whose_only_file_is_part_one(data):
    mods = saved(data, "CRPT-112hrpt38")
    assert mods.package.files == ("pdf/CRPT-112hrpt38-pt1.pdf", "html/CRPT-112hrpt38-pt1.htm")
    assert mods.package.metadata["bills"] == ["H.R. 3", "H.R. 3200", "H.R. 3590", "H.R. 3962", "H.R. 4872"]
    assert mods.package.metadata["citation"] == "H. Rept. 112-38"
    (part,) = mods.parts
    assert (part.metadata["granule"], part.metadata["part"]) == ("CRPT-112hrpt38-pt1", "Part 1")
    assert part.metadata["citation"] == "H. Rept. 112-38,Part 1"


def test_the_committee_of_a_divided_package_comes_from_its_parts(data):
    mods = saved(data, "CHRG-110shrg41912.trimmed")
    assert mods.package.metadata["committee_ids"] == ["ssva00"]
    assert len(mods.package.files) == 4
    assert [part.metadata["granule_class"] for part in mods.parts] == ["OTHERPART", "ERRATA"]
    assert {(part.date, part.metadata["citation"]) for part in mods.parts} == {
        ("2007-11-14", "S. Hrg. 110-378")
    }


def test_the_record_in_a_real_zip_lists_every_rendition(data):
    with zipfile.ZipFile(data / "gpo/zip/GPO-PLUMBOOK-1996.zip") as package:
        mods = read_mods(package.read("GPO-PLUMBOOK-1996/mods.xml"))
        renditions = {name.split("/", 1)[1] for name in package.namelist() if name.count("/") == 2}
    assert set(mods.package.files) == renditions
    assert (mods.parts[0].title, mods.parts[0].metadata["congress"]) == ("Forward", 104)


def test_cited_bills_lend_nothing_and_subcommittees_are_read():
    mods = read_mods(b"""<mods xmlns="http://www.loc.gov/mods/v3">
        <relatedItem type="isReferencedBy"><titleInfo><title>A bill</title></titleInfo>
          <extension><congress>93</congress></extension></relatedItem>
        <extension><congCommittee chamber="H"><name type="parsed">Committee on Built Things</name>
          <subCommittee><name type="parsed">Subcommittee on Parts</name></subCommittee></congCommittee>
        </extension></mods>""")
    assert mods.package.title is None
    assert mods.package.metadata == {
        "committee_names": ["Committee on Built Things"],
        "subcommittees": ["Subcommittee on Parts"],
    }


@pytest.mark.parametrize("body", [b"", b"<html><title>Page Not Found</title></html>", b"<mods"])
def test_what_is_not_mods_is_refused(body):
    with pytest.raises(ExtractionError):
        read_mods(body)


@given(st.lists(st.sampled_from(["..", ".", "", "%2e%2e", "%2F", "pdf", "a.pdf"]), max_size=5))
def test_a_place_never_leaves_the_package(steps):
    place = path_in_package("https://www.govinfo.gov/content/pkg/CRPT-1hrpt1/" + "/".join(steps))
    assert place is None or not {"", ".", ".."} & set(place.split("/"))
