import shutil
import unicodedata

import bagit
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from harvester.demo.pdf import build_pdf
from harvester.exports.naming import Namer
from harvester.records import Record
from tests.archive.damaging import flip_a_bit, original, sha256_of
from tests.crawling.harness import Harvest
from tests.support import json_lines, zipped

REPORT = build_pdf(["The harbour dues were raised.", "The lighthouse was painted."])
AWKWARD = [
    "100%25 sure%0A.txt",
    "two\r\nlines.txt",
    "other\x85line\u2028ends.txt",
    "../../outside.txt",
    "Café.txt",
    unicodedata.normalize("NFD", "Café.txt"),
    "CAFÉ.TXT",
    "*star.txt",
    f"{'long ' * 80}.txt",
]


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    harvest = Harvest(tmp_path_factory.mktemp("crawled"))
    papers = harvest.folder / "papers"
    papers.mkdir()
    (papers / "report.pdf").write_bytes(REPORT)
    (papers / "box.zip").write_bytes(zipped({name: f"Note {n}" for n, name in enumerate(AWKWARD)}))
    (papers / "wrong.pdf").write_text("<html><body>Not found</body></html>")
    harvest.crawl("files", path=papers, status=3)
    return harvest.archive


@pytest.fixture
def export(crawled, harvest):
    """Exports a bag, has bagit-python validate it, and gives its records."""
    shutil.copytree(crawled, harvest.archive)

    def run(*filters, status=0):
        harvest.run("export", "bagit", "--out", "bag", *filters, status=status)
        bagit.Bag(str(harvest.folder / "bag")).validate()
        return json_lines((harvest.folder / "bag/data/records.jsonl").read_text("utf-8"))

    return run


def test_a_bag_is_valid_and_holds_each_record_with_its_original(export, harvest):
    records = export()

    files = {record["id"]: record.pop("file") for record in records}
    assert records == json_lines(harvest.run("export", "jsonl", "--pages").stdout)
    assert [record["name"] for record in records if not files[record["id"]]] == ["wrong.pdf"]
    assert len(set(files.values()) - {None}) == len(AWKWARD) + 2
    for record in records:
        if file := files[record["id"]]:
            assert sha256_of((harvest.folder / "bag" / file).read_bytes()) == record["sha256"]


@pytest.mark.parametrize(
    ("filters", "names"), [(["--status", "quarantined"], ["wrong.pdf"]), (["--tag", "unused"], [])]
)
def test_filters_choose_what_is_in_it(export, filters, names):
    assert [record["file"].rpartition("/")[2] for record in export(*filters)] == names


def test_damage_is_never_sealed_into_a_bag(export, harvest):
    flip_a_bit(original(harvest.archive, REPORT))
    original(harvest.archive, "Note 0").unlink()
    left_out = {each["sha256"] for each in export("--status", "stored", status=3) if not each["file"]}
    assert left_out == {sha256_of(REPORT), sha256_of("Note 0")}


def test_an_unfinished_bag_is_begun_again_and_a_finished_one_is_kept(export, harvest):
    blocked = original(harvest.archive, REPORT)
    blocked.unlink()
    blocked.mkdir()
    harvest.run("export", "bagit", "--out", "bag", status=1)
    assert not (harvest.folder / "bag/bagit.txt").exists()

    assert len(export("--mime", "zip")) == 1
    assert "not empty" in harvest.run("export", "bagit", "--out", "bag", status=2).stderr
    bagit.Bag(str(harvest.folder / "bag")).validate()


@given(st.text(st.sampled_from("a.%/ \r\n\x85\xa0\u2028\u3000\u0301") | st.characters(codec="utf-8")))
@example("https://example.org/a%C2%85b%E2%80%A8c%25")
@example("ends in a wide space\u3000.")
@example("x" * 200 + ".a       b c")
def test_any_name_is_one_line_of_a_manifest(key):
    path = str(Namer().path_for(Record(id=f"urls/{key}")))
    assert path.strip().splitlines() == [path]
    assert "%" not in path
    assert not {"..", "."} & set(path.split("/"))
