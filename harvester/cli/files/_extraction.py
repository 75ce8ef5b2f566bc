"""The run of `harvester extract`. It stands apart so that `harvester --help` need not import it."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from extractors.ocr.languages import advice_on
from extractors.options import ReadOptions
from extractors.workers.pool import Pool
from harvester.cli.files._files import emit, progress, report
from harvester.errors import Exit
from harvester.exports.documents.jsonl import as_jsonl
from harvester.exports.documents.text import as_text
from harvester.local.files import extract_inputs
from harvester.local.inputs import Input, stamp_of
from harvester.records import Record

if TYPE_CHECKING:
    from harvester.exports.folders.pages import PageFolder


def extract(
    inputs: Sequence[Input],
    pool: Pool,
    options: ReadOptions,
    form: str | None,
    pages_dir: Path | None,
    tables_dir: Path | None,
    sheet_file: Path | None,
) -> Exit:
    sheet = None
    if sheet_file:
        from harvester.local.file_sheet import FileSheet

        sheet = FileSheet(sheet_file)
    tables = None
    if tables_dir:
        from harvester.exports.folders.tables import TableFolder

        tables = TableFolder(tables_dir)
    summary = _Summary(options)
    with ExitStack() as stack:
        pages = None
        if pages_dir:
            from harvester.exports.folders.pages import PageFolder

            pages = _Pages(stack.enter_context(PageFolder(pages_dir)), options)
        unfinished = [given for given in inputs if not (pages and pages.is_finished(given))]
        # The folder of pages cannot tell whether a file's tables were written.
        wanted = inputs if tables else unfinished
        advance = stack.enter_context(progress(len(wanted), prints_data=form is not None))
        for given, records in stack.enter_context(closing(extract_inputs(wanted, pool, options))):
            if sheet:
                sheet.describe(records[0], os.path.abspath(given.id))  # noqa: PTH100 - links are not resolved
            if form:
                emit(_render(records, form, options, headed=len(inputs) > 1))
            if pages:
                pages.write(given, records)
            for record in records:
                if tables and (stem := tables.write(record)):
                    report(f"The tables of {record.id} are named {stem}, as its own name was taken.")
            summary.add(records)
            advance()
    # A file that an earlier run finished has asked for no row.
    if sheet and len(wanted) == len(inputs):
        for warning in sheet.warnings():
            report(warning)
    report(summary.describe(finished_before=len(inputs) - len(wanted)))
    if tables:
        report(f"Tables: {tables.written:,}, in {tables_dir}")
    return summary.exit_status


def _render(records: Sequence[Record], form: str, options: ReadOptions, headed: bool) -> str:
    if form == "text":
        return as_text(records, headed=headed, metadata_only=options.metadata_only)
    if form == "json":
        return as_jsonl(records)
    if form == "markdown":
        from harvester.exports.documents.markdown import as_markdown

        return as_markdown(records, headed=headed, metadata_only=options.metadata_only, layout=options.layout)
    from harvester.exports.documents.xhtml import as_xhtml

    return as_xhtml(records)


class _Pages:
    """Tells the folder of pages which input is which, and when one is finished."""

    def __init__(self, folder: "PageFolder", options: ReadOptions) -> None:
        self._folder = folder
        self._options = options
        self._stamps: dict[Input, str] = {}

    def is_finished(self, given: Input) -> bool:
        if given.problem:
            return False
        # Taken before the file is read, so that a change in the meantime is seen next time.
        status, options = Path(given.path).stat(), self._options
        choices = (options.layout, options.tables, options.ocr, *options.ocr_languages)
        pictures = [stamp_of(Path(given.path, name) for name in given.pages)] if given.pages else []
        self._stamps[given] = " ".join(map(str, (status.st_size, status.st_mtime_ns, *choices, *pictures)))
        return self._folder.holds(os.path.realpath(given.path), self._stamps[given])

    def write(self, given: Input, records: Sequence[Record]) -> None:
        if given.problem:
            return
        failed = records[0].status != "stored" or any(record.status == "failed" for record in records)
        unread = any(page.method == "none" for record in records for page in record.pages)
        finished = not failed and not (unread and self._options.ocr != "never")
        self._folder.write(os.path.realpath(given.path), self._stamps[given] if finished else None, records)


class _Summary:
    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._files: Counter[str] = Counter()
        self._members: Counter[str] = Counter()
        self._methods: Counter[str] = Counter()

    @property
    def exit_status(self) -> Exit:
        return Exit.NEEDS_ATTENTION if self._files["failed"] or self._members["failed"] else Exit.OK

    def add(self, records: Sequence[Record]) -> None:
        for record in records:
            (self._members if record.parent else self._files)[record.status] += 1
            self._methods.update(page.method for page in record.pages)
            if record.reason:
                report(f"{record.status}: {record.id}: {record.reason}")
            for number, reason in record.metadata.get("page_errors", {}).items():
                report(f"page {number} of {record.id}: {reason}")
            for code in record.metadata.get("missing_ocr_languages", ()):
                report(f"{record.id}: {advice_on(code)}")

    def describe(self, finished_before: int) -> str:
        lines = [_count_statuses("Files", self._files, finished_before)]
        if self._members:
            lines.append(_count_statuses("Members", self._members))
        if self._methods:
            methods = ", ".join(f"{count:,} {method}" for method, count in self._methods.most_common())
            lines.append(f"Pages: {self._methods.total():,} (by method: {methods})")
        if unread := self._methods["none"]:
            off = self._options.ocr == "never"
            remedy = "Run again with --ocr auto." if off else "`harvester doctor` shows whether OCR works."
            lines.append(f"Pages that needed OCR and got none: {unread:,}. {remedy}")
        return "\n".join(lines)


def _count_statuses(title: str, counts: Counter[str], finished_before: int = 0) -> str:
    parts = [f"{counts['stored']:,} read", f"{counts['skipped']:,} skipped", f"{counts['failed']:,} failed"]
    if finished_before:
        parts.append(f"{finished_before:,} finished before")
    return f"{title}: {counts.total() + finished_before:,} ({', '.join(parts)})"
