"""Searchable PDFs, folders of page images, and hits on a page's picture."""

import io
import subprocess

import pypdfium2
import pytest
from PIL import Image, ImageChops, ImageOps

from extractors.ocr.boxes import Boxes, Frame, Line, WordBox
from extractors.ocr.languages import data_folder
from extractors.options import Limits
from extractors.searchable.pictures import embed_page, write_pictures
from extractors.searchable.text_layer import text_layer
from harvester.archive import Archive
from tests.crawling.harness import Harvest
from tests.extractors.formats.pdfs import GARBAGE, OTHER_PROSE, PROSE, hidden, pdf_of, saved, scan, typeset
from tests.extractors.ocr.test_scans import ITALIAN
from tests.support import harvester, json_lines
from tests.web.serving import visiting


def words_by_page(pdf):
    text = subprocess.run(["pdftotext", pdf, "-"], capture_output=True, text=True, check=True).stdout
    return [page.split() for page in text.split("\f")[:-1]]


def looks(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return [(page.get_size(), page.render().to_pil().tobytes()) for page in document]


def slip(text):
    return scan(text).crop((0, 80, 800, 240))


def only_languages(folder, *codes):
    folder.mkdir()
    for code in codes:
        (folder / f"{code}.traineddata").symlink_to(data_folder() / f"{code}.traineddata")
    return {"TESSDATA_PREFIX": str(folder)}


def test_words_are_laid_over_the_untouched_pages_and_replace_a_poor_layer(tmp_path):
    pages = typeset(OTHER_PROSE), (scan(PROSE), ""), (scan(PROSE), hidden(GARBAGE))
    (tmp_path / "in.pdf").write_bytes(pdf_of(*pages, page_entries="/Rotate 90 /CropBox [5 3 398 239]"))
    harvester("ocr", "in.pdf", "--out", "out.pdf", cwd=tmp_path)
    assert looks(tmp_path / "out.pdf") == looks(tmp_path / "in.pdf")
    assert words_by_page(tmp_path / "out.pdf") == [OTHER_PROSE.split(), PROSE.split(), PROSE.split()]


def test_the_words_lie_on_their_ink(tmp_path):
    (tmp_path / "in.png").write_bytes(saved(scan(PROSE).rotate(5, expand=True, fillcolor=255), "PNG"))
    harvester("ocr", "in.png", "--out", "out.pdf", cwd=tmp_path)
    with pypdfium2.PdfDocument(tmp_path / "out.pdf") as pdf:
        page, text = pdf[0].render(2).to_pil().convert("L"), pdf[0].get_textpage()
        assert text.get_text_range().split() == PROSE.split()
        ink = sum(page.histogram()[:128])
        for index in range(text.count_chars()):
            left, bottom, right, top = (round(2 * side) for side in text.get_charbox(index, loose=True))
            page.paste(255, (left - 1, page.height - top - 1, right + 1, page.height - bottom + 1))
    assert sum(page.histogram()[:128]) < ink / 50


def test_words_of_any_script_can_be_found(tmp_path):
    words = [
        "Brücke",
        "Москва",
        "(a\\b)",
        *("".join(map(chr, range(at, at + 50))) for at in (0x4E00, 0x5000)),
    ]
    lines = [Line(100 * row, 100 * row + 30, [WordBox(word, 10, 900)]) for row, word in enumerate(words, 1)]
    boxes = Boxes(Frame((1000, 1000), (1000, 1000)), lines)
    (tmp_path / "a.pdf").write_bytes(text_layer(boxes, lambda point: (500 * point[0], 500 - 500 * point[1])))
    assert words_by_page(tmp_path / "a.pdf") == [words]


@pytest.mark.parametrize(
    ("kind", "mode", "orientation"),
    [
        *(("JPEG", "L", orientation) for orientation in range(1, 9)),
        *(("TIFF", mode, 1) for mode in ("1", "L", "CMYK")),
        *(("JPEG", "CMYK", 1), ("JPEG2000", "RGB", 1), ("PNG", "RGBA", 6), ("GIF", "P", 1), ("PNG", "1", 1)),
    ],
)
def test_a_picture_keeps_its_size_and_look(tmp_path, kind, mode, orientation):
    picture, exif = Image.new("L", (300, 150), "white"), Image.Exif()
    picture.paste(0, (0, 0, 100, 50))
    exif[0x0112] = orientation
    (tmp_path / "in").write_bytes(data := saved(picture.convert(mode), kind, exif=exif))
    write_pictures([embed_page(tmp_path / "in", "image/any", 1, Limits())], 1, tmp_path / "out.pdf")
    upright = ImageOps.exif_transpose(Image.open(tmp_path / "in")).convert("L")
    with pypdfium2.PdfDocument(tmp_path / "out.pdf") as pdf:
        assert pdf[0].get_size() == pytest.approx([side * 72 / 300 for side in upright.size], abs=0.01)
        shown = pdf[0].render(300 / 72).to_pil().convert("L").resize(upright.size)
    assert sum(ImageChops.difference(shown, upright).histogram()[64:]) < 500
    assert (data in (tmp_path / "out.pdf").read_bytes()) == kind.startswith("JPEG")


def test_a_missing_language_is_named_with_its_package(tmp_path):
    (tmp_path / "in.png").write_bytes(saved(scan(ITALIAN), "PNG"))
    env = only_languages(tmp_path / "data", "eng")
    made = harvester("ocr", "in.png", "--out", "out.pdf", cwd=tmp_path, env=env, status=3)
    read = harvester("extract", "in.png", cwd=tmp_path, env=env)
    assert all("Italian" in done.stderr and "tesseract-ocr-ita" in done.stderr for done in (made, read))


@pytest.mark.parametrize(
    ("source", "status", "message"),
    [
        ("notes.txt", 1, "text/plain"),
        ("empty", 1, "no pictures"),
        ("book", 1, "Page 2"),
        ("out.pdf", 2, "another"),
    ],
)
def test_what_cannot_be_made_searchable_is_refused_and_nothing_is_lost(tmp_path, source, status, message):
    (tmp_path / "empty").mkdir()
    (tmp_path / "book").mkdir()
    blank = saved(Image.new("L", (9, 9)), "PNG")
    for name, data in {
        "notes.txt": b"Notes",
        "out.pdf": b"old",
        "book/1.png": blank,
        "book/2.png": b"x",
    }.items():
        (tmp_path / name).write_bytes(data)
    assert message in harvester("ocr", source, "--out", "out.pdf", cwd=tmp_path, status=status).stderr
    assert (tmp_path / "out.pdf").read_bytes() == b"old"


BOOK = ["First harbour", "Second bridge", "Third lantern", "Tenth breakwater"]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """An archive of a folder of page images, a PDF of text and a note."""
    harvest = Harvest(folder := tmp_path_factory.mktemp("library"))
    (book := folder / "in/SOL18860315").mkdir(parents=True)
    slip(BOOK[0]).save(book / "p1.png")
    slip(BOOK[1]).save(book / "P2.TIF", save_all=True, append_images=[slip(BOOK[2])])
    slip(BOOK[3]).save(book / "p10.jpg")
    (book / "._p1.png").write_bytes(b"\0\5\x16\7" + bytes(99))
    (book / "notes.txt").write_text("Bound in calf.")
    (folder / "in/typed.pdf").write_bytes(pdf_of(typeset(PROSE)))
    harvest.crawl("files", path=folder / "in", folders_as_documents=1)
    return harvest


def book_of(records):
    (book,) = (record for record in records if record.id.endswith("/SOL18860315"))
    return book


def test_a_folder_is_one_document_in_natural_order_and_is_not_read_twice(library):
    book = book_of(library.records().values())
    assert ([page.text for page in book.pages], book.date) == (BOOK, "1886-03-15")
    assert book.metadata["page_files"] == ["p1.png", "P2.TIF", "P2.TIF", "p10.jpg"]
    names = {record.id.rpartition("/")[2] for record in library.records().values()}
    assert names == {"SOL18860315", "notes.txt", "typed.pdf"}
    (library.folder / "in/SOL18860315/p1.png").touch()
    library.crawl("files", path=library.folder / "in", folders_as_documents=1, refresh=1)
    assert book_of(library.records().values()).version == 1


def test_extract_takes_folders_and_a_sheet(library):
    (library.folder / "sheet.csv").write_text("File;Date;Title\nSOL18860315/;2 May 1886;Sun\nlost.pdf;;\n")
    flags = "--folders-as-documents", "--metadata", "sheet.csv", "--format", "json", "--ocr", "never"
    done = harvester("extract", "in", *flags, cwd=library.folder)
    book = json_lines(done.stdout)[0]
    assert [book[key] for key in ("id", "title", "date", "page_count")] == [
        "in/SOL18860315",
        "Sun",
        "1886-05-02",
        4,
    ]
    assert book["sha256"] == book_of(library.records().values()).sha256
    assert "line 3: no file is named 'lost.pdf'" in done.stderr


def test_an_export_needs_no_ocr_where_that_is_stored(library, tmp_path):
    library.run("export", "searchable", "--out", tmp_path / "out", env=only_languages(tmp_path / "none"))
    files = {file.name: file for file in (tmp_path / "out").rglob("*") if file.is_file()}
    assert files.keys() == {"SOL18860315.pdf", "typed.pdf"}
    assert words_by_page(files["SOL18860315.pdf"]) == [text.split() for text in BOOK]
    assert files["typed.pdf"].read_bytes() == (library.folder / "in/typed.pdf").read_bytes()


def test_an_export_reads_the_pages_that_have_no_stored_ocr(harvest, tmp_path):
    slip(BOOK[0]).save(tmp_path / "slip.png")
    harvest.crawl("files", "-s", "HARVESTER_OCR=never", path=tmp_path / "slip.png")
    done = harvest.run(
        "export", "searchable", "--out", tmp_path / "a", env={"HARVESTER_OCR": "never"}, status=3
    )
    assert "needed OCR and got none: 1" in done.stderr
    harvest.run("export", "searchable", "--out", tmp_path / "b")
    assert [words_by_page(file) for file in (tmp_path / "b").rglob("*.pdf")] == [[BOOK[0].split()]]


@pytest.mark.parametrize(("query", "left", "right"), [("breakwaters", 0.3, 0.6), ("vessel", 0.5, 0.7)])
def test_the_console_marks_a_hit_on_the_picture(library, query, left, right):
    with Archive(library.folder / "archive") as archive:
        (hit,) = archive.search(query)
    with visiting(library.folder / "archive") as visitor:
        visitor.go(f"/documents/{hit.id}?page={hit.page}&q={query}")
        (address,) = visitor.page.xpath("//a[img[@class='sheet']]/@href")
        picture = Image.open(io.BytesIO(visitor.client.get(address).data))
    red, _, blue = picture.split()
    mark = ImageChops.subtract(red, blue).point(lambda tint: 255 * (tint > 150)).getbbox()
    assert left < mark[0] / picture.width < mark[2] / picture.width < right


def test_an_exported_pdf_is_named_as_one(harvest, tmp_path):
    (tmp_path / "Reports.doc").mkdir()
    slip(BOOK[0]).save(tmp_path / "Reports.doc/1.png")
    harvest.crawl("files", "-s", "HARVESTER_OCR=never", path=tmp_path / "Reports.doc", folders_as_documents=1)
    harvest.run("export", "searchable", "--out", tmp_path / "out", env={"HARVESTER_OCR": "never"}, status=3)
    assert [file.name for file in (tmp_path / "out").rglob("*") if file.is_file()] == ["Reports.doc.pdf"]
