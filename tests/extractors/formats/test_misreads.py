"""Text that a careless reader gets wrong or loses, while the result still looks right."""

import base64
import quopri
import struct
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.formats.office.compound_writer import write_compound
from extractors.formats.office.fields import drawn_by
from extractors.formats.office.rtf.groups import opening_of
from extractors.formats.office.rtf.rewriting import rewritten
from extractors.text.looks import Look, spell_out
from extractors.types import mimes
from tests.extractors.formats import files
from tests.extractors.formats.files import docx, members, opendocument, pptx, texts, word_paragraph, xlsx
from tests.support import zipped

MATH = 'xmlns="http://schemas.openxmlformats.org/officeDocument/2006/math"'
MENDED = "The northern breakwater is to be mended."


def run(text, properties=""):
    return f'<r><rPr>{properties}</rPr><t xml:space="preserve">{text}</t></r>'


def equation(body):
    return f"<oMath {MATH}>{body}</oMath>"


def parts(name, **texts):
    return (
        f"<{name}>"
        + "".join(f"<{tag}><r><t>{text}</t></r></{tag}>" for tag, text in texts.items())
        + f"</{name}>"
    )


def field(instruction):
    edge = '<r><fldChar w:fldCharType="{}"/></r>'.format
    return f"{edge('begin')}<r><instrText>{instruction}</instrText></r>{edge('end')}"


HALF = equation(parts("f", num=1, den=2))
SYMBOL = '<rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>'
RAISED = '<vertAlign w:val="superscript"/>'


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ('<r><t>5</t><sym w:font="Symbol" w:char="F06D"/><t>g</t></r>', "5μg"),
        (f'<r><rPr>{SYMBOL}</rPr><sym w:font="Symbol" w:char="F0B4"/></r>', "×"),
        (run("5 ") + run("m", SYMBOL) + run("g"), "5 μg"),
        (run("\uf0b3", SYMBOL) + run(" 12"), "≥ 12"),
        (run("m", '<rFonts w:cs="Symbol" w:eastAsia="Symbol"/>'), "m"),
        ('<r><sym w:font="Wingdings" w:char="F0FE"/><sym w:font="Wingdings" w:char="F0A8"/></r>', "☑☐"),
        ('<r><t>a</t><sym w:font="Runes" w:char="F041"/></r>', "a\ufffd"),
        (field(r'SYMBOL 97 \f "Symbol" \s 12'), "α"),
        (field(r"EQ \f(1,2)"), "1/2"),
        (run("3") + HALF, "3 1/2"),
        (equation(parts("f", num="a+b", den="2c")), "(a+b)/(2c)"),
        (equation(parts("sSup", e=10, sup=6)), "10^6"),
        (equation(parts("rad", deg="", e=2)), "√2"),
        (equation(parts("nary", sub="i=1", sup="n", e="i")), "∫_(i=1)^n i"),
        (
            run("10") + run("-", RAISED) + run("12", RAISED) + run(" on the 1") + run("st", RAISED),
            "10^-12 on the 1st",
        ),
        (
            f"<r><ruby><rt>{run('きょうと')}</rt><rubyBase>{run('京都')}</rubyBase></ruby><t>へ</t></r>",
            "京都へ",
        ),
        (
            run("is ") + run("twenty ", "<strike/>") + run("five ", "<dstrike/>") + run("six"),
            "is ~~twenty five~~ six",
        ),
        ("<r><t>well</t><noBreakHyphen/><t>known</t></r>", "well\u2011known"),
        (run("kept", '<strike w:val="0"/>'), "kept"),
    ],
)
def test_word_text_is_what_word_shows(read, body, text):
    assert texts(read(docx(f"<p>{body}</p>"))) == [text]


@pytest.mark.parametrize(
    ("name", "chunk"),
    [
        ("a.html", f"<p>{MENDED}</p>"),
        ("a.mht", f"MIME-Version: 1.0\nContent-Type: text/html\n\n<p>{MENDED}</p>"),
        ("a.rtf", rf"{{\rtf1\ansi {MENDED}\par}}"),
        ("a.dat", docx(word_paragraph(MENDED))),
    ],
    ids=["html", "mht", "rtf", "docx"],
)
def test_an_inserted_file_is_read_in_its_place(read, name, chunk):
    body = word_paragraph("Before") + '<altChunk r:id="r2"/>' + word_paragraph("After")
    file = docx(body, {f"word/{name}": chunk}, [("aFChunk", name)])
    assert texts(read(file)) == [f"Before\n\n{MENDED}\n\nAfter"]


