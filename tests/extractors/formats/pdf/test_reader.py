import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from extractors.ocr.hyphens import LINE_END_HYPHEN, join_broken_words
from extractors.text.layout import Word, lay_out
from tests.extractors.formats.pdfs import PROSE, pdf_of, typeset

ROWS = [["Vessel", "Captain", "Tons"], ["Mary Rose", "Carew", "500"], ["Endeavour", "", "366"]]
CELLS = "".join(
    typeset(cell, 35 + 110 * across, 165 - 20 * down)
    for across in range(3)
    for down, cell in enumerate(row[across] for row in ROWS)
)
RULES = "".join(
    f"30 {180 - 20 * step} m 360 {180 - 20 * step} l S {30 + 110 * step} 180 m {30 + 110 * step} 120 l S "
    for step in range(4)
)


@pytest.fixture
def text_of(read):
    def text_of(data, **options):
        (page,) = read(data, **options).content.pages
        return page.text

    return text_of


@pytest.fixture
def real(read, data):
    return lambda name, **options: read((data / "extract/pdf" / name).read_bytes(), **options)


def test_a_pdf_gives_its_pages_properties_links_and_comments(read):
    annotations = (
        "/Annots [<< /Subtype /Link /Rect [0 0 9 9] /A << /S /URI /URI (https://example.org/port) >> >> "
        "<< /Subtype /Text /Rect [0 0 9 9] /Contents (Check this) >>]"
    )
    content = read(pdf_of(typeset(PROSE), "", page_entries=annotations)).content
    assert [(page.text, page.method) for page in content.pages] == [
        (f"{PROSE}\n\nCheck this", "text"),
        ("Check this", "text"),
    ]
    assert (content.title, content.date) == ("Port books", "1999-01-02")
    assert content.metadata == {
        "author": "A. Clerk",
        "created": "1999-01-02T03:04:05Z",
        "modified": "2001",
        "language": "en",
    }
    assert content.links == ["https://example.org/port"]


@pytest.mark.parametrize(
    ("printed", "meant"),
    [
        ("in the state of Okla-\nhoma and elsewhere", "in the state of Oklahoma\nand elsewhere"),
        ("the existing FAA-\napproved manual", "the existing FAA-approved\nmanual"),
        ("for the long-\nterm good", "for the long-term\ngood"),
        ("and there-\nupon the court", "and thereupon\nthe court"),
        ("to the out-of-\nschool child", "to the out-of-school\nchild"),
        ("by the Anglo-\nSaxon kings", "by the Anglo-Saxon\nkings"),
        ("said Mc-\nDonald then", "said McDonald\nthen"),
    ],
)
def test_a_broken_word_is_joined_and_keeps_only_its_own_hyphen(text_of, printed, meant):
    assert text_of(pdf_of(typeset(printed))) == meant


def test_a_columns_last_word_is_not_glued_to_what_stands_elsewhere(text_of):
    assert text_of(pdf_of(typeset("at Soekarno-") + typeset("Page 12", y=20))) == "at Soekarno-\nPage 12"


@given(st.text(f"ab-A1é \n{LINE_END_HYPHEN}"))
def test_joining_words_loses_no_letter(text):
    assert re.sub(r"[-\s]", "", join_broken_words(text)) == re.sub(rf"[-\s{LINE_END_HYPHEN}]", "", text)


@pytest.mark.parametrize("rotation", [0, 90, 180])
@pytest.mark.parametrize(
    "matrix", ["1 0 0 1 0 0", "-1 0 0 -1 400 240", "0 .5 -.5 0 300 0", "0 -.5 .5 0 0 240", "-1 0 0 1 400 0"]
)
def test_turned_and_mirrored_text_reads_in_order(text_of, matrix, rotation):
    lines = [typeset("first half", y=200), typeset("second half", x=90), typeset("next line", y=180)]
    data = pdf_of(f"{matrix} cm {''.join(lines)}", page_entries=f"/Rotate {rotation}")
    assert text_of(data) == "first half second half\nnext line"


