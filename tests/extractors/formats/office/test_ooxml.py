"""Word, Excel and PowerPoint: text that a careless reader gets wrong or loses."""

import pytest

from extractors.formats.office.compound_writer import write_compound
from extractors.formats.office.fields import drawn_by
from tests.extractors.formats import files
from tests.extractors.formats.files import docx, pptx, texts, word_paragraph, xlsx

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


def test_nested_commands_of_an_equation_field_keep_their_brackets():
    assert drawn_by(r"EQ 3\f(1,\r(,a+b))") == "3 1/(√(a+b))"
