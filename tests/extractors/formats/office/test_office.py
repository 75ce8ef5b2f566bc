"""Microsoft Office, OpenDocument, RTF and EPUB."""

import io
import struct

import pytest
from PIL import Image

from extractors.formats.office.compound_writer import write_compound
from extractors.formats.office.ole import open_compound
from extractors.options import Limits
from extractors.types import mimes
from tests.extractors.formats.files import (
    docx,
    epub,
    members,
    opendocument,
    pptx,
    texts,
    word_paragraph,
    xlsx,
)

PROSE = "The committee met in the morning and heard from all of the people who had come to speak."
CELL = "<t:table-cell><x:p>{}</x:p></t:table-cell>".format
SLIDE = "<d:page><d:frame><d:text-box><x:p>{}</x:p></d:text-box></d:frame></d:page>".format


def packaged(name, data):
    """A file as Windows' Object Packager wraps it."""
    return b"\2\0%b\0C:\\%b\0\0\0\3\0\2\0\0\0x\0%b%b" % (name, name, struct.pack("<I", len(data)), data)


def picture():
    buffer = io.BytesIO()
    Image.new("L", (40, 40)).save(buffer, "PNG")
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("mime", "file"),
    [
        (mimes.DOCX, docx(word_paragraph(PROSE))),
        (mimes.XLSX, xlsx({"One": [[PROSE]]})),
        (mimes.PPTX, pptx([PROSE])),
        (mimes.ODT, opendocument(mimes.ODT, f"<x:p>{PROSE}</x:p>")),
        (mimes.ODP, opendocument(mimes.ODP, SLIDE(PROSE))),
    ],
    ids=["docx", "xlsx", "pptx", "odt", "odp"],
)
@pytest.mark.parametrize("metadata_only", [False, True])
def test_a_document_gives_its_text_and_properties(read, mime, file, metadata_only):
    document = read(file, metadata_only=metadata_only)
    content = document.content
    assert (document.claims.content, content.page_count) == (mime, 1)
    assert texts(document) == ([] if metadata_only else [PROSE])
    assert (content.title, content.date) == ("Tide tables", "2020-01-02")
    assert content.metadata == {
        "author": "Zoë Marsh",
        "created": "2020-01-02T03:04:05Z",
        "modified": "2021-02-03T04:05:06Z",
        "language": "en",
    }


def test_a_word_table_stays_a_table_and_links_are_listed(read):
    rows = (
        f"<tr><tc>{word_paragraph(left)}</tc><tc>{word_paragraph(right)}</tc></tr>"
        for left, right in [("Port", "Height"), ("A &amp; B", "4")]
    )
    link = '<p><hyperlink r:id="r1"><r><t>More</t></r></hyperlink></p>'
    written = word_paragraph("(See http://example.org/a.)")
    content = read(docx(f"<tbl>{''.join(rows)}</tbl>{link}{written}")).content
    assert content.pages[0].text.startswith("Port\tHeight\nA & B\t4\n\nMore")
    assert "<tr><td>A &amp; B</td><td>4</td></tr>" in content.pages[0].html
    assert content.links == ["https://example.org/tides", "http://example.org/a"]


def test_a_soft_hyphen_neither_splits_a_word_nor_doubles_its_paragraph(read):
    assert texts(read(docx(word_paragraph("High wa\xadter")))) == ["High water"]


@pytest.mark.parametrize("count", [2, 10_500])
def test_every_sheet_is_a_page_with_all_of_its_rows(read, count):
    rows = [[f"row {number}", "", "*a|b*"] for number in range(count)]
    pages = read(xlsx({"Tides": rows, "Blank": [], "Notes": [["end"]]})).content.pages
    assert [(page.number, page.label) for page in pages] == [(1, "Tides"), (2, "Blank"), (3, "Notes")]
    assert [page.text for page in pages] == ["\n".join(map("\t".join, rows)), "", "end"]


@pytest.mark.parametrize(
    "file",
    [pptx(["First", "", "Third"]), opendocument(mimes.ODP, f"{SLIDE('First')}<d:page/>{SLIDE('Third')}")],
    ids=["pptx", "odp"],
)
def test_every_slide_is_a_page(read, file):
    assert texts(read(file)) == ["First", "", "Third"]


def test_repeated_cells_are_spread_unless_they_are_trailing_blanks(read):
    blanks = '<t:table-cell t:number-columns-repeated="{}"/>'.format
    remark = "<t:table-cell><o:annotation><x:p>why?</x:p></o:annotation><x:p>b</x:p></t:table-cell>"
    sheet = (
        f'<t:table t:name="Tides"><t:table-row t:number-rows-repeated="2">{CELL("a")}{blanks(2)}{remark}'
        f'{blanks(16000)}</t:table-row><t:table-row t:number-rows-repeated="1000000">{blanks(16384)}'
        "</t:table-row></t:table>"
    )
    (page,) = read(opendocument(mimes.ODS, sheet)).content.pages
    assert (page.label, page.text) == ("Tides", "a\t\t\tb why?\na\t\t\tb why?")


def test_a_sheet_that_repeats_text_without_end_is_refused(read):
    sheet = f'<t:table><t:table-row t:number-rows-repeated="999999999">{CELL("a")}</t:table-row></t:table>'
    document = read(opendocument(mimes.ODS, sheet))
    assert document.status == "skipped"
    assert "cells" in document.reason


