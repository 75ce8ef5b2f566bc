"""Spreads the pages of one file over the workers: text by runs of pages, and OCR page by page."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace

from extractors import tasks
from extractors.errors import ExtractionError, WorkerError
from extractors.model import Document, Page, PagePlan
from extractors.ocr.boxes import unpack_boxes
from extractors.ocr.languages import package_of
from extractors.ocr.quality import detect_language
from extractors.options import ReadOptions
from extractors.text.page_numbers import read_folios, states_numbers
from extractors.workers.pool import Pool

# Each run opens the file and loads its fonts anew, which costs as much as some ten pages do.
_LONGEST_RUN = 300
_LAST_RUN = 64
_SHARE_OF_A_ROUND = 0.7
# Each such page may have taken the whole time limit, so a file is not allowed many.
_MOST_WORKERS_LOST = 3


class PageReader:
    """Completes the pages of a document whose outline has been read."""

    def __init__(self, document: Document, pool: Pool, options: ReadOptions) -> None:
        self._content = document.content
        self._source = (document.file, document.claims.content)
        self._pool = pool
        self._options = options
        self._errors: dict[int, str] = {}
        self._workers_lost = 0

    def complete(self, plan: PagePlan) -> None:
        content = self._content
        first_reading = list(content.pages)
        if not content.pages:
            self._read_text()
        numbered = states_numbers(content.pages)
        content.pages = [plan.keep.get(page.number, page) for page in content.pages]
        self._read_images(plan)
        self._report_errors(plan)
        self._report_missing_languages()
        needs_language = not self._options.text_only and content.pages != first_reading
        if needs_language and (sample := tasks.sample_of(content.pages)):
            language = self._pool.submit(detect_language, sample).result()
            content.metadata |= {"language": language} if language else {}
        if not numbered and not self._options.text_only:
            read_folios(content.pages)

    def _read_text(self) -> None:
        self._read_runs(list(_runs(self._content.page_count, self._pool.workers)))
        self._content.links = list(dict.fromkeys(self._content.links))

    def _read_runs(self, runs: Sequence[range]) -> None:
        """They are started in the order given, and collected in that of their pages."""
        futures = {
            run: self._pool.submit(tasks.read_pages, *self._source, run, self._options) for run in runs
        }
        try:
            for run in sorted(runs, key=lambda run: run.start):
                self._collect(run, futures[run])
        finally:
            for future in futures.values():
                future.cancel()

    def _collect(self, run: range, future: Future[tuple[list[Page], list[str]]]) -> None:
        try:
            pages, links = future.result()
        except Exception as error:
            reason = tasks.explain(error)
            if len(run) > 1:
                self._read_runs([range(number, number + 1) for number in run])
                return
            self._errors[run[0]] = reason
            if isinstance(error, WorkerError):
                self._workers_lost += 1
            if self._workers_lost > _MOST_WORKERS_LOST:
                raise
            pages, links = [Page(run[0], "", method="none")], []
        self._content.pages += pages
        self._content.links += links

    def _read_images(self, plan: PagePlan) -> None:
        forced = replace(self._options, ocr="always")
        running: deque[tuple[Page, Future[Page]]] = deque()
        for page in list(self._content.pages):
            if self._wants_ocr(page, plan) and self._workers_lost <= _MOST_WORKERS_LOST:
                options = forced if page.number in plan.ocr else self._options
                running.append((page, self._pool.submit(tasks.ocr_page, *self._source, page, options)))
            # Only a few wait at a time, so that a long scan does not hold up every other document.
            if len(running) > 2 * self._pool.workers:
                self._collect_image(*running.popleft())
        while running:
            self._collect_image(*running.popleft())

    def _wants_ocr(self, page: Page, plan: PagePlan) -> bool:
        if page.number in plan.ocr:
            return True
        if page.number in plan.keep or page.number in self._errors:
            return False
        return self._options.ocr == "always" or (self._options.ocr == "auto" and page.method == "none")

    def _collect_image(self, page: Page, future: Future[Page]) -> None:
        try:
            self._content.pages[page.number - 1] = future.result()
        except Exception as error:
            self._errors[page.number] = f"OCR failed. {tasks.explain(error)}"
            if isinstance(error, WorkerError):
                self._workers_lost += 1
        else:
            self._workers_lost = 0

    def _report_missing_languages(self) -> None:
        codes = (unpack_boxes(page.boxes).missing_language for page in self._content.pages if page.boxes)
        if missing := {code: package_of(code) for code in codes if code}:
            self._content.metadata["missing_ocr_languages"] = missing

    def _report_errors(self, plan: PagePlan) -> None:
        errors = {number: reason for number, reason in self._errors.items() if number not in plan.keep}
        if errors:
            self._content.metadata["page_errors"] = {str(number): errors[number] for number in sorted(errors)}
        if len(errors) == len(self._content.pages) and not any(page.text for page in self._content.pages):
            raise ExtractionError(f"No page could be read. {errors[1]}")


def _runs(page_count: int, workers: int) -> Iterator[range]:
    """Long runs first and short ones last, so that the workers end together, whichever started late.

    They go from the back of the file, as a run costs the more to start the further in it lies.
    """
    left = page_count
    while left:
        share = 1 if left <= workers * _LAST_RUN else _SHARE_OF_A_ROUND
        length = min(math.ceil(share * left / workers), _LONGEST_RUN)
        for _ in range(workers):
            if run := range(max(left - length, 0) + 1, left + 1):
                yield run
            left -= len(run)
