"""The rows of `harvester extract` and `ocr`.

They need Debian's poppler-utils, antiword, tesseract-ocr and ghostscript.
"""

import json
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from shlex import quote

import pypdfium2

from benchmarks.speed.measuring import HARVESTER, PYTHON
from benchmarks.speed.peers import python_with
from benchmarks.speed.race import Agreement, Race, Row, same_words, words_of
from extractors.ocr.wordlists import word_list

_VOLUME = "scotus/volumes/502bv.pdf"
_SHORT_PDF = "extract/pdf/pypdf-pdflatex-4-pages.pdf"
# Of the real Word files, those that antiword can read and that hold at least a paragraph.
_WORD_FILES = (
    "flp-word-doc.doc",
    "opf-lorem-ipsum-pages-09-4.1-923.doc",
    "tika-testMSEquation-govdocs-863534.doc",
    "tika-testWORD.doc",
    "tika-testWORD_numbered_list.doc",
    "tika-testWORD_various.doc",
)
# Typescripts scanned at 300 dpi, and how many pages to take from each.
_SCANS = {"theses/pdf/etd-104.pdf": 20, "theses/pdf/etd-173.pdf": 20}
_PDFPLUMBER_LOOP = """
import sys, pdfplumber
with pdfplumber.open(sys.argv[1]) as pdf:
    for page in pdf.pages:
        print(page.extract_text(x_tolerance_ratio=0.15))
        page.close()
"""
_PYMUPDF_LOOP = """
import sys, pymupdf
with pymupdf.open(sys.argv[1]) as pdf:
    for page in pdf:
        print(page.get_text())
"""
_PDFPLUMBER_TABLES = """
import sys, pdfplumber
for file in sys.argv[1:]:
    with pdfplumber.open(file) as pdf:
        for page in pdf.pages:
            for table in page.extract_tables():
                print(*(cell for row in table for cell in row if cell))
            page.close()
"""


@contextmanager
def volume(data: Path, scratch: Path) -> Iterator[Race]:
    file = quote(str(data / _VOLUME))
    yield Race(
        work="`extract --format json`, a bound volume",
        ours=f"{HARVESTER} extract --format json {file}",
        peer_name="`pdftotext`",
        peer=f"pdftotext {file} -",
        target=1.7,
        compare=lambda ours, peer: same_words(_text_of_records(ours), _printed(peer), 0.96),
    )


@contextmanager
def volume_pdfplumber(data: Path, scratch: Path) -> Iterator[Race]:
    file = quote(str(data / _VOLUME))
    yield Race(
        work="`extract`, a bound volume",
        ours=f"{HARVESTER} extract {file}",
        peer_name="a pdfplumber loop",
        peer=f"{PYTHON} -c {quote(_PDFPLUMBER_LOOP)} {file}",
        target=50,
        compare=_same_print(0.96),
    )


@contextmanager
def volume_pymupdf(data: Path, scratch: Path) -> Iterator[Race]:
    file = quote(str(data / _VOLUME))
    yield Race(
        work="`extract`, a bound volume",
        ours=f"{HARVESTER} extract {file}",
        peer_name="a PyMuPDF loop",
        peer=f"{python_with('pymupdf==2.2')} -c {quote(_PYMUPDF_LOOP)} {file}",
        target=2,
        compare=_same_print(0.96),
    )


@contextmanager
def tables(data: Path, scratch: Path) -> Iterator[Race]:
    files = f"{quote(str(data / 'structure/tables'))}/*.pdf"
    yield Race(
        work="`extract --tables`, 34 reports",
        ours=f"{HARVESTER} extract --tables --ocr never {files}",
        peer_name="pdfplumber's `extract_tables`",
        peer=f"{PYTHON} -c {quote(_PDFPLUMBER_TABLES)} {files}",
        target=5,
        compare=_same_print(0.95),
    )


@contextmanager
def word_files(data: Path, scratch: Path) -> Iterator[Race]:
    for number, name in enumerate(islice(cycle(_WORD_FILES), 2000)):
        shutil.copyfile(data / "extract/doc" / name, scratch / f"{number:04}")
    folder = quote(str(scratch))
    yield Race(
        work="`extract`, 2,000 Word files without extensions",
        ours=f"{HARVESTER} extract {folder}",
        peer_name="`antiword` for each file",
        peer=f'for file in {folder}/*; do antiword -m UTF-8.txt -w 0 "$file"; done',
        target=2,
        compare=_same_print(0.96),
    )


