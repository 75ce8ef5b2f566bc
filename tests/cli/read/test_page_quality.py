"""A collection of scans: which pages are poor, leaving those out, and giving them OCR later."""

import csv
import json
import shutil

import pytest

from tests.crawling.harness import Harvest
from tests.extractors.formats.pdfs import GARBAGE, OTHER_PROSE, PROSE, hidden, pdf_of, scan, typeset


@pytest.fixture(scope="module")
def first_crawl(tmp_path_factory):
    harvest = Harvest(tmp_path_factory.mktemp("scans"))
    (harvest.folder / "in").mkdir()
    scans = (scan(PROSE), ""), (scan(PROSE), hidden(OTHER_PROSE)), (scan(OTHER_PROSE), hidden(GARBAGE))
    (harvest.folder / "in/mixed.pdf").write_bytes(pdf_of(typeset(PROSE), *scans))
    (harvest.folder / "in/typeset.pdf").write_bytes(pdf_of(typeset(OTHER_PROSE)))
    return harvest, harvest.crawl("files", path="in", HARVESTER_OCR="never")


def pages_by_name(harvest):
    return {record.name: record.pages for record in harvest.records().values()}


def test_pages_that_got_no_ocr_are_counted_and_reprocess_mends_just_those(first_crawl, tmp_path):
    original, done = first_crawl
    harvest = Harvest(tmp_path)
    shutil.copytree(original.archive, harvest.archive)
    before = pages_by_name(harvest)
    assert [page.method for page in before["mixed.pdf"]] == ["text", "none", "ocr-layer", "none"]
    assert "2 pages needed OCR and got none" in done.stderr
    assert len(harvest.search("engineer rates")) == 2

    # `always` would give OCR to any page that was read again.
    mended = harvest.crawl("reprocess", method="none", HARVESTER_OCR="always")

    assert mended.counts["listed"] == 1 and "needed OCR" not in mended.stderr
    after = pages_by_name(harvest)
    assert [(page.method, page.text.split()) for page in after["mixed.pdf"][1::2]] == [
        ("ocr", PROSE.split()),
        ("ocr", OTHER_PROSE.split()),
    ]
    assert (after["mixed.pdf"][::2], after["typeset.pdf"]) == (
        before["mixed.pdf"][::2],
        before["typeset.pdf"],
    )
    assert len(harvest.search("engineer rates")) == 3


def test_status_shows_the_spread_and_the_poorest_pages(first_crawl):
    harvest, _ = first_crawl
    quality = json.loads(harvest.run("status", "--quality", "--json").stdout)["quality"]
    assert (quality["bands"][-1], sum(quality["bands"][:5])) == (3, 1)
    assert (quality["unscored"], quality["unread"]) == (1, 2)
    poorest = harvest.run("status", "--quality").stdout.partition("Poorest pages")[2]
    first_row = next(line for line in poorest.splitlines() if "files/" in line)
    assert first_row.split("mixed.pdf")[1].split()[:2] == ["4", "none"]


def test_exports_leave_out_pages_below_a_threshold(first_crawl, tmp_path):
    harvest, _ = first_crawl
    for form in ("pages", "xhtml"):
        harvest.run("export", form, "--min-quality", "0.8", "--out", tmp_path / form)
    mixed, _ = map(
        json.loads, harvest.run("export", "jsonl", "--pages", "--min-quality", "0.8").stdout.splitlines()
    )
    assert [page["number"] for page in mixed["pages"]] == [1, 2, 3]
    with (tmp_path / "pages/pages.csv").open(encoding="utf-8-sig") as sheet:
        listed = [row["file"] for row in csv.DictReader(sheet)]
    assert listed == ["mixed-page1.txt", "mixed-page2.txt", "mixed-page3.txt", "typeset-page1.txt"]
    assert sorted(file.name for file in (tmp_path / "pages").glob("*.txt")) == listed
    assert next((tmp_path / "xhtml").rglob("mixed*")).read_text().count('class="page"') == 3


def test_an_archive_exports_the_pages_and_xhtml_that_extract_gives(first_crawl, tmp_path):
    harvest, _ = first_crawl
    harvest.run("export", "pages", "--out", tmp_path / "exported")
    harvest.run("export", "xhtml", "--out", tmp_path / "xhtml")
    options = "--ocr", "never", "--format", "xhtml", "--pages-dir", tmp_path / "extracted"
    printed = harvest.run("extract", "in/mixed.pdf", *options).stdout
    exported, extracted = (
        {file.name: file.read_text() for file in (tmp_path / name).glob("mixed-*")}
        for name in ("exported", "extracted")
    )
    assert len(exported) == 4 and exported == extracted
    assert next((tmp_path / "xhtml").rglob("mixed*")).read_text() == printed