@pytest.mark.parametrize("line", ["שלום עולם", "בשנת 1948 קמה", "مرحبا بكم"])
def test_right_to_left_text_comes_in_reading_order(text_of, line):
    shown = "".join(part if part.isdigit() else part[::-1] for part in reversed(re.split(r"(\d+)", line)))
    codes = dict(zip(dict.fromkeys(filter(str.isalpha, line)), "abcdeghknopquvxyz", strict=False))
    data = pdf_of(
        typeset(shown.translate(str.maketrans(codes))),
        unicode_map={code: char for char, code in codes.items()},
    )
    assert text_of(data) == line


def test_letter_spaced_words_are_closed_up(text_of):
    spaced = " -250 ".join(f"({letter})" for letter in "oscillator") + " -900 (circuit)"
    assert text_of(pdf_of(f"BT /F 12 Tf 30 200 Td [(The) -900 {spaced}] TJ ET")) == "The oscillator circuit"


def test_letters_that_stand_alone_stay_apart(text_of):
    assert text_of(pdf_of(typeset("Columns A B C D and E"))) == "Columns A B C D and E"


def test_figures_in_neighbouring_cells_stay_apart(text_of):
    cells = "BT /F 12 Tf 30 200 Td (Ohio 12 7 9 ) Tj 30 Tc (30) Tj ET"
    assert text_of(pdf_of(cells)) == "Ohio 12 7 9 3 0"


@pytest.mark.parametrize("before", [b"\r\n", b"\xef\xbb\xbf", b"%%EOF\n", b"Warning: headers already sent\n"])
def test_bytes_before_the_header_do_no_harm(text_of, before):
    assert text_of(before + pdf_of(typeset(PROSE))) == PROSE


@pytest.mark.parametrize("mapped", [("f", "f"), ("\ue001", "\ue002"), ("ﬁ", "ﬂ"), ("fi", "fl")])
def test_ligatures_come_out_as_their_letters(text_of, mapped):
    font = "/Encoding << /Differences [49 /fi /fl] >>"
    data = pdf_of(typeset("He 1led it and 2ed"), font=font, unicode_map=dict(zip("12", mapped, strict=True)))
    assert text_of(data) == "He filed it and fled"


@pytest.mark.parametrize(
    ("shown", "meant"),
    [
        (r"[(Pen) 420 (\230) -87 (a and Rene) 390 (\264) -57 ( Roe)] TJ", "Peña and René Roe"),
        (r"[(Sa) 390] TJ 5 Ts (\264) Tj 0 Ts [-57 (nchez)] TJ", "Sánchez"),
        (r"[(G\250) 420 (odel)] TJ", "Gödel"),
        (r"(run `a` if it\264s set) Tj", "run `a` if it´s set"),
    ],
)
def test_an_accent_goes_on_the_letter_that_it_stands_over(text_of, shown, meant):
    assert text_of(pdf_of(f"BT /F 12 Tf 30 200 Td {shown} ET")) == meant


def test_a_printers_stamp_is_dropped_only_in_the_margin(text_of):
    stamp = "VerDate Sep 11 2014 Jkt 250001"
    assert text_of(pdf_of(typeset(PROSE) + typeset(stamp, y=10, size=5))) == PROSE
    assert text_of(pdf_of(typeset(stamp, 100, 120))) == stamp


def test_layout_keeps_columns_and_indentation(text_of):
    lines = text_of(pdf_of(typeset("Arrivals", x=90) + CELLS), layout=True).splitlines()
    title, head, first, second = filter(None, lines)
    assert title.startswith("     ") and head.startswith("Vessel")
    assert head.index("Captain") == first.index("Carew")
    assert head.index("Tons") == first.index("500") == second.index("366")


