"""`export jsonl` and `export csv`, on one small crawled collection."""

import csv
import os
import subprocess
import sys

import pytest

from extractors.sheets import SheetWriter
from tests.crawling.harness import Harvest
from tests.sites.server import Reply, Site
from tests.support import environment, json_lines

FORMULAS = ['=HYPERLINK("x")', "+1+1", "-2+3", "@SUM(A1)"]
TEXTS = {"a": "The same words.", "b": "The  same\nwords.", "c": "Other words, café.", "d": "The same words."}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    harvest = Harvest(tmp_path_factory.mktemp("corpus"))
    wide = {f"column {number}": "x" for number in range(600)}
    columns = ["url", "title", "Shelf", "Note", *wide]
    with Site() as site, SheetWriter(harvest.folder / "list.csv", columns) as sheet:
        for (name, text), title, shelf in zip(TEXTS.items(), FORMULAS, ["up", *["down"] * 3], strict=True):
            site[f"/{name}.txt"] = Reply(text, "text/plain; charset=utf-8")
            sheet.write({"url": f"{site.url}/{name}.txt", "title": title, "Shelf": shelf})
        sheet.write({"url": f"{site.url}/long.txt", "Shelf": "lost", "Note": "𝔸" * 20_000})
        sheet.write({"url": f"{site.url}/wide.txt", **wide})
        sheet.close()
        harvest.crawl("urls", urls="list.csv", tag="old,new", status=3)
    return harvest


def exported(corpus, *flags):
    records = json_lines(corpus.run("export", "jsonl", *flags).stdout)
    return {record["url"].rpartition("/")[2].removesuffix(".txt"): record for record in records}


def sheet_of(corpus, *flags):
    corpus.run("export", "csv", "--out", "new/sheet.csv", *flags)
    with (corpus.folder / "new/sheet.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_text_comes_as_one_string_for_the_records_that_pass_the_filters(corpus):
    records = exported(corpus, "--text", "--status", "stored", "--where", "shelf=down")
    assert list(records) == ["b", "c", "d"]
    assert (records["c"]["text"], "pages" in records["c"]) == (TEXTS["c"], False)


def test_a_text_is_given_once_and_records_without_text_all_stay(corpus):
    assert list(exported(corpus, "--text", "--unique")) == ["a", "c", "long", "wide"]


def test_a_text_is_not_lost_to_a_twin_that_the_filters_leave_out(corpus):
    assert list(exported(corpus, "--unique", "--where", "shelf=down")) == ["b", "c"]


def test_a_reader_that_leaves_early_causes_no_complaint(corpus):
    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    command = [sys.executable, "-m", "harvester", "export", "jsonl", "--text"]
    with os.fdopen(writing_end, "wb") as pipe:
        done = subprocess.run(
            command, cwd=corpus.folder, env=environment(), stdout=pipe, stderr=subprocess.PIPE
        )
    assert done.stderr == b""


def test_the_sheet_has_a_column_for_each_key_and_no_cell_is_a_formula(corpus):
    rows = sheet_of(corpus, "--status", "stored")
    assert [row["title"] for row in rows] == [f"'{formula}" for formula in FORMULAS]
    assert [row["metadata.Shelf"] for row in rows] == ["up", "down", "down", "down"]
    assert (rows[0]["tags"], rows[0]["size"], rows[0]["reason"]) == ("old; new", "15", "")


def test_the_sheet_stays_within_what_a_spreadsheet_can_open(corpus):
    long, wide = sheet_of(corpus, "--status", "failed")
    assert long["metadata.Note"] == "𝔸" * 16_000 + "…"
    (rare,) = json_lines(wide["metadata"])
    assert len(wide) < 600 == len(rare) + [*wide.values()].count("x")
