"""The `citation_*` tags by which reference managers and scholarly search engines know what a page holds."""

from collections.abc import Iterator
from typing import Any

from flask import url_for
from jinja2 import pass_context
from jinja2.runtime import Context

from extractors.types import mimes
from extractors.usreports.model import Case
from harvester.records import Record
from harvester.sources.govinfo.papers import Paper
from harvester.web.wording import heading

# For each tag, the metadata that may give it.
_KEYS = {
    "author": ("authors", "author", "creator"),
    "publisher": ("publisher",),
    "doi": ("doi",),
    "isbn": ("isbn",),
    "issn": ("issn",),
    "language": ("language",),
    "keywords": ("subjects", "keywords"),
}
_Tags = Iterator[tuple[str, Any]]


@pass_context
def citation_tags(context: Context) -> list[tuple[str, str]]:
    """For any page whose template is given a `case`, a `paper` or a `record`."""
    case, paper, record = map(context.get, ("case", "paper", "record"))
    if isinstance(case, Case):
        tags = _of_case(case)
    elif isinstance(paper, Paper):
        tags = _of_paper(paper)
    elif isinstance(record, Record) and record.status == "stored":
        tags = _of_record(record)
    else:
        return []
    return [(f"citation_{name}", str(value)) for name, value in tags if value]


def _of_case(case: Case) -> _Tags:
    yield "title", case.title
    yield "author", "Supreme Court of the United States"
    yield "publication_date", _date(case.decided)
    if not case.is_slip:
        yield "journal_title", "United States Reports"
        yield "journal_abbrev", "U.S."
        yield from (("volume", case.volume), ("firstpage", case.first_page), ("lastpage", case.last_page))
    yield "public_url", url_for("cases.read", case_id=case.id, _external=True)


def _of_paper(paper: Paper) -> _Tags:
    yield "title", paper.title
    yield "author", paper.committee
    yield "publication_date", _date(paper.date)
    yield "technical_report_institution", "United States Congress"
    yield "technical_report_number", paper.number
    pdfs = [each.id for each in paper.files if each.mime == mimes.PDF]
    pdfs += [paper.record.id] if paper.record.mime == mimes.PDF else []
    yield from _addresses(paper.record, pdfs[0] if len(pdfs) == 1 else None)


def _of_record(record: Record) -> _Tags:
    yield "title", heading(record)
    yield "publication_date", _date(record.date)
    known = {key.lower(): value for key, value in record.metadata.items()}
    for name, keys in _KEYS.items():
        found: Any = next(filter(None, map(known.get, keys)), [])
        for value in found if isinstance(found, list) else str(found).split(";"):
            yield name, value.strip() if isinstance(value, str) else None
    yield from _addresses(record, record.id if record.mime == mimes.PDF else None)


def _addresses(record: Record, pdf_id: str | None) -> _Tags:
    yield "public_url", url_for("documents.read", record_id=record.id, _external=True)
    yield "pdf_url", pdf_id and url_for("files.original", record_id=pdf_id, _external=True)


def _date(iso: str | None) -> str:
    return (iso or "")[:10].replace("-", "/")
