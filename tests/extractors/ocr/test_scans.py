"""Languages, skew, the formats of libraries, and a scan's date."""

from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageChops, ImageDraw, ImageOps

from extractors.ocr import tesseract
from extractors.ocr.attempts import Recognizer
from extractors.ocr.boxes import Boxes, Frame, Line, WordBox, unpack_boxes
from extractors.ocr.engine import recognize
from extractors.ocr.languages import data_folder
from extractors.ocr.lines import skew_of
from extractors.options import ReadOptions
from extractors.reading import read_document
from extractors.text.dates import date_in_name
from tests.extractors.formats.pdfs import OTHER_PROSE, PROSE, hidden, pdf_of, saved, scan, typeset
from tests.extractors.ocr.test_pages import flat, readings

GERMAN = (
    "Die Brücke über den Fluss wurde im Frühjahr geöffnet, und\n"
    "die Bürger hörten täglich größere Wagen darüber fahren."
)
FRENCH = (
    "Le maître du port a été prévenu que la jetée serait fermée\n"
    "dès le début de la semaine, et on a écrit à tous les pêcheurs."
)
ITALIAN = (
    "Il capitano della nave non aveva ancora visto il porto,\n"
    "ma sapeva che gli uomini della sua terra erano con lui."
)


@pytest.fixture
def calls(monkeypatch):
    """The language of each reading that Tesseract makes in this process."""
    made, read = [], tesseract.read
    monkeypatch.setattr(tesseract, "read", lambda *given: made.append(given[2]) or read(*given))
    return made


def text_of(recognizer, picture):
    return flat(recognizer.read(picture, 300, None)[0].result.text)


def test_each_page_is_read_in_its_own_language(read):
    texts = [GERMAN, FRENCH, PROSE]
    document = read(pdf_of(*((scan(text), "") for text in texts)), ocr="auto")
    assert readings(document) == [("ocr", flat(text)) for text in texts]
    assert "missing_ocr_languages" not in document.content.metadata


def test_a_sound_page_is_read_once_and_so_are_the_later_pages_of_a_french_book(calls):
    recognizer = Recognizer()
    for text in (PROSE, FRENCH, FRENCH):
        assert text_of(recognizer, scan(text)) == flat(text)
    assert calls == ["eng", "eng", "fra", "fra"]


def test_a_page_that_tells_no_language_reads_alike_whatever_came_before(calls):
    recognizer = Recognizer()
    text_of(recognizer, scan(FRENCH))
    assert recognizer.read(scan("Chapter 12"), 300, None)[0].languages == "eng"


def test_a_language_that_is_not_installed_is_noted(tmp_path, monkeypatch):
    (tmp_path / "eng.traineddata").symlink_to(data_folder() / "eng.traineddata")
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    assert Recognizer().read(scan(ITALIAN), 300, None)[1].missing_language == "ita"


@pytest.mark.parametrize(
    ("words", "missing"),
    [
        ("Waters Sherman Sessions Wagner Foster Vargas Mooney Davidson Gonzalez Torres Garcia Cleaver", None),
        ("BepxoBHbIi paccmotpen xano06y rpaxqaHvHa perenne pawoHHoro yCTaHOBUA FOBObI MOryT 3aKOHa", "rus"),
    ],
)
def test_a_roll_call_is_not_taken_for_cyrillic(words, missing, tmp_path, monkeypatch):
    (tmp_path / "eng.traineddata").symlink_to(data_folder() / "eng.traineddata")
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    lines = [Line(40 * n, 40 * n + 30, [WordBox(word, 0, 200)]) for n, word in enumerate(words.split())]
    reading = SimpleNamespace(text=words, lines=lines, confidence=0.5)
    monkeypatch.setattr(tesseract, "read", lambda *_: reading)
    monkeypatch.setattr(tesseract, "detect_orientation", lambda *_: tesseract.Orientation(0, "Cyrillic"))
    assert Recognizer().read(scan("X"), 300, None)[1].missing_language == missing


@pytest.mark.parametrize("degrees", [-10, -2.5, 4, 10])
def test_the_skew_is_found_even_inside_a_straight_black_border(degrees):
    picture = scan(PROSE).rotate(degrees, expand=True, fillcolor=255)
    ImageDraw.Draw(picture).rectangle((0, 0, *picture.size), outline=0, width=40)
    assert skew_of(picture) == pytest.approx(-degrees, abs=0.2)


def test_a_level_page_and_one_without_lines_are_not_turned():
    assert skew_of(scan(PROSE)) == skew_of(Image.radial_gradient("L")) == skew_of(Image.new("L", (1, 1))) == 0


