"""Originals to download, and pictures of their pages."""

import re

from flask import Blueprint, Response, abort, request, send_file

from extractors.errors import ExtractionError
from extractors.formats import paged_types
from extractors.model import Hit
from extractors.types import mimes
from harvester.archive.publishing import WITHHELD
from harvester.archive.records import retrieval
from harvester.records import Record
from harvester.web.console import console, end_snapshot, snapshot
from harvester.web.parameters import number
from harvester.web.pictures import MOST_PHRASES, SIZES
from harvester.web.views.documents import find, offers_original, versions_on_show

blueprint = Blueprint("files", __name__)

_MISSING = (
    "The original is missing from the archive. Run `harvester audit`, and the next crawl fetches it again."
)


@blueprint.get("/originals/<id:record_id>")
def original(record_id: str) -> Response:
    kept = _capture(find(record_id))
    if not offers_original(record_id):
        abort(404, "Only a part of this document is published, so its file is not.")
    try:
        stream = console().archive.store.open(str(kept.sha256))
    except FileNotFoundError:
        abort(404, _MISSING)
    name = re.sub(r"[\x00-\x1f\x7f/\\]", "_", kept.name or "original")
    # Whatever it is, a browser must save it and not run it. Reference managers ask whether it is a PDF.
    is_pdf = isinstance(kept, Record) and kept.status == "stored" and kept.mime == mimes.PDF
    response = send_file(
        stream, mimes.PDF if is_pdf else mimes.UNKNOWN, as_attachment=True, download_name=name
    )
    response.content_length = kept.size or 0
    response.headers["Content-Security-Policy"] = "sandbox; default-src 'none'"
    return response


@blueprint.get("/pictures/<id:record_id>")
def picture(record_id: str) -> Response:
    record, page = find(record_id), number("page", 1)
    kept = _capture(record)
    mime = kept.type_claims["content"] if isinstance(kept, retrieval.Version) else kept.mime
    size = request.args.get("size", "whole")
    # Nobody has counted the pages of a file in quarantine.
    pages = record.page_count if kept is record and record.page_count else 1
    if mime not in paged_types() or size not in SIZES or not 1 <= page <= pages:
        abort(404, "There is no picture of such a page.")
    if _is_withheld(record, page) if kept is record else not offers_original(record.id):
        abort(404, "This page is not published.")
    hit = _hit(record, page) if kept is record else None
    end_snapshot()
    response = Response(_draw(str(kept.sha256), mime, page, size, hit), mimetype="image/png")
    # Marks move when a page is read again.
    if request.args.get("sha256") and not hit:
        response.headers["Cache-Control"] = "private, max-age=604800, immutable"
    return response


def _capture(record: Record) -> Record | retrieval.Version:
    """The record's own file, or another of its versions. No other file can be had by its hash."""
    wanted = request.args.get("sha256") or record.sha256
    if wanted and wanted == record.sha256:
        return record
    versions = [each for each in versions_on_show(record) if each.sha256 == wanted]
    if not versions:
        abort(404, "The archive holds no such file of this document.")
    return versions[-1]


def _is_withheld(record: Record, page: int) -> bool:
    stored = console().access.publication.narrows_pages and retrieval.page(snapshot(), record.id, page)
    return bool(stored and stored.method == WITHHELD)


def _hit(record: Record, page: int) -> Hit | None:
    phrases = frozenset(request.args.getlist("mark")[:MOST_PHRASES])
    stored = retrieval.page(snapshot(), record.id, page) if phrases else None
    return Hit(phrases, stored.boxes) if stored else None


def _draw(sha256: str, mime: str, page: int, size: str, hit: Hit | None) -> bytes:
    try:
        return console().painter.draw(sha256, mime, page, size, hit)
    except FileNotFoundError:
        abort(404, _MISSING)
    except (ExtractionError, OSError, RuntimeError, ValueError) as error:
        abort(422, f"The page could not be drawn. {error}")