def test_a_line_of_narrow_letters_does_not_push_the_next_column_aside(text_of):
    left = ["a common woman came home"] * 11 + ["still it is a little list till it fills"]
    data = pdf_of(typeset("\n".join(left)) + typeset("\n".join(["more common"] * 12), x=196))
    assert len({line.index("more") for line in text_of(data, layout=True).splitlines()}) == 1


@given(
    st.lists(st.tuples(st.text("abc", min_size=1), st.floats(0, 600), st.floats(0, 800), st.floats(0, 40)))
)
@example([("a", 0, 0, 0), ("a", 0, 5, 1e-308)])
def test_layout_loses_no_word(placed):
    words = [Word(text, x, x + len(text) * size / 2, y, size) for text, x, y, size in placed]
    assert sorted(lay_out(words).split()) == sorted(word.text for word in words)


def test_a_ruled_table_becomes_a_table_between_its_neighbours(read):
    data = pdf_of(typeset("Arrivals") + RULES + CELLS + typeset("None left.", y=80))
    (page,) = read(data, tables=True).content.pages
    assert page.text == "\n\n".join(["Arrivals", "\n".join(map("\t".join, ROWS)), "None left."])
    assert "<tr><td>Endeavour</td><td></td><td>366</td></tr>" in page.html
    assert read(data).content.pages[0].html is None


def test_a_framed_paragraph_is_no_table(read):
    (page,) = read(
        pdf_of(f"20 110 360 110 re S 15 105 370 120 re S {typeset(PROSE)}"), tables=True
    ).content.pages
    assert (page.text, page.html) == (PROSE, None)


def test_printed_page_numbers_become_labels(read):
    pages = [typeset(PROSE) + typeset(str(number), 200, 20) for number in (41, 42, 43)]
    labels = [page.label for page in read(pdf_of(typeset(PROSE), *pages)).content.pages]
    assert labels == [None, "41", "42", "43"]


def test_a_cut_off_pdf_fails_with_a_reason(read):
    document = read(pdf_of(typeset(PROSE))[:60])
    assert document.status == "failed" and "damaged or cut off" in document.reason


def test_a_locked_pdf_is_kept_with_its_type_and_the_reason(real):
    document = real("plumber-password-example.pdf")
    assert (document.status, document.claims.content) == ("skipped", "application/pdf")
    assert "password" in document.reason


def test_the_federal_register_has_its_hyphens_and_no_stamps(real):
    text = " ".join(page.text for page in real("plumber-federal-register-2020-17221.pdf").content.pages)
    assert "FAA-approved" in text and "non-normal" in text
    assert not re.search("FAAapproved|nonnormal|VerDate", text)


def test_a_real_page_reads_alike_however_it_is_turned(real):
    starts = {" ".join(page.text.split()[:40]) for page in real("plumber-issue-848.pdf").content.pages}
    assert len(starts) == 1 and starts.pop().startswith("The movie opens with a news report")


def test_real_arabic_is_not_reversed(real):
    assert "حَبيبي" in real("pypdf-habibi.pdf").content.pages[0].text.split()


@pytest.mark.parametrize("ending", ["", "-rotated"])
def test_a_real_table_has_a_cell_for_each_figure(real, ending):
    (page,) = real(f"plumber-nics-background-checks-2015-11{ending}.pdf", tables=True).content.pages
    (row,) = (line.split("\t") for line in page.text.splitlines() if line.startswith("Alabama"))
    assert row[:4] == ["Alabama", "18,870", "23,022", "22,650"] and row[-1] == "71,137"


@pytest.mark.parametrize("name", ["pypdf-with-attachment.pdf", "tika-testPDFFileEmbInAnnotation.pdf"])
def test_attached_files_are_members(real, name):
    assert [member.status for member in real(name).members] == ["stored"]


def test_a_volume_that_lost_its_ligatures_has_them_again(read, data):
    pages = read((data / "scotus/volumes/557bv.pdf").read_bytes()).content.pages
    words = [word for page in pages for word in page.text.split()]
    assert words.count("filed") > 100 and not {"fnd", "frst", "offce"}.intersection(words)
