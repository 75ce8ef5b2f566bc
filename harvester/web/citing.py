"""The `citation_*` tags by which reference managers and scholarly search engines know what a page holds."""

from typing import Any

from flask import url_for
from jinja2 import pass_context
from jinja2.runtime import Context

from extractors.types import mimes
from harvester.records import Record
from harvester.web.subject import Tags, subjects
from harvester.web.views.documents import offers_original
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


@pass_context
def citation_tags(context: Context) -> list[tuple[str, str]]:
    """For a subject's own pages, and any other whose template is given a `record`."""
    tags = next(filter(None, (each.citation_tags(context) for each in subjects())), None)
    record = context.get("record")
    if tags is None and isinstance(record, Record) and record.status == "stored":
        tags = _of_record(record)
    return [(f"citation_{name}", str(value)) for name, value in tags or () if value]


def _of_record(record: Record) -> Tags:
    yield "title", heading(record)
    yield "publication_date", tag_date(record.date)
    known = {key.lower(): value for key, value in record.metadata.items()}
    for name, keys in _KEYS.items():
        found: Any = next(filter(None, map(known.get, keys)), [])
        for value in found if isinstance(found, list) else str(found).split(";"):
            yield name, value.strip() if isinstance(value, str) else None
    yield from address_tags(record, record.id if record.mime == mimes.PDF else None)


def address_tags(record: Record, pdf_id: str | None) -> Tags:
    yield "public_url", url_for("documents.read", record_id=record.id, _external=True)
    if pdf_id and offers_original(pdf_id):
        yield "pdf_url", url_for("files.original", record_id=pdf_id, _external=True)


def tag_date(iso: str | None) -> str:
    return (iso or "")[:10].replace("-", "/")
