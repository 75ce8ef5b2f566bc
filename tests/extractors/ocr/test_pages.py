import pytest
from PIL import Image

from extractors.options import Limits, ReadOptions
from extractors.reading import read_document
from extractors.workers.pool import LocalPool
from tests.extractors.formats.pdfs import GARBAGE, OTHER_PROSE, PROSE, hidden, pdf_of, saved, scan, typeset

STAMP = "Case 4:08-cv-02214-SBA Document 27 Filed 02/03/09"


def readings(document):
    assert document.status == "stored", document.reason
    return [(page.method, " ".join(page.text.split())) for page in document.content.pages]


def flat(text):
    return " ".join(text.split())


@pytest.fixture(scope="module")
def mixed():
    return pdf_of(
        typeset(PROSE),
        "",
        (scan(PROSE), ""),
        (scan(PROSE), typeset(STAMP, y=228, size=8)),
        # The layer differs from the picture, which shows whether it was left alone.
        (scan(PROSE), hidden(OTHER_PROSE)),
        (scan(PROSE), hidden(GARBAGE)),
        (Image.new("L", (100, 60), "white"), ""),
    )


def test_ocr_is_decided_page_by_page(read, mixed):
    assert readings(read(mixed, ocr="auto")) == [
        ("text", flat(PROSE)),
        ("text", ""),
        ("ocr", flat(PROSE)),
        ("ocr", flat(f"{STAMP} {PROSE}")),
        ("ocr-layer", flat(OTHER_PROSE)),
        ("ocr", flat(PROSE)),
        ("ocr", ""),
    ]


def test_with_ocr_off_the_pages_that_need_it_say_so_and_keep_what_they_have(read, mixed):
    assert readings(read(mixed, ocr="never"))[2:6] == [
        ("none", ""),
        ("none", STAMP),
        ("ocr-layer", flat(OTHER_PROSE)),
        ("none", flat(GARBAGE)),
    ]


def test_missing_ocr_is_like_ocr_off(read, mixed, tmp_path, monkeypatch):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    (tmp_path / "mixed").write_bytes(mixed)
    with LocalPool(1, Limits()) as pool:
        document = read_document(
            tmp_path / "mixed", "mixed", pool=pool, options=ReadOptions(), scratch=tmp_path
        )
    assert readings(document) == readings(read(mixed, ocr="never"))


def test_of_two_readings_the_better_is_kept(read):
    data = pdf_of(
        (scan(GARBAGE), hidden(PROSE)), typeset(PROSE), (scan(PROSE), hidden(PROSE.rsplit("\n", 2)[0]))
    )
    methods = ["ocr-layer", "text", "ocr"]
    assert readings(read(data, ocr="always")) == [(method, flat(PROSE)) for method in methods]


@pytest.mark.parametrize("first", [0x21, 0xE000])
def test_a_font_without_a_true_unicode_map_gets_ocr(read, first):
    shuffled = {char: chr(first + place) for place, char in enumerate(dict.fromkeys(PROSE.replace("\n", "")))}
    assert readings(read(pdf_of(typeset(PROSE), unicode_map=shuffled), ocr="auto")) == [("ocr", flat(PROSE))]


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_scan_is_turned_upright(read, angle):
    picture = saved(scan(PROSE).rotate(angle, expand=True), "PNG")
    assert readings(read(picture, ocr="auto")) == [("ocr", flat(PROSE))]


def test_the_operator_chooses_the_languages(read):
    german = (
        "Die Brücke über den Fluß wurde im Frühjahr geöffnet, und\n"
        "die Bürger hörten täglich größere Wagen darüber fahren."
    )
    picture = saved(scan(german), "PNG")
    document = read(picture, ocr="auto", ocr_languages=("deu", "eng"))
    assert readings(document) == [("ocr", flat(german))]
    assert document.content.metadata["language"] == "de"
    assert readings(read(picture, ocr="auto", ocr_languages=("eng",))) != readings(document)


def test_ocr_joins_broken_words_and_scores_the_page(read):
    picture = saved(scan(PROSE.replace("came\ninto", "came be-\ntween")), "PNG")
    (page,) = read(picture, ocr="auto").content.pages
    assert "came between\nthe port" in page.text and page.quality > 0.95


def test_ocr_keeps_the_layout_on_request(read):
    picture = saved(scan("Vessel\nEndeavour", typeset("Captain\nCook", x=200)), "PNG")
    head, row = read(picture, ocr="auto", layout=True).content.pages[0].text.splitlines()
    assert abs(head.index("Captain") - row.index("Cook")) <= 1 and row.startswith("Endeavour    ")


def test_each_picture_of_a_tiff_is_a_page(read):
    tiff = saved(
        scan(PROSE), "TIFF", save_all=True, append_images=[scan(OTHER_PROSE)], compression="tiff_lzw"
    )
    assert readings(read(tiff, ocr="auto")) == [("ocr", flat(PROSE)), ("ocr", flat(OTHER_PROSE))]


def _photograph(picture):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(picture.rotate(90, expand=True).convert("RGB"), "JPEG", exif=exif)


def _ink_on_nothing(picture):
    black = Image.new("L", picture.size)
    return saved(Image.merge("LA", (black, picture.point(lambda value: 255 - value))), "PNG")


def _sixteen_bits(picture):
    return saved(picture.convert("I").point(lambda value: value * 200 + 9000).convert("I;16"), "TIFF")


def _fax(picture):
    return saved(picture.resize((picture.width, picture.height // 2)), "TIFF", dpi=(300, 150))


def _white_on_black(picture):
    return saved(picture.point(lambda value: 255 - value), "PNG")


@pytest.mark.parametrize("save", [_photograph, _ink_on_nothing, _sixteen_bits, _fax, _white_on_black])
def test_a_picture_reads_alike_however_it_was_saved(read, save):
    assert readings(read(save(scan(PROSE)), ocr="auto")) == [("ocr", flat(PROSE))]


def test_a_picture_that_is_too_large_or_cut_off_says_so(read):
    picture = saved(scan(PROSE), "PNG")
    large, cut = read(picture, limits=Limits(max_pixels=1000)), read(picture[:-3000], ocr="auto")
    assert large.status == "skipped" and "HARVESTER_MAX_PIXELS" in large.reason
    assert cut.status == "failed" and "damaged or cut off" in cut.reason


@pytest.mark.parametrize(
    ("name", "methods"),
    [
        ("extract/pdf/ocrmypdf-vector.pdf", {"none"}),
        ("extract/pdf/ocrmypdf-truetype_font_nomapping.pdf", {"none"}),
        ("extract/pdf/flp-gov.uscourts.cand.203070.27.0.pdf", {"none"}),
        ("theses/pdf/etd-104.pdf", {"none"}),
        ("extract/pdf/ocrmypdf-graph_ocred.pdf", {"ocr-layer"}),
        ("extract/pdf/pypdf-GeoTopo-komprimiert.pdf", {"text"}),
    ],
)
def test_real_pages_that_need_ocr_are_told_from_those_that_do_not(read, data, name, methods):
    assert {method for method, _ in readings(read((data / name).read_bytes()))} == methods
