"""Headings, lists and struck text, in XHTML and in Markdown."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from markdown_it import MarkdownIt

from extractors.model import Page
from extractors.text.blocks import Heading, Item, Table, make_page
from extractors.text.markup import parse_html, text_of
from extractors.types import mimes
from harvester.exports.documents.markdown import as_markdown
from harvester.exports.documents.xhtml import render_xhtml
from harvester.records import Record
from tests.extractors.formats.files import docx, epub, opendocument

OUTLINE = "## Tides\n\n- Spring\n  - High\n- Neap"
WEB = "<h2>Tides</h2><ul><li>Spring<ul><li>High</li></ul></li><li>Neap</li></ul>"
WORD = 'xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
WORD += f" xmlns:w={WORD.partition('=')[2]}"
RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def markdown(*pages, layout=False):
    record = Record(id="a", source="files", name="a", status="stored", pages=list(pages))
    return as_markdown([record], headed=False, metadata_only=False, layout=layout).removesuffix("\n")


def test_a_pdfs_paragraphs_are_told_from_its_short_lines():
    paragraphs = [
        "PURPOSE OF THE BILL",
        "The bill would have each lighthouse keep a log of the weather.\n"
        "Its keeper would send the log to the Board, as ordered by Mr.\n"
        "Reef, once in every year.^1",
        "The Board would print the logs, and would give a copy of them\n"
        "to every library that asks for one before the end of the year.",
        "COSTS",
        "There are none.",
    ]
    record = Record(id="a", mime=mimes.PDF, pages=[Page(1, "\n".join(paragraphs))])

    written = as_markdown([record], headed=False, metadata_only=False, layout=False)

    assert written == "\n\n".join(paragraphs) + "\n"


def word_outline(number_format, label):
    def item(level, text):
        return (
            f'<p><pPr><numPr><ilvl w:val="{level}"/><numId w:val="1"/></numPr></pPr><r><t>{text}</t></r></p>'
        )

    levels = "".join(
        f'<lvl w:ilvl="{level}"><start w:val="1"/><numFmt w:val="{number_format}"/>'
        f'<lvlText w:val="{text}"/></lvl>'
        for level, text in enumerate(label)
    )
    parts = {
        "word/numbering.xml": f'<numbering {WORD}><abstractNum w:abstractNumId="0">{levels}</abstractNum>'
        '<num w:numId="1"><abstractNumId w:val="0"/></num></numbering>',
        "word/styles.xml": f'<styles {WORD}><style w:type="paragraph" w:styleId="Titre2">'
        '<name w:val="heading 2"/><pPr><outlineLvl w:val="1"/></pPr></style></styles>',
    }
    heading = '<p><pPr><pStyle w:val="Titre2"/></pPr><r><t>Tides</t></r></p>'
    body = heading + item(0, "Spring") + item(1, "High") + item(0, "Neap")
    return docx(body, parts, [("numbering", "numbering.xml"), ("styles", "styles.xml")])


def odf_list(*items):
    return "<x:list>" + "".join(f"<x:list-item>{item}</x:list-item>" for item in items) + "</x:list>"


@pytest.mark.parametrize(
    "file",
    [
        f"<html><body>{WEB}",
        epub({"one": f"</p>{WEB}<p>"}),
        word_outline("bullet", ["•", "•"]),
        opendocument(
            mimes.ODT,
            '<x:h x:outline-level="2">Tides</x:h>'
            + odf_list("<x:p>Spring</x:p>" + odf_list("<x:p>High</x:p>"), "<x:p>Neap</x:p>"),
        ),
    ],
    ids=["html", "epub", "docx", "odt"],
)
def test_headings_and_lists_are_kept(read, file):
    (page,) = read(file).content.pages
    assert WEB in render_xhtml("", {}, [], [page]).replace("\n", "")
    assert markdown(page) == OUTLINE
    assert page.text.split() == ["Tides", "Spring", "High", "Neap"]


def test_numbers_stand_once_in_every_output(read):
    (page,) = read(word_outline("decimal", ["%1.", "%1.%2"])).content.pages
    assert page.text == "Tides\n\n1. Spring\n\n1.1 High\n\n2. Neap"
    assert markdown(page) == "## Tides\n\n1. Spring\n   - 1.1 High\n2. Neap"
    assert '<ol><li value="1">Spring<ol><li>1.1 High</li></ol></li>' in render_xhtml("", {}, [], [page])


def test_a_doc_has_the_headings_of_its_styles_and_no_guessed_ones(read, data):
    def headings(name):
        text = markdown(*read((data / "extract/doc" / name).read_bytes()).content.pages)
        return [line for line in text.split("\n") if line.startswith("#")]

    assert headings("tika-testWORD.doc") == [f"{'#' * level} Heading Level {level}" for level in (1, 2, 3)]
    assert headings("flp-word-doc.doc") == []


def test_struck_text_is_marked_in_every_output(read):
    (page,) = read("<html><p>The tax is <s>five</s> seven<s>, or 5 &lt; 7,</s>percent.").content.pages
    assert page.text == "The tax is ~~five~~ seven~~, or 5 < 7,~~percent."
    assert "<del>five</del> seven<del>, or 5 &lt; 7,</del>" in render_xhtml("", {}, [], [page])
    assert markdown(page) == "The tax is ~~five~~ seven<del>, or 5 < 7,</del>percent."


def test_markdown_has_tables_pages_and_kept_columns():
    table = make_page([Table([["Port", "a|b"], ["Hull"]])], layout=False)
    assert markdown(table, Page(2, "a   b\n  c"), layout=True) == (
        "<!-- page 1 -->\n\n| Port | a\\|b |\n| --- | --- |\n| Hull |  |\n\n"
        "<!-- page 2 -->\n\n```\na   b\n  c\n```"
    )


SYNTAX = st.lists(st.sampled_from([*"\\`*_~|[]()<>#-+=:!&.1a \n", "&amp;", "<b>", "    "])).map("".join)


@given(SYNTAX, st.sampled_from([str, Heading, Item, lambda text: Table([["a", text]])]))
def test_text_stays_text_in_markdown(text, kind):
    page = make_page([kind(text)], layout=False)
    shown = text_of(parse_html(RENDERER.render(markdown(page))))
    assert shown.split() == page.text.split()


@given(
    st.lists(
        st.builds(Item, st.just("a"), st.integers(1, 4), st.sampled_from(["", "2. ", "(b) "]), st.booleans())
    )
)
def test_any_run_of_items_is_well_formed_and_whole(items):
    page = make_page(items, layout=False)
    assert text_of(etree.fromstring(f"<div>{page.html or ''}</div>")).count("a") == len(items)
    assert markdown(page).count("a") == len(items)