def test_what_cannot_be_read_of_a_document_is_a_skipped_member(read):
    old_equation = write_compound({"Equation Native": b"x"})
    inside = {
        "word/a.ps": "%!PS",
        "word/embeddings/1.bin": old_equation,
        "word/embeddings/2.bin": old_equation,
    }
    document = read(docx(word_paragraph("Text") + '<altChunk r:id="r2"/>', inside, [("aFChunk", "a.ps")]))
    assert {each.name: each.status for each in document.members} == {
        "word/a.ps": "skipped",
        "equations": "skipped",
    }


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"25 {\f1 m}g if {\f1 \'b3} 10", "25 μg if ≥ 10"),
        (r"\f1 a\f0  or {\f1\u-3987\'6d}g \f1\plain b", "α or μg b"),
        (r"{\f2 \'fc} done", "✓ done"),
        (r'{\field{\*\fldinst SYMBOL 180 \\f "Symbol" \\s 12}{\fldrslt\f1\fs24}}', "×"),
        (r"{\field{\*\fldinst EQ \\* jc0 \\o\\ad(\\s\\up 9(kyo),\u20140?)}{\fldrslt}}", "京"),
        (r"10{\super 6} and H{\sub 2}O, 1{\super \'e8re}", "10^6 and H2O, 1ère"),
        (r"is {\deleted f\u237?ve}{\revised\deleted0 seven} or 10{\up6 6}{\up0 0}", "is seven or 10^6 0"),
        (r"is {\strike five} seven", "is ~~five~~ seven"),
        (r"met {\f0\b0\*\cs7\cf0 to mend} it{\*\unknown hidden}", "met to mend it"),
        (r"met{\*\atnauthor Ann}\chatn{\*\annotation\pard Check.}", "met\n\nComment by Ann:\n\nCheck."),
    ],
)
def test_rtf_text_is_what_word_shows(read, body, text):
    fonts = r"{\fonttbl{\f0 Times;}{\f1\fcharset2{\*\panose 0505}Symbol;}{\f2\fcharset2 Wingdings;}}"
    assert texts(read(rf"{{\rtf1\ansi{fonts}\pard\f0 {body}\par}}")) == [text]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("is <del>five</del> <s>six</s> seven", "is ~~five six~~ seven"),
        ("<strike><p>one<p>two</p></strike>", "~~one~~\n\n~~two~~"),
        ("<table><tr style='text-decoration: line-through'><td>a<td>b</table>", "~~a~~\t~~b~~"),
        ("5 <font face=Symbol>m<font face=Arial>g</font></font> in 10<sup>6</sup>", "5 μg in 10^6"),
        ("<ruby>京都<rt>きょうと</rt></ruby>へ", "京都へ"),
        ("<math><mn>3</mn><mfrac><mn>1</mn><mn>2</mn></mfrac><mi>sin</mi><mi>x</mi></math>", "3 1/2 sin x"),
    ],
)
def test_html_text_means_what_the_page_shows(read, body, text):
    assert texts(read(f"<html><meta charset=utf-8><body>{body}")) == [text]


@pytest.mark.parametrize("article", [False, True])
@pytest.mark.parametrize("tag", ["font size=2", "div"])
def test_unclosed_tags_lose_no_line(read, tag, article):
    page = "<html><body>" + "".join(f"<{tag}>Line {number}<br>\n" for number in range(3000))
    assert texts(read(page, article=article))[0].split()[1::2] == [str(number) for number in range(3000)]


def test_opendocument_text_is_what_its_styles_show(read):
    looks = {
        "S": 's:font-name="Symbol"',
        "X": 's:text-line-through-style="solid"',
        "U": 's:text-position="super"',
    }
    styles = "".join(
        f'<s:style s:name="{name}"><s:text-properties {look}/></s:style>' for name, look in looks.items()
    )
    span = '<x:span x:style-name="{}">{}</x:span>'.format
    body = (
        f"<x:p>{span('X', 5)} 7 {span('S', 'm')}g in 10{span('U', 6)} or "
        '<d:frame><d:object xlink:href="./Object 1"/></d:frame>.</x:p>'
    )
    inside = {
        "styles.xml": f'<styles xmlns:s="urn:style">{styles}</styles>',
        "Object 1/content.xml": "<math><msqrt><mn>2</mn></msqrt></math>",
    }
    assert texts(read(opendocument(mimes.ODT, body, inside))) == ["~~5~~ 7 μg in 10^6 or √2."]