@pytest.mark.parametrize("degrees", [-10, 187])
def test_a_skewed_page_reads_as_an_upright_one_and_its_words_keep_their_places(read, degrees):
    picture = scan(PROSE).rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    document = read(saved(picture, "PNG"), ocr="auto")
    assert readings(document) == [("ocr", flat(PROSE))]
    for _, corners in unpack_boxes(document.content.pages[0].boxes).outlines():
        ImageDraw.Draw(picture).polygon([(x * picture.width, y * picture.height) for x, y in corners], 255)
    ink_left, ink = (sum(each.histogram()[:100]) for each in (picture, scan(PROSE)))
    assert ink_left < ink / 50


@pytest.mark.parametrize(
    ("line", "size", "is_reduced"),
    [
        (PROSE.splitlines()[0], 12, True),
        (PROSE.splitlines()[0], 8, False),
        ("1886 20415 7730 " * 4, 7.5, False),
    ],
    ids=["large", "small", "figures"],
)
def test_only_large_type_is_read_at_a_smaller_size(line, size, is_reduced):
    text = "\n".join([line] * 6)
    picture = scan("", typeset(text, y=215, size=size))
    attempt, boxes = Recognizer().read(picture, 300, None)
    assert (flat(attempt.result.text), boxes.frame.page < picture.size) == (flat(text), is_reduced)
    for _, corners in boxes.outlines():
        ImageDraw.Draw(picture).polygon([(x * picture.width, y * picture.height) for x, y in corners], 255)
    assert sum(picture.histogram()[:100]) < 500


def _shaded(picture):
    light = Image.linear_gradient("L").rotate(90).point(lambda shade: min(100 + 2 * shade, 255))
    return ImageChops.multiply(picture.point(lambda shade: 50 + shade * 0.7), light.resize(picture.size))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda picture: ImageOps.expand(picture.point(lambda shade: 90 + shade / 3), 200, 255),
        lambda picture: ImageOps.expand(picture.point(lambda shade: 150 + shade / 3), 200, 0),
        _shaded,
    ],
    ids=["white ground", "black ground", "shadow"],
)
def test_no_writing_is_lost_to_uneven_light(spoil):
    assert flat(recognize(spoil(scan(PROSE)), 300, ReadOptions()).text) == flat(PROSE)


def test_evenly_grey_paper_is_read_once(calls):
    recognize(scan(PROSE).point(lambda shade: 60 + shade / 2), 300, ReadOptions(ocr_languages=("eng",)))
    assert calls == ["eng"]


def test_a_price_list_keeps_its_rows():
    wares = [
        "Morning on the lake",
        "Still life",
        "The old mill",
        "Winter birds",
        "Evening",
        "A street in Rome",
    ] * 2
    numbers, prices = ([str(start + 7 * place) for place in range(12)] for start in (101, 250))
    columns = zip((numbers, wares, prices), (30, 110, 330), strict=True)
    picture = scan("", "".join(typeset("\n".join(column), x=x, y=215) for column, x in columns))
    assert text_of(Recognizer(), picture) == " ".join(map(" ".join, zip(numbers, wares, prices, strict=True)))


@given(st.lists(st.tuples(st.text('aé"\\\n京😀'), st.integers(), st.integers()), min_size=1))
def test_boxes_come_back_as_they_were_packed(words):
    boxes = Boxes(Frame((3, 4), (5, 6), -1.25), [Line(1, 2, [WordBox(*word) for word in words])], "ita")
    assert unpack_boxes(boxes.packed()) == boxes


@pytest.mark.parametrize("kind", ["JPEG2000", "WEBP", "GIF", "BMP"])
def test_further_kinds_of_picture_are_read(read, kind):
    picture = scan("The northern breakwater").crop((0, 80, 800, 240))
    assert readings(read(saved(picture, kind), ocr="auto")) == [("ocr", "The northern breakwater")]


def _with_inset(picture):
    """A page of text, with a picture between its two paragraphs."""
    page = pdf_of((picture, typeset(PROSE, y=228, size=8) + typeset(PROSE.upper(), y=50, size=8)))
    return page.replace(b"q 400 0 0 240 0 0 cm", b"q 360 0 0 99 9 70 cm")


def test_a_pictured_letter_on_a_page_of_text_is_read_in_its_place(read):
    page = _with_inset(scan(OTHER_PROSE).crop((0, 80, 1500, 490)))
    assert readings(read(page, ocr="auto")) == [("ocr", flat(f"{PROSE} {OTHER_PROSE} {PROSE.upper()}"))]
    assert readings(read(page, ocr="never")) == [("none", flat(f"{PROSE} {PROSE.upper()}"))]


