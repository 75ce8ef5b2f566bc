"""The real files, but for PDFs and pictures, each without its name."""

import json
import unicodedata

import pytest

from extractors.types import mimes
from extractors.types.detection import detect_type
from extractors.types.registry import canonical
from tests.extractors.formats.files import members, texts


@pytest.fixture(scope="module")
def expected(data):
    lines = (data / "extract/expected.jsonl").read_text("utf-8").splitlines()
    return {data / "extract" / row["file"]: row for row in map(json.loads, lines)}


def plain(text):
    return " ".join(unicodedata.normalize("NFKC", text).split())


def test_every_type_is_right(expected):
    found = {file.name: detect_type(file) for file in expected}
    assert found == {file.name: canonical(row["mime"]) for file, row in expected.items()}


def test_every_phrase_that_is_not_hard_is_found(read, expected):
    missing, unread = [], []
    for file, row in expected.items():
        if not row["mime"].startswith(("image/", mimes.PDF)):
            document = read(file.read_bytes())
            text = plain(" ".join([*texts(document), *members(document).values()]))
            wanted = set(row["contains"]) - set(row.get("hard", ()))
            missing += [(file.name, phrase) for phrase in wanted if plain(phrase) not in text]
            if document.status != "stored" or not text:
                unread.append((document.claims.content, document.status))
    assert missing == []
    assert unread == []


def test_a_doc_gives_its_properties_links_and_tables(read, data):
    content = read((data / "extract/doc/tika-testWORD.doc").read_bytes()).content
    assert (content.title, content.metadata["author"]) == ("Sample Word Document", "Keith Bennett")
    assert content.metadata["created"] == "2010-11-12T16:22:00Z"
    assert content.links == ["http://tika.apache.org/", "http://poi.apache.org/"]
    assert "<td>This is a table</td>" in content.pages[0].html


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("extract/doc/tika-testMSEquation-govdocs-863534.doc", "σT0 can not be higher than 90°"),
        ("extract/doc/tika-testWORD_various.doc", "ita~~li~~c"),
        ("reports/tika-testComment.ppt", "Comment by Michael McCandless: Here is a comment"),
        ("reports/tika-testEXCEL.xlsb", "This is an example spreadsheet"),
        ("reports/tika-testEXCEL_diagramData.xlsx", "SmartArt text#3."),
        ("reports/tika-testWordPerfect.wpd", "AND FURTHER"),
        ("reports/tika-testWINMAIL.dat", "These are five files."),
    ],
)
def test_a_real_file_gives_its_phrase(read, data, name, phrase):
    assert phrase in "\n".join(texts(read((data / name).read_bytes())))