@contextmanager
def ocr(data: Path, scratch: Path) -> Iterator[Race]:
    _copy_scans(data, scratch / "scans.pdf")
    file, cores = quote(str(scratch / "scans.pdf")), len(os.sched_getaffinity(0))
    script = (
        'pdftoppm -r 300 -gray -f "$1" -l "$1" -singlefile "$0" "$1" && tesseract "$1.pgm" "$1" --dpi 300'
    )
    one_page = f"sh -c {quote(script)} {file}"
    yield Race(
        work="OCR of 40 scanned pages",
        ours=f"{HARVESTER} extract {file}",
        peer_name="`pdftoppm`, then `tesseract`, on all cores",
        peer=f"seq -w 40 | OMP_THREAD_LIMIT=1 xargs -n 1 -P {cores} {one_page}; cat *.txt",
        target=1.3,
        compare=lambda ours, peer: _as_accurate(_printed(ours), _printed(peer)),
    )


@contextmanager
def searchable(data: Path, scratch: Path) -> Iterator[Race]:
    _copy_scans(data, scratch / "scans.pdf")
    file, cores = quote(str(scratch / "scans.pdf")), len(os.sched_getaffinity(0))
    # It is spared PDF/A and the optimising of pictures, which Harvester does not do either.
    flags = f"--jobs {cores} --output-type pdf --optimize 0"
    yield Race(
        work="`ocr`, 40 scanned pages",
        ours=f"{HARVESTER} ocr {file} --out out.pdf",
        peer_name="OCRmyPDF, on all cores",
        peer=f"{python_with('ocrmypdf==17.13.0')} -m ocrmypdf {flags} {file} out.pdf",
        target=2,
        compare=lambda ours, peer: _as_accurate(_text_layer(ours), _text_layer(peer)),
    )


@contextmanager
def short_pdf(data: Path, scratch: Path) -> Iterator[Race]:
    file = data / _SHORT_PDF
    with pypdfium2.PdfDocument(file) as pdf:
        text = "\n".join(page.get_textpage().get_text_range().replace("\ufffe", "") for page in pdf)
    yield Race(
        work="`extract`, one short PDF",
        ours=f"{HARVESTER} extract {quote(str(file))}",
        peer_name='`python -c "import pdfplumber"`',
        peer=f"{PYTHON} -c 'import pdfplumber'",
        target=1 / 1.5,
        # The peer prints nothing, so PDFium's own text stands in.
        compare=lambda ours, peer: same_words(_printed(ours), text, 0.99),
    )


ROWS: dict[str, Row] = {
    "volume": volume,
    "volume-pdfplumber": volume_pdfplumber,
    "volume-pymupdf": volume_pymupdf,
    "tables": tables,
    "word": word_files,
    "ocr": ocr,
    "searchable": searchable,
    "short-pdf": short_pdf,
}


def _copy_scans(data: Path, target: Path) -> None:
    """Only the pictures are kept, so that no page has a text layer that would spare it OCR."""
    with pypdfium2.PdfDocument.new() as scans:
        for name, count in _SCANS.items():
            with pypdfium2.PdfDocument(data / name) as source:
                scans.import_pages(source, range(count))
        for page in scans:
            for text in list(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_TEXT], max_depth=1)):
                page.remove_obj(text)
                text.close()
            page.gen_content()
        scans.save(target)


def _as_accurate(ours: str, peer: str) -> Agreement:
    """The scans have no true text, so count the English words that each side found."""
    frequency = word_list("en").frequency
    found, theirs = (
        sum(count for word, count in words_of(side).items() if len(word) > 3 and frequency(word) >= 2)
        for side in (ours, peer)
    )
    shared = same_words(ours, peer, 0.9)
    basis = f"{shared.basis}; {found:,} English words to its {theirs:,}"
    return Agreement(shared.holds and found >= 0.995 * theirs, basis)


def _same_print(least: float) -> Callable[[Path, Path], Agreement]:
    return lambda ours, peer: same_words(_printed(ours), _printed(peer), least)


def _printed(folder: Path) -> str:
    return (folder / "stdout").read_text("utf-8", "replace")


def _text_layer(folder: Path) -> str:
    return subprocess.check_output(["pdftotext", folder / "out.pdf", "-"], encoding="utf-8")


def _text_of_records(folder: Path) -> str:
    records = map(json.loads, (folder / "stdout").read_bytes().splitlines())
    return "\n".join(page["text"] for record in records for page in record["pages"])