@pytest.mark.parametrize("picture", [Image.effect_noise((600, 200), 60), Image.radial_gradient("L")])
def test_a_picture_without_writing_asks_for_no_ocr(read, picture):
    assert read(_with_inset(picture)).content.pages[0].method == "text"


ALTO = """<?xml version="1.0"?><alto {}><Description><fileName>0001.tif</fileName></Description><Layout>
<Page PRINTED_IMG_NR="iv"><PrintSpace><TextBlock><TextLine><String CONTENT="The"/><SP/>
<String CONTENT="break" SUBS_TYPE="HypPart1" SUBS_CONTENT="breakwater"/><HYP CONTENT="-"/></TextLine>
<TextLine><String CONTENT="water" SUBS_TYPE="HypPart2" SUBS_CONTENT="breakwater"/><String CONTENT="is"/>
<String CONTENT="mend"/><HYP CONTENT="-"/></TextLine><TextLine><String CONTENT="ed."/></TextLine></TextBlock>
<ComposedBlock><TextBlock><TextLine><String CONTENT="Café"/></TextLine></TextBlock></ComposedBlock>
</PrintSpace></Page><Page/></Layout></alto>"""
HOCR = """<?xml version="1.0" encoding="UTF-8"?><html xmlns="http://www.w3.org/1999/xhtml"><body>
<div class='ocr_page' title='bbox 0 0 9 9; lpageno iv'><p class='ocr_par'><span class='ocr_line'><span
class='ocrx_word'>The</span><span class='ocrx_word'><b>breakwater</b></span></span><span
class='ocr_line'>is mend-</span><span class='ocr_line'>ed.</span></p>
<p><span class='ocr_caption'><span class='ocrx_word'>
<span>C</span> <span>a</span> <span>fé</span></span></span></p></div>
<div class='ocr_page'></div></body></html>"""


@pytest.mark.parametrize(
    "markup", [ALTO.format(""), ALTO.format('xmlns="http://www.loc.gov/standards/alto/ns-v4#"'), HOCR]
)
def test_alto_and_hocr_give_their_pages(read, markup):
    document = read(markup)
    assert readings(document) == [("ocr-layer", "The breakwater is mended. Café"), ("ocr-layer", "")]
    assert document.content.pages[0].label == "iv"


def test_alto_that_is_cut_off_fails(read):
    assert read(ALTO.format("")[:-200]).status == "failed"


@pytest.mark.parametrize("metadata_only", [False, True])
@pytest.mark.parametrize(
    ("page", "name", "date"),
    [
        ((scan(PROSE), ""), "thesis.pdf", None),
        ((scan(PROSE), hidden(PROSE)), "thesis.pdf", None),
        ((scan(PROSE), ""), "SOL18860315.pdf", "1886-03-15"),
        ((scan(PROSE), ""), "batch-19990102.pdf", None),
        (typeset(PROSE), "SOL18860315.pdf", "1999-01-02"),
        ((Image.radial_gradient("L"), typeset("A slide with a background")), "talk.pdf", "1999-01-02"),
    ],
    ids=["scan", "layer", "named", "named for the day of scanning", "born digital", "slide"],
)
def test_a_scan_is_not_dated_by_its_scanning(pool, tmp_path, page, name, date, metadata_only):
    (tmp_path / name).write_bytes(pdf_of(page))
    options = ReadOptions(ocr="never", metadata_only=metadata_only)
    content = read_document(tmp_path / name, name, pool=pool, options=options, scratch=tmp_path).content
    assert (content.date, content.metadata["created"]) == (date, "1999-01-02T03:04:05Z")


@pytest.mark.parametrize(
    ("name", "date"),
    [
        ("SOL18860315-01.jp2", "1886-03-15"),
        ("herald_1886-03-15_p2.tif", "1886-03-15"),
        ("Minutes_15_March_1886.tif", "1886-03-15"),
        ("letter 15.03.1886.png", "1886-03-15"),
        ("page-1874.png", None),
        ("SOL18860230.pdf", None),
        ("39015018860315.tif", None),
        ("20991231.pdf", None),
        ("18860315-18861231.pdf", None),
        ("IMG_20120504_101500.jpg", None),
        ("Scan 2012-05-04.pdf", None),
        ("9f3ab18860315c0de4a7.pdf", None),
    ],
)
def test_only_a_plain_date_is_taken_from_a_name(name, date):
    assert date_in_name(name) == date
