import lzma
import shutil
import subprocess

import pymarc
import pytest

from harvester.demo.volume import typeset, volume_pages
from tests.crawling.harness import Harvest
from tests.extractors.hearings.built import as_html
from tests.sites.govinfo import Govinfo, Package
from tests.sites.scotus import serve_volumes
from tests.sites.server import Site
from tests.support import lacking

REAL = "CHRG-112shrg90773"
WITHOUT_MODS_FACTS = "CHRG-106hhrg61629"
CROWDED = "CHRG-118shrg52001"


def crowded_package():
    """It has more witnesses than a record has room for."""
    files = {f"html/{CROWDED}.htm": as_html()}
    package = Package(CROWDED, title="``The Lamps'': who pays?", formats=("html",), files=files)
    witnesses = "".join(f"<witness>Müller {number}, Keeper of a Light</witness>" for number in range(4000))
    package.mods = package.mods.replace(b"</extension>", f"{witnesses}</extension>".encode(), 1)
    return package


@pytest.fixture(scope="module")
def library(tmp_path_factory, data):
    harvest = Harvest(tmp_path_factory.mktemp("marc"))
    transcript = lzma.decompress((data / f"hearings/marc/{WITHOUT_MODS_FACTS}.htm.xz").read_bytes())
    packages = [
        Package(REAL, mods=(data / f"hearings/mods/{REAL}.mods.xml").read_bytes()),
        Package(
            "CRPT-112hrpt38",
            parts=("CRPT-112hrpt38-pt1", "CRPT-112hrpt38-pt2"),
            mods=(data / "gpo/mods/CRPT-112hrpt38.mods.xml").read_bytes(),
        ),
        Package(WITHOUT_MODS_FACTS, formats=("html",), files={f"html/{WITHOUT_MODS_FACTS}.htm": transcript}),
        crowded_package(),
    ]
    with Govinfo(packages) as site:
        harvest.crawl("gpo", base_url=site.url, committees="senate-finance", congresses="106,112,118")
    with Site() as site:
        serve_volumes(site, {900: typeset(volume_pages().values())})
        harvest.crawl("scotus", base_url=site.url, status=None)
    (harvest.folder / "a note.txt").write_text("A note on lamps.")
    harvest.crawl("files", path="a note.txt")
    harvest.run("export", "marc", "--out", "all.mrc")
    return harvest


@pytest.fixture(scope="module")
def records(library):
    found = list(pymarc.MARCReader((library.folder / "all.mrc").read_bytes()))
    return {record["035"]["a"].removeprefix("(Harvester)"): record for record in found}


def fields(record, *tags):
    return [str(field)[1:] for field in record.get_fields(*tags)]


def test_marclint_finds_no_fault(library, records):
    if not shutil.which("marclint"):
        lacking("marclint is not installed")

    done = subprocess.run(["marclint", "all.mrc"], cwd=library.folder, capture_output=True, text=True)

    assert done.stdout.split()[-3:] == [str(len(records)), "0", "all.mrc"], done.stdout


def test_there_is_one_record_for_each_paper_and_opinion(records):
    kinds = [name.partition("/")[0] for name in records]

    assert (kinds.count("gpo"), kinds.count("files"), kinds.count("scotus")) == (4, 1, 0)
    assert len({record["001"].data for record in records.values()}) == len(records)
    assert all(record.get_fields("856") for record in records.values())


def test_a_hearing_has_the_fields_of_its_mods_record(records):
    record = records[f"gpo/{REAL}"]

    assert fields(record, "001", "024", "086", "110", "300", "490", "518", "810") == [
        "001  000937468",
        r"024  8\$a90-773$q(GPO jacket number)",
        r"086  0\$aY 4.L 11/4:S.HRG.112-335",
        r"110  1\$aUnited States.$bCongress.$bSenate."
        "$bCommittee on Health, Education, Labor, and Pensions,$eauthor.",
        r"300  \\$a1 online resource (59 pages)",
        r"490  1\$aS. hrg. ;$v112-335",
        r"518  \\$aDate of hearing: 2012-03-22.",
        r"810  1\$aUnited States.$bCongress.$bSenate.$tS. hrg. ;$v112-335.",
    ]
    assert record["511"]["a"].startswith("Hearing witnesses: Watjen, Thomas R.")
    assert (len(record["008"].data), record["008"].data[6:11], record["008"].data[35:38]) == (
        40,
        "s2012",
        "eng",
    )
    assert f"https://www.govinfo.gov/content/pkg/{REAL}/pdf/{REAL}.pdf" in str(record)


def test_volumes_that_share_gpos_number_have_their_own_001_in_separate_exports(harvest):
    volumes = [Package("CHRG-118shrg52001"), Package("CHRG-118shrg52002")]
    numbers = []
    with Govinfo() as site:
        for volume in volumes:
            number = b'<identifier type="ILS system id">001234567</identifier>'
            volume.mods = volume.mods.replace(b"<originInfo>", number + b"<originInfo>")
            site.add(volume)
            harvest.crawl("gpo", base_url=site.url, committees="senate-finance", congresses="118")
    for volume in volumes:
        harvest.run("export", "marc", "--out", "one.mrc", "--search", volume.id)
        numbers += [each["001"].data for each in pymarc.MARCReader((harvest.folder / "one.mrc").read_bytes())]

    assert numbers == ["001234567", "gpo/CHRG-118shrg52002"]


def test_the_cover_gives_what_gpo_transcribed_from_it(records, data):
    (theirs,) = pymarc.MARCReader((data / f"hearings/marc/{WITHOUT_MODS_FACTS}.mrc").read_bytes())
    ours = records[f"gpo/{WITHOUT_MODS_FACTS}"]

    assert ours["245"]["b"] == theirs["245"]["b"]
    assert fields(ours, "264") == fields(theirs, "264")


def test_a_title_files_after_its_article_and_a_long_list_fits(records):
    record = records[f"gpo/{CROWDED}"]

    assert fields(record, "245")[0].startswith('245  15$a"The Lamps": who pays? :$bhearing before')
    assert "Müller 1000," in " ".join(field["a"] for field in record.get_fields("511"))


def test_an_opinion_is_cited_and_linked_at_its_page(records):
    record = next(record for name, record in records.items() if name.startswith("case/"))

    assert ", 900 U.S. 1 (" in record["524"]["a"]
    assert "#page=" in record["856"]["u"]


def test_marcxml_has_the_same_records(library, records):
    library.run("export", "marc", "--out", "all.xml", "--added-since", "31d")

    in_xml = pymarc.parse_xml_to_array(str(library.folder / "all.xml"), strict=True)

    assert [fields(each, "001", "245") for each in in_xml] == [
        fields(each, "001", "245") for each in records.values()
    ]


def test_a_load_with_nothing_new_is_empty(library):
    done = library.run("export", "marc", "--out", "new.mrc", "--added-since", "2999-01-01")

    assert "Wrote 0 records" in done.stderr
    assert (library.folder / "new.mrc").read_bytes() == b""
