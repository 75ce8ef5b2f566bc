"""`harvester triage`, run as its operator would."""

import csv
import shlex
import shutil
import unicodedata

import lxml.html
import pytest
from PIL import Image

from benchmarks import accuracy
from harvester.demo.pdf import build_pdf
from tests.support import harvester
from tests.triage.built import marc_record, title_page
from tests.triage.importer import import_batch, stock_registry

DEPARTMENTS = "department,handle\nChemistry,1/1\nPhysics,1/2\nNatural Philosophy,1/2\n"
CARD = "70-20,648\nROE, Ada\nErewhon University, Ph.D., 1970\nChemistry\nUniversity Microfilms, Ann Arbor"
HOSTILE = "=1+1 <b>é & co"


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def results(out):
    return {row["id"]: row for row in rows(out / "triage.csv")}


def batched(out):
    return {item.name: item.parent.name for item in out.glob("batches/*/*")}


@pytest.fixture
def triage(tmp_path):
    """Runs the command on a built delivery, with its results in tmp_path/out."""
    folder = tmp_path / "theses"
    folder.mkdir()
    texts = {
        "7000001": "Denertment of Chemistry",
        "7000002": "",
        "old": "Department of Natural Philosophy",
        "geo1": "Department of Geology",
        "geo2": "DEPARTMENT OF GEOLOGV",
        "geo3": "in Geology",
        HOSTILE: "Department of Art\n<script>",
    }
    for name, boilerplate in texts.items():
        (folder / f"{name}.txt").write_text(title_page(boilerplate))
    (folder / "carded.pdf").write_bytes(build_pdf([CARD, title_page("Department of Physics")]))
    (folder / "silent.pdf").write_bytes(build_pdf([CARD.replace("648", "649"), title_page("")]))
    (tmp_path / "departments.csv").write_text(DEPARTMENTS)
    records = [marc_record(number) for number in ("7000001", "7020648", "7099999")]
    records.append(marc_record("7000002", department="Physics."))
    (tmp_path / "records.mrc").write_bytes(b"\n".join(record.as_marc() for record in records))

    def run(arguments="--departments departments.csv", **others):
        return harvester("triage", "theses", "--out", "out", *arguments.split(), cwd=tmp_path, **others)

    return run


def test_a_first_run_groups_the_names_for_handles_to_be_filled_in(triage, tmp_path):
    out = tmp_path / "out"
    triage("")
    names = rows(out / "departments.csv")
    assert [names[0][column] for column in ("department", "handle", "count")] == ["Geology", "", "3"]
    assert {row["department"] for row in names[1:]} == {"Chemistry", "Physics", "Natural Philosophy", "Art"}
    assert rows(out / "unmatched.csv") == names

    for sheet, name, handle in (("departments.csv", "Geology", "1/7"), ("unmatched.csv", "Physics", "1/2")):
        (out / sheet).write_text((out / sheet).read_text().replace(f"{name},,", f"{name},{handle},"))
    for _ in range(2):
        assert "No --marc was given" in triage("").stderr
        assert batched(out) == {"geo1": "1_7", "geo2": "1_7", "geo3": "1_7", "carded": "1_2"}


def test_a_round_gives_batches_that_the_importer_accepts(triage, tmp_path, data):
    out = tmp_path / "out"
    done = triage("--departments departments.csv --marc records.mrc --also-collection 1/9")
    commands = [shlex.split(line) for line in done.stdout.splitlines()]
    assert [command[command.index("-s") + 1] for command in commands] == [
        str(out / "batches" / name) for name in ("1_1", "1_2")
    ]
    assert all(command[:3] == ["dspace", "import", "-a"] and "-c" not in command for command in commands)
    chemistry, physics = (
        import_batch(out / "batches" / name, stock_registry(data)) for name in ("1_1", "1_2")
    )
    assert (set(chemistry), set(physics)) == ({"7000001"}, {"7000002", "carded", "old"})
    carded = physics["carded"]
    assert carded["collections"] == ["1/2", "1/9"]
    assert carded["files"] == [(tmp_path / "theses/carded.pdf").read_bytes()]
    assert carded["metadata"]["dc.title"] == ["Salt & <pepper>"]
    assert carded["metadata"]["dc.date.issued"] == ["1970"]
    assert carded["metadata"]["dc.identifier.other"] == ["AAI7020648"]

    table = results(out)
    assert (table["carded"]["page"], table["carded"]["evidence"]) == ("2", "Department of Physics")
    assert table["7000002"]["evidence"] == "MARC 710 $b: Physics"
    assert (table["geo1"]["department"], table["geo1"]["handle"]) == ("", "")
    problems = {row["id"]: row["problem"] for row in rows(out / "marc.csv")}
    assert (problems["AAI7099999"], problems["old"]) == ("record without file", "file without record")
    assert len(problems) == 7

    review = lxml.html.parse(out / "review.html")
    assert set(review.xpath("//h2/a/text()")) == {"geo1", "geo2", "geo3", "silent", HOSTILE}
    assert not review.xpath("//script | //b")
    (picture,) = review.xpath("//img")
    assert picture.get("alt") == "Page 2 of silent"
    assert Image.open(out / picture.get("src")).getextrema()[0] < 100
    assert f"'{HOSTILE}" in table


