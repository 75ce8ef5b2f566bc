"""The spider `files`, and the commands that read what it stored."""

import os

import pytest

import harvester
from harvester.demo.pdf import build_pdf
from tests.crawling.harness import Harvest
from tests.support import json_lines

FRENCH = "La crème brûlée que nous avons déjà goûtée à Besançon était la meilleure de toute la région."
REPORT = build_pdf(
    ["The cover.", "Judicial immunity in the U.S. was re-\nconsidered.", "Immunity, judicial."]
)


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    harvest = Harvest(tmp_path_factory.mktemp("files"))
    folder = harvest.folder / "papers"
    (folder / "sub").mkdir(parents=True)
    (folder / "report").write_bytes(REPORT)
    (folder / "sub" / "café 100%.txt").write_bytes(FRENCH.encode("cp1252"))
    (folder / "sub" / "wide.txt").write_text("Ein Bär im Schnee.", "utf-16")
    (folder / os.fsdecode(b"odd\xff\nname.txt")).write_text("An odd name.")
    (folder / "broken.pdf").write_bytes(REPORT[:200])
    sheet = "Papers of the court\n\nFile;Title;Date;Box\nreport;On Immunity;1991-10-21;7\n"
    (harvest.folder / "sheet.csv").write_text(sheet, "utf-8-sig")
    done = harvest.crawl("files", path="papers", metadata="sheet.csv", tag="court", status=3)
    assert done.counts == {"listed": 5, "new": 4, "failed": 1}
    return harvest


def names(harvest, *filters):
    return sorted(record["name"] for record in json_lines(harvest.run("export", "jsonl", *filters).stdout))


def test_text_is_clean_whatever_its_encoding_and_the_sheet_describes_files(stocked):
    records = {record.name: record for record in stocked.records().values()}
    assert records["café 100%.txt"].text == FRENCH
    assert records["wide.txt"].text == "Ein Bär im Schnee."
    report = records["report"]
    assert (report.title, report.date, report.page_count) == ("On Immunity", "1991-10-21", 3)


@pytest.mark.parametrize(
    ("query", "pages"),
    [
        ("immunity judicial", {2, 3}),
        ('"judicial immunity"', {2}),
        ("“judicial immunity”", {2}),
        ("U.S.", {2}),
        ('"judicial', {2, 3}),
        ("immunity", {1, 2, 3}),
        ("reconsidered", {2}),
        ("creme BRULEE", {1}),
        ("NEAR(* OR", set()),
        ("-- ;", set()),
    ],
)
def test_search_takes_what_people_type(stocked, query, pages):
    with harvester.Archive(stocked.archive) as archive:
        assert {hit.page for hit in archive.search(query)} == pages


def test_search_show_and_status_speak_to_people(stocked):
    found = stocked.run("search", '"judicial immunity"').stdout
    assert "On Immunity, page 2" in found
    assert "Judicial immunity in the U.S." in found
    (record_id,) = stocked.records(mime="pdf", status="stored")
    assert stocked.run("show", record_id, "--page", "1").stdout == "The cover.\n"
    assert record_id in stocked.run("show", "report", status=2).stderr
    assert "broken.pdf" in stocked.run("status", env={"COLUMNS": "400"}).stdout


def test_filters(stocked):
    assert names(stocked, "--where", "box=7", "--tag", "court", "--source", "files") == ["report"]
    assert names(stocked, "--since", "1991", "--until", "1991-10", "--min-pages", "2") == ["report"]
    assert names(stocked, "--status", "failed") == ["broken.pdf"]
    assert names(stocked, "--added-since", "2999") == []


def test_export_files_gives_the_originals_under_readable_names(stocked, tmp_path):
    stocked.run("export", "files", "--out", tmp_path)
    written = {each.name: each.read_bytes() for each in tmp_path.rglob("*") if each.is_file()}
    assert (len(written), written["report.pdf"]) == (4, REPORT)
    assert "café 100_.txt" in written


def test_a_changed_file_is_a_new_version_and_the_archive_never_takes_itself(harvest):
    note = harvest.folder / "note.txt"
    note.write_text("The first draft.")
    harvest.crawl("files", path=".")
    note.write_text("The second draft.")
    assert harvest.crawl("files", path=".").counts == {"listed": 1, "changed": 1}
    assert harvest.crawl("files", path=note, refresh=1).counts == {"listed": 1, "unchanged": 1}
    assert [(each.version, each.text) for each in harvest.records().values()] == [(2, "The second draft.")]


def test_a_missing_archive_is_named_with_a_remedy(harvest):
    assert "--archive" in harvest.run("search", "anything", status=1).stderr