def test_a_flat_opendocument_is_read_as_a_packed_one(read):
    document = read(
        f'<?xml version="1.0"?><office:document xmlns:office="urn:o" xmlns:x="urn:x" '
        f'office:mimetype="{mimes.ODT}">'
        '<x:style x:name="X"><x:text-properties x:text-line-through-style="solid"/></x:style>'
        '<office:body><office:text><x:p x:style-name="X">five</x:p></office:text></office:body>'
        "</office:document>"
    )
    assert texts(document) == ["~~five~~"]


def test_grouped_text_boxes_on_a_sheet_stay_apart(read):
    box = "<sp><txBody><a:p><a:r><a:t>{}</a:t></a:r></a:p></txBody></sp>".format
    group = f"<twoCellAnchor><grpSp>{box('High')}{box('Low')}</grpSp></twoCellAnchor>"
    drawn = (
        '<drawing xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" r:id="r1"/>'
    )
    inside = {
        "xl/sheet1.xml": f"<worksheet><sheetData/>{drawn}</worksheet>",
        "xl/_rels/sheet1.xml.rels": files.relationships([("drawing", "drawings/drawing1.xml")]),
        "xl/drawings/drawing1.xml": f'<wsDr xmlns:a="urn:a">{group}</wsDr>',
    }
    assert texts(read(xlsx({"One": []}, inside))) == ["High\n\nLow"]


def test_a_slide_gives_its_symbols_and_equations(read):
    symbol = '<a:r><a:rPr><a:sym typeface="Symbol"/></a:rPr><a:t>\uf06dg and </a:t></a:r>'
    runs = f'5 </a:t></a:r>{symbol}<m xmlns="urn:a14">{HALF}</m><a:r><a:t>.'
    assert texts(read(pptx([runs]))) == ["5 μg and 1/2."]


def test_a_sheet_gives_its_smartart(read):
    inside = {
        "xl/_rels/sheet2.xml.rels": files.relationships([("drawing", "drawing.xml")]),
        "xl/_rels/drawing.xml.rels": files.relationships([("diagramData", "diagrams/data.xml")]),
        "xl/diagrams/data.xml": "<dataModel><pt><t><p><r><t>Drawn</t></r></p></t></pt></dataModel>",
    }
    assert texts(read(xlsx({"One": [["a"]], "Two": [["b"]]}, inside))) == ["a", "b\n\nDrawn"]


@pytest.mark.parametrize(
    ("encoding", "encode"), [("base64", base64.encodebytes), ("Quoted-Printable", quopri.encodestring)]
)
def test_an_encoded_forwarded_message_is_decoded(read, encoding, encode):
    inner = f"From: a@example.org\nSubject: x=y\n\n{MENDED} {MENDED} {MENDED}"
    outer = f"From: b@example.org\nContent-Type: message/rfc822\nContent-Transfer-Encoding: {encoding}\n\n"
    assert list(members(read(outer.encode() + encode(inner.encode()))).values()) == [inner]


def test_a_deflate64_member_is_read_and_checked(read):
    # Short repeats are spelt alike in deflate and deflate64.
    packed = zlib.compress(MENDED.encode(), wbits=-15)

    def archive(checksum):
        sizes = struct.pack("<HIIIIHH", 9, 0, checksum, len(packed), len(MENDED), 1, 0)
        member = b"PK\3\4\x15\0\0\0" + sizes + b"a" + packed
        entry = b"PK\1\2\x15\0\x15\0\0\0" + sizes + bytes(14) + b"a"
        return member + entry + struct.pack("<4s4HIIH", b"PK\5\6", 0, 0, 1, 1, len(entry), len(member), 0)

    assert members(read(archive(zlib.crc32(MENDED.encode())))) == {"a": MENDED}
    assert "damaged" in members(read(archive(1)))["a"]