def test_later_rounds_keep_decisions_and_leave_out_what_was_imported(triage, tmp_path):
    out = tmp_path / "out"
    decomposed = unicodedata.normalize("NFD", HOSTILE)
    sheet = f"May\n\nID;Department;Handle;Note\nsilent.pdf;chemistry;;asked\n{decomposed};;1/5;\nold;;1/1;\n"
    (tmp_path / "mine.csv").write_text(sheet, "utf-16")
    triage("--departments departments.csv --placements mine.csv")
    first = batched(out)
    (odd,) = (item for item, batch in first.items() if batch == "1_5")
    assert first == {"7000001": "1_1", "silent": "1_1", "old": "1_1", "carded": "1_2", odd: "1_5"}

    (out / "mapfiles/1_1-round1.map").write_text(f"7000001 1/100\n{odd} 1/101\n")
    kept = out / "placements.csv"
    kept.write_text(kept.read_text().replace("geo1,,", "geo1,Physics,").replace("old,,1/1", "old,,"))
    assert "1_1-round2.map" in triage("--departments departments.csv --imported out/mapfiles").stdout
    triage()
    assert batched(out) == {"silent": "1_1", "old": "1_2", "carded": "1_2", "geo1": "1_2"}
    assert results(out)["7000001"]["reason"] == "imported as 1/100"
    assert "asked" in kept.read_text()
    assert "id,department,handle,access" in kept.read_text()


def test_bad_files_and_twins_end_in_the_bin_and_namesakes_stay_apart(triage, tmp_path):
    folder = tmp_path / "theses"
    (folder / "cut.pdf").write_bytes(b"%PDF-1.4\n1 0 obj")
    (folder / "empty.txt").touch()
    (folder / "gone.pdf").symlink_to("nowhere")
    (folder / "box").mkdir()
    shutil.copy(folder / "old.txt", folder / "box/old.txt")
    shutil.copy(folder / "7000001.txt", folder / "copy of 7000001.txt")
    done = triage("--departments departments.csv --marc records.mrc", status=3)
    table = results(tmp_path / "out")
    assert all(table[name]["reason"] in done.stderr for name in ("cut", "gone"))
    assert table["empty"]["reason"] == "The file is empty."
    assert table["copy of 7000001"]["reason"] == "7000001 has the same record"
    assert len(table) == 14
    assert set(batched(tmp_path / "out")) == {name for name, row in table.items() if row["handle"]}
    assert sum(name.startswith("old-") for name in batched(tmp_path / "out")) == 2


@pytest.mark.parametrize(
    ("option", "content", "message"),
    [
        ("--departments", "department,handle\nPhysics,May-42\n", "line 2: 'May-42' is no handle"),
        ("--departments", "department,handle\nPhysics,1/1\nPHYSICS,1/2\n", "but 1/1 on line 2"),
        ("--placements", "id,department\nold,Alchemy\n", "'Alchemy' has no handle"),
        ("--placements", "id,handle\n,1/1\n", "line 2: the row names no thesis"),
        ("--imported", "department,handle\n", "line 1: expected an item's folder"),
    ],
)
def test_a_mistaken_input_is_refused_before_any_reading(triage, tmp_path, option, content, message):
    (tmp_path / "input").write_text(content)
    assert message in triage(f"{option} input", status=2).stderr
    assert not (tmp_path / "out/triage.csv").exists()


def test_scrapy_is_not_imported(triage):
    imports = triage(env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "rapidfuzz" in imports
    assert "scrapy" not in imports


def test_real_title_pages_are_placed_rightly(data):
    assert [figure.holds for figure in accuracy.theses(data)] == [True, True]


def test_real_scans_end_where_they_belong_and_get_ocr_only_once(data, tmp_path):
    names = ["Mathematics", "Electrical Engineering", "Physics", "Engineering", "Chemistry", "Philosophy"]
    listed = "".join(f"{name},1/{number}\n" for number, name in enumerate(names))
    (tmp_path / "list.csv").write_text("department,handle\n" + listed)
    arguments = ("triage", data / "theses/pdf", "--out", "out", "--departments", "list.csv", "--pages", "3")
    harvester(*arguments, cwd=tmp_path)
    table = results(tmp_path / "out")
    assert {name: (row["department"], row["page"]) for name, row in table.items()} == {
        "etd-49": ("Mathematics", "1"),
        "etd-191": ("Electrical Engineering", "2"),
        "etd-104": ("", ""),
        "etd-173": ("", ""),
    }
    harvester(*arguments, "--ocr", "never", cwd=tmp_path)
    assert results(tmp_path / "out") == table

    def written():
        return {file: file.stat().st_mtime_ns for file in (tmp_path / "out/.triage/pages").iterdir()}

    before = written()
    harvester(*arguments, cwd=tmp_path)
    assert written() == before


def test_a_scan_that_got_no_ocr_says_so(data, tmp_path):
    harvester("triage", data / "theses/pdf/etd-104.pdf", "--out", tmp_path, "--ocr", "never", status=3)
    assert "needs OCR" in results(tmp_path)["etd-104"]["reason"]


def test_real_records_give_stock_dublin_core(data, tmp_path):
    for number in ("28025054", "28026164", "28027119", "28031126", "28144636"):
        (tmp_path / f"{number}.txt").write_text(title_page("Department of Physics"))
    (tmp_path / "list.csv").write_text(DEPARTMENTS)
    marc = data / "theses/proquest_2020.UNX"
    for _ in range(2):
        harvester("triage", ".", "--out", "out", "--departments", "list.csv", "--marc", marc, cwd=tmp_path)
    items = import_batch(tmp_path / "out/batches/1_2", stock_registry(data))
    assert (len(items), rows(tmp_path / "out/marc.csv")) == (5, [])
    metadata = items["28025054"]["metadata"]
    assert metadata["dc.contributor.advisor"] == ["Yu, Cedric", "Qiu, Xiangyun"]
    assert metadata["dc.description.abstract"][0].startswith("Radiation therapy is integral")
    assert (metadata["dc.subject"][0], metadata["dc.language.iso"]) == ("Physics", ["eng"])
