"""`export parquet`, and `--similar` on every export of text."""

import csv

import pyarrow.parquet as pq
import pytest

from harvester.archive import Archive
from harvester.archive.records.filters import Filters
from harvester.demo.pdf import build_pdf
from harvester.exports import parquet
from tests.crawling.harness import Harvest
from tests.sites.server import Reply, Site
from tests.spiders.test_article_text import STORY
from tests.support import json_lines, zipped

FRENCH = (
    "Le conseil du port a décidé lundi de creuser le vieux chenal avant les tempêtes de l'hiver. Les pilotes "
    "disaient depuis des années que le bac ne pouvait plus passer à marée basse, et que les pêcheurs "
    "perdaient un jour par semaine."
)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    harvest = Harvest(tmp_path_factory.mktemp("corpus"))
    pages = [text.replace(". ", ".\n").replace(", ", ",\n") for text in (STORY, FRENCH)]
    with Site() as site:
        site["/a.txt"] = Reply(STORY, "text/plain")
        site["/b.pdf"] = Reply(build_pdf(pages), "application/pdf")
        site["/c.zip"] = Reply(zipped({"own.txt": "Tides.", "wire.txt": f"LEITH (Wire) {STORY}"}), None)
        rows = ["a.txt,Dredging,March 1921,007", "b.pdf,Minutes,1922,", "c.zip,Box,,12"]
        sheet = "url,title,date,text\n" + "".join(f"{site.url}/{row}\n" for row in rows)
        (harvest.folder / "list.csv").write_text(sheet)
        harvest.crawl("urls", urls="list.csv")
    return harvest


def table(corpus, *flags):
    corpus.run("export", "parquet", "--out", "new/pages.parquet", *flags)
    return pq.read_table(corpus.folder / "new/pages.parquet")


def names(ids):
    return [each.rpartition("/")[2] for each in ids]


def test_each_page_is_a_row_with_its_own_language_and_the_users_columns(corpus):
    rows = table(corpus).to_pylist()
    assert names(row["id"] for row in rows) == ["a.txt", "b.pdf", "b.pdf", "own.txt", "wire.txt"]
    assert [(row["page"], row["language"]) for row in rows[1:3]] == [(1, "en"), (2, "fr")]
    assert [row["metadata.text"] for row in rows] == ["007", None, None, "12", "12"]
    first = rows[0]
    assert (first["text"], first["title"], first["date"]) == (STORY, "Dredging", "1921-03")
    assert (first["method"], first["label"], first["quality"] > 0.9) == ("text", None, True)


def test_an_empty_selection_still_has_its_columns(corpus):
    empty = table(corpus, "--source", "feeds", "--similar", "0.8")
    assert (empty.num_rows, str(empty.schema.field("quality").type)) == (0, "double")


def test_rows_are_written_in_groups_and_metadata_of_mixed_types_is_kept(corpus, monkeypatch, tmp_path):
    metadata = [
        {"n": 1, "x": 1, "who": "Roe", "odd": 1, "deep": {"a": 1}, "rare": True},
        {"n": 2, "x": 0.5, "who": ["Doe", "Poe"], "odd": "iv", "deep": 2**70},
    ]
    monkeypatch.setattr(parquet, "_GROUP_SIZE", 1)
    monkeypatch.setattr(parquet, "_MOST_KEYS", 5)
    monkeypatch.setattr(parquet.retrieval, "metadata_of_texts", lambda *_: metadata)
    with Archive(corpus.archive) as archive, archive.catalog.read() as db:
        records = list(corpus.records(mime="txt").values())[:2]
        records[0].metadata, records[1].metadata, records[1].parent = *metadata, None
        parquet.write_parquet(db, Filters(), records, tmp_path / "out")
    file = pq.ParquetFile(tmp_path / "out")
    assert file.num_row_groups == 2
    assert {name: cells for name, cells in file.read().to_pydict().items() if "metadata" in name} == {
        "metadata.n": [1, 2],
        "metadata.x": [1.0, 0.5],
        "metadata.who": [["Roe"], ["Doe", "Poe"]],
        "metadata.odd": ["1", "iv"],
        "metadata.deep": ['{"a": 1}', str(2**70)],
        "metadata": ['{"rare": true}', None],
    }


def test_every_export_of_text_leaves_out_a_near_duplicate_and_says_so(corpus):
    done = corpus.run("export", "jsonl", "--similar", "0.8")
    first, *_ = ids = [record["id"] for record in json_lines(done.stdout)]
    assert names(ids) == ["a.txt", "b.pdf", "c.zip", "own.txt"]
    assert f"wire.txt duplicates {first} (0.96)\nLeft out 1 duplicate.\n" in done.stderr
    assert "wire.txt" not in names(table(corpus, "--similar", "0.8")["id"].to_pylist())

    corpus.run("export", "pages", "--similar", "0.8", "--out", "pages")
    with (corpus.folder / "pages/pages.csv").open() as sheet:
        assert names(row["original"] for row in csv.DictReader(sheet)) == [
            "a.txt",
            "b.pdf",
            "b.pdf",
            "own.txt",
        ]
    corpus.run("export", "xhtml", "--similar", "0.8", "--out", "xhtml")
    written = "".join(file.read_text() for file in corpus.folder.glob("xhtml/**/*.xhtml"))
    assert ("Tides." in written, "LEITH" in written) == (True, False)


def test_a_text_is_not_lost_to_an_original_that_the_filters_leave_out(corpus):
    assert table(corpus, "--similar", "0.8", "--where", "text=12").num_rows == 2


@pytest.mark.parametrize("share", ["0", "80"])
def test_a_resemblance_that_makes_no_sense_is_refused(corpus, share):
    assert "0.8" in corpus.run("export", "jsonl", "--similar", share, status=2).stderr
