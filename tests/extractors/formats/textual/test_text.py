"""Plain text, CSV, JSON, XML, Markdown and LaTeX."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.text.charsets import decode
from extractors.types import mimes
from tests.extractors.formats.files import texts

FRENCH = "La marée était déjà très haute à l’entrée du port, où les pêcheurs attendaient."
RUSSIAN = "Вода в гавани поднялась выше обычного, и рыбаки весь день ждали на берегу начала отлива."
JAPANESE = "港の水位はいつもより高く、漁師たちは一日中岸で潮が引くのを待っていました。"
ROWS = [["port", "note", "height"], ["Brest", "high, then; low", "7"], ["Calais", "", "6"]]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((FRENCH, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")),
        *((RUSSIAN, name) for name in ("cp1251", "koi8-r", "cp866")),
        *((JAPANESE, name) for name in ("shift_jis", "euc-jp", "iso2022-jp")),
    ],
    ids=lambda value: value if value.isascii() else "",
)
def test_text_in_any_common_encoding_gives_the_same_page(read, text, encoding):
    document = read(f"{text}\r\n{text}".encode(encoding))
    assert (document.claims.content, texts(document)) == (mimes.TEXT, [f"{text}\n{text}"])


def test_valid_utf8_outweighs_a_wrong_label():
    assert decode(FRENCH.encode(), "iso-8859-1") == FRENCH
    assert decode(FRENCH.encode() + b"\xff", "utf-8") == f"{FRENCH}\ufffd"


@given(st.binary(max_size=60), st.sampled_from([None, "utf-16", "hex", "idna", "windows-950", "\0", "utf-7"]))
def test_any_bytes_under_any_label_decode(data, label):
    assert len(decode(data, label)) <= len(data)


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_sheet_gives_the_same_table_however_it_was_saved(read, separator, encoding):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows([["Tides"], [], *ROWS])
    (page,) = read(buffer.getvalue().encode(encoding)).content.pages
    assert page.text == "\n".join(["Tides", *map("\t".join, ROWS)])
    assert "<tr><td>Calais</td><td></td><td>6</td></tr>" in page.html


def test_excels_separator_line_is_no_row(read):
    assert texts(read("sep=;\nport;m;by\nBrest;7;Ann\n")) == ["port\tm\tby\nBrest\t7\tAnn"]


def test_layout_lines_columns_up(read):
    assert texts(read("port,m\nLe Havre,7\nBrest,6\n", layout=True)) == [
        "port      m\nLe Havre  7\nBrest     6"
    ]


def test_json_gives_its_values_as_written(read):
    assert texts(read('{"port": "Brest\\u00e9", "heights": [7.10, null]}')) == ["port: Bresté\nheights: 7.10"]


def test_xml_keeps_sentences_whole_and_records_apart(read):
    document = read("<?xml version='1.0'?><r><title>Tides</title><a>1</a><p>Hi<i>gh</i> water</p></r>")
    assert (document.content.title, texts(document)) == ("Tides", ["Tides\n\n1\n\nHigh water"])


def test_xml_entities_are_not_resolved(read, tmp_path):
    (tmp_path / "private").write_text("Not for the collection")
    entities = f'<!ENTITY file SYSTEM "{(tmp_path / "private").as_uri()}"><!ENTITY word "expanded">'
    document = read(f"<?xml version='1.0'?><!DOCTYPE r [{entities}]><r>a &file; &word; b</r>")
    assert texts(document) == ["a &file; &word; b"]


def test_markdown_loses_its_markup(read):
    document = read(
        "---\ntitle: Tides\ndate: 2020-01-02\n---\n\n## High **water**\n\nSee [this](https://example.org/).\n\n"
        "| port | m |\n| --- | --- |\n| Brest | 7 |\n"
    )
    content = document.content
    assert texts(document) == ["High water\n\nSee this.\n\nport\tm\nBrest\t7"]
    assert (content.title, content.date, content.links) == ("Tides", "2020-01-02", ["https://example.org/"])
    assert "<td>Brest</td>" in content.pages[0].html


def test_latex_loses_its_markup_and_reads_no_other_file(read, tmp_path):
    (tmp_path / "private.tex").write_text("Not for the collection")
    document = read(
        '\\documentclass{article}\\usepackage{x}\\title{Tides}\\author{Zo\\"e}\n\\begin{document}\n'
        f"\\section{{Water}} It is \\emph{{high}}\\footnote{{At noon.}}, \\verb|50%|. % no\n"
        f"\\input{{{tmp_path}/private}}\\end{{document}}"
    )
    assert " ".join(texts(document)[0].split()) == "Tides Zoë Water It is high (At noon.), 50%."
    assert (document.content.title, document.content.metadata["author"]) == ("Tides", "Zoë")


MENDED = "The northern breakwater is to be mended."


def test_xml_that_keeps_its_text_in_attributes_loses_none(read):
    words = "".join(f'<w x="1" content="{word}"/>' for word in MENDED.split())
    (text,) = texts(read(f'<?xml version="1.0"?><scan><unit>pixel</unit><line>{words}</line></scan>'))
    assert text == f"pixel\n\n{MENDED}"
