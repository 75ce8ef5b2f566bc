"""What `harvester triage` makes one item of, and which items it holds back."""

import pytest

from harvester.demo.pdf import build_pdf
from tests.crawling.harness import Harvest
from tests.triage.built import marc_record, submission, title_page
from tests.triage.importer import import_batch, stock_registry
from tests.triage.test_triage import batched, results

TITLE = title_page("Department of Physics")
PDF = build_pdf([TITLE])


@pytest.fixture
def triage(tmp_path):
    """Adds these files to the delivery, and runs a round."""
    (tmp_path / "list.csv").write_text("department,handle\nPhysics,1/2\n")

    def run(files, *flags, records=(), path="in", status=0):
        for name, content in files.items():
            (file := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
        if records:
            (tmp_path / "records.mrc").write_bytes(b"".join(each.as_marc() for each in records))
            flags += ("--marc", "records.mrc")
        arguments = ("triage", path, "--out", "out", "--departments", "list.csv", "--workers", "1", *flags)
        return Harvest(tmp_path).run(*arguments, status=status)

    return run


def statuses(tmp_path):
    return {name: row["status"] for name, row in results(tmp_path / "out").items()}


def test_a_folder_named_for_a_thesis_is_one_item_with_all_its_files(triage, tmp_path, data):
    files = {
        "Appendix A.pdf": build_pdf([title_page("Department of Art")]),
        "a map.pdf": build_pdf(["A map of the mines, and of the roads that lead to them."]),
        "roe.pdf": PDF,
        "contents": "a",
        "one/run_20190101.csv": "b",
        "two/run_20190101.csv": "c",
    }
    unwanted = {"Thumbs.db": "x", "roe_DATA.xml": submission()}
    triage(
        {f"Roe_7000001/{name}": content for name, content in (files | unwanted).items()},
        records=[marc_record("7000001")],
    )

    assert statuses(tmp_path) == {"Roe_7000001": "placed"}
    (item,) = import_batch(tmp_path / "out/batches/1_2", stock_registry(data)).values()
    assert item["files"] == [PDF, files["Appendix A.pdf"], files["a map.pdf"], b"a", b"b", b"c"]
    assert item["metadata"]["dc.identifier.other"] == ["AAI7000001"]


def test_a_folder_of_theses_is_not_taken_for_one(triage, tmp_path):
    names = ["20200115/a", "20200115/b", "box 12345/c", "box 12345/d", "7000001/7000001", "7000001/7000002"]
    names += [
        "7000003/e",
        "7000003/f",
        "7000004/alone",
        "order 9000000/7000005/g",
        "order 9000000/7000005/data",
    ]
    triage({f"{name}.txt": TITLE for name in names})
    placed = dict.fromkeys([*"abcd", "7000001", "7000002", "alone", "7000005"], "placed")
    assert statuses(tmp_path) == placed | {"7000003": "unplaced"}
    assert "may be two theses" in results(tmp_path / "out")["7000003"]["reason"]


def test_a_box_with_a_long_number_is_not_one_thesis(triage, tmp_path):
    triage({f"box 7000009/etd-{number}.txt": TITLE for number in range(21)})
    assert list(statuses(tmp_path).values()) == ["placed"] * 21


def test_a_thesis_without_a_record_is_no_appendix_of_its_neighbour(triage, tmp_path):
    triage({"7000001/7000001.pdf": PDF, "7000001/7000002.pdf": PDF}, records=[marc_record("7000001")])
    assert set(statuses(tmp_path)) == {"7000001", "7000002"}


def test_what_was_decided_under_a_files_name_holds_for_its_folder(triage, tmp_path):
    (tmp_path / "old.map").write_text("roe 1/100\n")
    (tmp_path / "mine.csv").write_text("id,handle\nroe,1/7\npoe,1/7\n")
    files = dict.fromkeys(["7000001/roe.txt", "7000001/a.csv", "7000002/poe.txt", "7000002/a.csv"], TITLE)
    triage(files, "--imported", "old.map", "--placements", "mine.csv")
    assert batched(tmp_path / "out") == {"7000002": "1_7"}


def test_restricted_theses_are_held_until_a_person_lets_them_go(triage, tmp_path):
    until = '<DISS_restriction><DISS_sales_restriction code="1" remove="{}"/></DISS_restriction>'.format
    option = "<DISS_repository><DISS_{0}>{1}</DISS_{0}></DISS_repository>".format
    held = {
        "years": submission(code=3),
        "dated": submission(code=4, inside=until("01/02/2999")),
        "campus": submission(code=4, inside=until("01/02/2001") + option("access_option", "Campus use only")),
        "never": submission(inside=option("delayed_release", "NEVER DELIVER")),
        "cut": submission()[:70],
        "empty": "",
    }
    free = {
        "over": submission(
            code=4, inside=until("01/02/2001") + option("delayed_release", "2001-01-02 00:00:00")
        ),
        "open": submission(inside=option("access_option", "Open access") + option("delayed_release", "")),
    }
    files = {f"{name}.txt": TITLE for name in [*held, *free, "7000001", "7000002", "named"]}
    files |= {f"{name}_DATA.xml": xml for name, xml in (held | free).items()}
    files |= {
        "xml/1.xml": submission("named.txt", code=1),
        "upload_123456/x.xml": submission("z.txt", code=2),
    }
    files |= {"upload_123456/z.txt": TITLE, "upload_123456/a.txt": TITLE}
    notes = {
        "7000001": "Restricted to campus.",
        "7000002": "This item must not be sold to any third party vendors.",
    }
    records = [marc_record(number, f"506 ##$a{note}") for number, note in notes.items()]
    out = tmp_path / "out"

    done = triage(files, records=records)
    assert set(batched(out)) == {*free, "7000002"}
    assert {item.name for item in out.glob("held-batches/1_2/*")} == {
        *held,
        "7000001",
        "named",
        "upload_123456",
    }
    assert "3 placed + 0 unplaced + 9 held" in done.stderr
    assert "ProQuest itself offers or sells: 1." in done.stderr
    assert "held-batches" not in done.stdout
    assert results(out)["7000001"]["reason"] == "restricted: MARC 506: Restricted to campus."

    sheet = out / "placements.csv"
    sheet.write_text(sheet.read_text().replace("years,,,", "years,,,Open") + "over,,,closed\n")
    for _ in range(2):
        triage({}, records=records)
        assert set(batched(out)) == {"years", "open", "7000002"}
    assert not (out / "held-batches/1_2/years").exists()

    sheet.write_text(sheet.read_text() + "7000002.0,,,closed\n")
    triage({}, records=records)
    assert set(batched(out)) == {"years", "open"}


def test_an_embargo_counts_beside_a_single_file_and_is_never_dropped_in_silence(triage, tmp_path):
    files = {"a.txt": TITLE, "a_DATA.xml": submission(code=2), "b_DATA.xml": submission("b.pdf", code=2)}
    triage(files, path="in/a.txt")
    assert statuses(tmp_path) == {"a": "held"}
    assert "No thesis was found for in/b_DATA.xml" in triage({}, status=3).stderr
