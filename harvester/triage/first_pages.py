"""Reads the first pages of a thesis, no further than it must, and remembers those of a PDF."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from extractors import tasks
from extractors.errors import ExtractionError, UnsupportedError
from extractors.model import Page
from extractors.options import ReadOptions
from extractors.text.charsets import decode
from extractors.text.cleaning import clean_text
from extractors.theses.departments import is_legible
from extractors.theses.front_matter import FrontPage
from extractors.theses.mentions import Boilerplate, Rank
from extractors.theses.pdf_pages import read_first_pages
from extractors.types.mimes import PDF
from extractors.workers.pool import Pool
from harvester.triage.theses import Findings

_TEXT_BYTES_A_PAGE = 4096
_FINGERPRINT_BYTES = 256 * 1024
_SHOWN_LETTERS = 1500


@dataclass(frozen=True, slots=True)
class FirstPages:
    pool: Pool
    options: ReadOptions
    boilerplate: Boilerplate
    count: int
    cache: Path

    def read(self, file: Path) -> Findings:
        """Blocks, and is thread-safe. A bad file is a finding, not an error."""
        findings = Findings()
        try:
            self._search(self._pages(file, findings), findings)
        except Exception as error:
            return Findings(
                problem=tasks.explain(error),
                is_readable=False,
                is_unsupported=isinstance(error, UnsupportedError),
            )
        return findings

    def _search(self, pages: Iterable[Page], findings: Findings) -> None:
        most_formal, last = 0, self.count
        for page in pages:
            front = FrontPage(page.number, page.text)
            findings.order_number = findings.order_number or front.order_number
            if front.formality > most_formal or not findings.title_text:
                most_formal = front.formality
                findings.title_page, findings.title_text = page.number, page.text.strip()[:_SHOWN_LETTERS]
            mentions = self.boilerplate.mentions(front)
            findings.mentions += mentions
            ranks = {
                each.rank for each in mentions if not each.tentative and is_legible(each.readings[0].words)
            }
            if Rank.FIELD in ranks:
                # The approval form that follows may still name the department.
                last = min(last, page.number + 1)
            if Rank.DEPARTMENT in ranks or page.number >= last or (front.starts_body and most_formal):
                return

    def _pages(self, file: Path, findings: Findings) -> Iterable[Page]:
        if not file.is_file():
            raise ExtractionError("It is not a regular file, or is a link to nothing.")
        with file.open("rb") as stream:
            head = stream.read(_TEXT_BYTES_A_PAGE * self.count)
        if not head:
            raise UnsupportedError("The file is empty.")
        if b"%PDF-" in head[:1024] or file.suffix.lower() == ".pdf":
            return self._pdf_pages(file, findings)
        if file.suffix.lower() != ".txt":
            raise UnsupportedError("Only PDF and .txt files are read. Convert it to one of these.")
        return [Page(number, clean_text(text)) for number, text in enumerate(decode(head).split("\f"), 1)]

    def _pdf_pages(self, file: Path, findings: Findings) -> Iterator[Page]:
        findings.fingerprint = _fingerprint(file)
        place = self.cache / f"{findings.fingerprint}-{self.count}"
        layers = _load(place)
        if not layers:
            layers = _save(place, self.pool.submit(read_first_pages, file, self.count, self.options).result())
        mode = self.options.ocr
        for page in layers:
            if mode == "always" or page.method == "none":
                page = self._recognise(file, page, findings)
            yield page

    def _recognise(self, file: Path, page: Page, findings: Findings) -> Page:
        languages = "+".join(self.options.ocr_languages).replace("/", "_")
        place = self.cache / f"{findings.fingerprint}-ocr{page.number}-{languages}"
        if known := _load(place):
            return known[0]
        advice = "Check `harvester doctor`, and --ocr."
        try:
            if self.options.ocr != "never":
                page = self.pool.submit(tasks.ocr_page, file, PDF, page, self.options).result()
        except Exception as error:
            advice = tasks.explain(error)
        if page.method == "none":
            findings.problem = findings.problem or f"Page {page.number} needs OCR, and got none. {advice}"
        else:
            _save(place, [page])
        return page


def _fingerprint(file: Path) -> str:
    """Of the size and both ends: it survives a move or a copy, and a rerun need not read whole scans."""
    size = file.stat().st_size
    with file.open("rb") as stream:
        head = stream.read(_FINGERPRINT_BYTES)
        stream.seek(max(size - _FINGERPRINT_BYTES, len(head)))
        return hashlib.sha256(b"%d %b%b" % (size, head, stream.read())).hexdigest()[:32]


def _load(place: Path) -> list[Page]:
    """An entry that a crash cut short is no valid JSON, and so is made again."""
    try:
        return [Page(**fields) for fields in json.loads(place.read_bytes())]
    except (FileNotFoundError, ValueError):
        return []


def _save(place: Path, pages: list[Page]) -> list[Page]:
    entries = [{"number": page.number, "text": page.text, "method": page.method} for page in pages]
    place.write_bytes(json.dumps(entries).encode())
    return pages