def test_winmail_gives_its_text_and_attachments(read):
    def attribute(level, key, value):
        return struct.pack("<BHHI", level, key, 0, len(value)) + value + bytes(2)

    name = "Marée.txt\0".encode("utf-16-le")
    long_name = struct.pack("<IHHII", 1, 0x1F, 0x3707, 1, len(name)) + name
    attributes = [
        (1, 0x800C, b"See it.\0"),
        (2, 0x9002, b""),
        (2, 0x800F, MENDED.encode()),
        (2, 0x9005, long_name),
    ]
    file = b"\x78\x9f\x3e\x22\1\0" + b"".join(attribute(*each) for each in attributes)
    document = read(file)
    assert (texts(document), members(document)) == (["See it."], {"Marée.txt": MENDED})
    assert read(file[:-9]).status == "failed"


@pytest.mark.parametrize(
    "file",
    [
        b"\x09\x04\x06\0\0\0\x10\0" + bytes(600),
        b"!BDN\0\0\0\0SM\x17\0" + bytes(600),
        zipped({"Index/Document.iwa": b"\0\1", "Metadata/DocumentIdentifier": "1234"}),
    ],
    ids=["Excel 4", "pst", "Pages"],
)
def test_a_type_without_a_reader_is_skipped_and_not_called_damaged(read, file):
    document = read(file)
    assert (document.status, "not supported" in document.reason) == ("skipped", True)


def test_xml_that_keeps_its_text_in_attributes_loses_none(read):
    words = "".join(f'<w x="1" content="{word}"/>' for word in MENDED.split())
    (text,) = texts(read(f'<?xml version="1.0"?><scan><unit>pixel</unit><line>{words}</line></scan>'))
    assert text == f"pixel\n\n{MENDED}"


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


def test_an_old_workbook_gives_its_margins_text_boxes_and_runs(read):
    def record(kind, content=b""):
        return struct.pack("<HH", kind, len(content)) + content

    def text(words, size="H"):
        return struct.pack(f"<{size}B", len(words), 0) + words

    def opening(kind):
        return record(0x809, struct.pack("<HH12x", 0x600, kind))

    fonts = b"".join(record(0x31, bytes(14) + text(name, "B")) for name in (b"Arial", b"Symbol"))
    # The string goes on in a second record, in wider characters.
    strings = record(0xFC, struct.pack("<IIHBH", 1, 1, 4, 8, 2) + b"5 ")
    strings += record(0x3C, b"\1m\0g\0" + struct.pack("<4H", 2, 1, 3, 0))

    def front(sheet_start):
        listed = record(0x85, struct.pack("<IH", sheet_start, 0) + text(b"One", "B"))
        return opening(0x5) + fonts + listed + strings + record(0xA)

    sheet = opening(0x10) + record(0x14, text(b'&L&"Arial,Bold"&12R&&D&RPage &P')) + record(0xFD, bytes(10))
    sheet += record(0x1B6, bytes(10) + b"\5\0" + bytes(6)) + record(0x3C, b"\0Boxed") + record(0xA)
    assert texts(read(write_compound({"Workbook": front(len(front(0))) + sheet}))) == ["5 μg\n\nR&D\n\nBoxed"]


@given(st.lists(st.tuples(st.text("a1 \n", max_size=4), st.booleans())))
def test_exactly_the_struck_characters_are_marked(runs):
    stretches = spell_out("".join(Look(struck).mark(text) for text, struck in runs), "|", "|").split("|")
    for is_struck in (False, True):
        wanted = "".join(text for text, struck in runs if struck == is_struck)
        assert "".join("".join(stretches[is_struck::2]).split()) == "".join(wanted.split())


@given(
    st.lists(
        st.sampled_from(["{", "}", r"\f1 ", r"\super ", r"\u-1?", r"\uc0", r"\'b3", r"\\", "a", r"\bin1 x"])
    )
)
def test_rewriting_rtf_keeps_its_groups_balanced(pieces):
    source = (r"{\rtf1{\fonttbl{\f1 Symbol;}}" + "".join(pieces)).encode()
    result = rewritten(source, opening_of(source))
    assert result.count(b"{") - result.count(b"}") == source.count(b"{") - source.count(b"}")


def test_nested_commands_of_an_equation_field_keep_their_brackets():
    assert drawn_by(r"EQ 3\f(1,\r(,a+b))") == "3 1/(√(a+b))"