def test_deleted_text_is_left_out_and_a_footnote_follows_its_paragraph(read):
    body = (
        "<x:tracked-changes><x:p>deleted</x:p></x:tracked-changes><x:p>High<x:note><x:note-citation>1"
        "</x:note-citation><x:note-body><x:p>At noon.</x:p></x:note-body></x:note><x:s/>water</x:p>"
    )
    assert texts(read(opendocument(mimes.ODT, body))) == ["High water\n\nAt noon."]


def test_rtf_gives_its_header_properties_and_code_page(read):
    document = read(
        rb"{\rtf1\ansi\ansicpg1251{\info{\title \'cc\'e8\'f0}{\author Ann}{\creatim\yr2020\mo1\dy2\hr3\min4}}"
        rb"{\header Top\par}{\footer Bottom\par}\pard \'cf\'f0\'e8\'eb\'e8\'e2\par}"
    )
    assert texts(document) == ["Top\n\nПрилив\n\nBottom"]
    assert (document.content.title, document.content.date) == ("Мир", "2020-01-02")
    assert document.content.metadata["author"] == "Ann"


def test_a_book_is_read_in_the_order_of_its_spine(read):
    document = read(epub({"one": "満潮", "two": "干潮"}))
    assert texts(document) == ["満潮\n\n干潮"]
    assert (document.content.title, document.content.metadata["language"]) == ("Tide tables", "ja")


@pytest.mark.parametrize(
    ("mime", "file"),
    [
        (mimes.LOCKED_OFFICE, write_compound({"EncryptedPackage": b"x", "EncryptionInfo": b"y"})),
        (mimes.DOC, write_compound({"WordDocument": b"\xec\xa5" + bytes(9) + b"\1" + bytes(2000)})),
        (mimes.ODT, opendocument(mimes.ODT, "", {"META-INF/manifest.xml": "<encryption-data/>"})),
        (mimes.EPUB, epub({"a": "x"}, {"META-INF/encryption.xml": '<CipherReference URI="book/a.xhtml"/>'})),
    ],
    ids=["ooxml", "doc", "odt", "epub"],
)
def test_a_locked_file_is_kept_with_its_type_and_the_reason(read, mime, file):
    document = read(file)
    assert (document.claims.content, document.status) == (mime, "skipped")
    assert "locked" in document.reason


def test_a_locked_workbook_is_told_from_a_damaged_one(read, data):
    tree = dict(open_compound((data / "extract/xls/tika-testEXCEL-formats.xls").read_bytes()).tree())
    stream = tree["Workbook"]
    opening = 4 + int.from_bytes(stream[2:4], "little")
    tree["Workbook"] = stream[:opening] + struct.pack("<5H48x", 0x2F, 54, 1, 1, 1) + stream[opening:]
    document = read(write_compound(tree))
    assert (document.status, "locked" in document.reason) == ("skipped", True)


def test_a_cut_off_compound_file_fails_and_an_unknown_one_is_skipped(read):
    whole = write_compound({"Drawing": bytes(5000)})
    assert (read(whole).status, read(whole[:512]).status) == ("skipped", "failed")


def test_a_document_with_nothing_in_it_says_so(read):
    document = read(docx("<p/>"))
    assert (document.status, "no text" in document.reason) == ("skipped", True)


@pytest.mark.parametrize(
    "file",
    [
        docx("<p/>", {"word/media/scan.png": picture()}),
        rb"{\rtf1\ansi\pard{\pict\pngblip %b}\par}" % picture().hex().encode(),
    ],
    ids=["docx", "rtf"],
)
def test_the_pictures_of_a_document_without_text_await_ocr(read, file):
    (scan,) = read(file).members
    assert [page.method for page in scan.content.pages] == ["none"]


def test_embedded_files_are_members(read):
    wrapped = write_compound({"\x01Ole10Native": bytes(4) + packaged(b"note.txt", b"Low water")})
    parts = {"word/embeddings/a.xlsx": xlsx({"One": [["High water"]]}), "word/embeddings/b.bin": wrapped}
    found = members(read(docx(word_paragraph("Tides"), parts)))
    assert found == {"a.xlsx": "High water", "note.txt": "Low water"}


def test_a_file_embedded_in_rtf_is_a_member(read):
    fields = (b"Package\0", b"", b"", packaged(b"note.txt", b"Low water"))
    old = struct.pack("<II", 0x501, 2) + b"".join(struct.pack("<I", len(each)) + each for each in fields)
    file = rb"{\rtf1\ansi Tides{\object\objemb{\*\objdata %b}}\par}" % old.hex("\n", 32).encode()
    assert members(read(file)) == {"note.txt": "Low water"}


def test_a_workbook_embedded_in_a_doc_is_a_member(read, data):
    outer, inner = (
        open_compound((data / "extract" / name).read_bytes()).tree()
        for name in ("doc/tika-testWORD.doc", "xls/tika-testEXCEL-formats.xls")
    )
    document = read(write_compound({**outer, "ObjectPool": {"_1": inner}}))
    assert document.claims.content == mimes.DOC
    assert "1,599.99" in members(document)["object-1"]


def test_a_package_that_would_swell_is_refused_unopened(read):
    document = read(docx(word_paragraph("x" * 200_000)), limits=Limits(max_expanded_size=100_000))
    assert document.status == "skipped"
    assert "HARVESTER_MAX_EXPANDED_SIZE" in document.reason
