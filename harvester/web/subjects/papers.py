"""A committee's paper: what it is, how to cite it, and who said what."""

from functools import partial

from flask import Blueprint, abort, render_template, request, url_for
from jinja2.runtime import Context

from extractors.types import mimes
from harvester.archive.db.catalog import Db
from harvester.archive.records import facets
from harvester.derived.speeches.store import turns
from harvester.records import Record
from harvester.sources.govinfo.papers import Paper, is_package, read_paper
from harvester.web.citing import address_tags, tag_date
from harvester.web.console import snapshot
from harvester.web.parameters import WHOLE_LIST, batch
from harvester.web.subject import Overview, SearchField, Subject, Tags
from harvester.web.views.documents import find, parent_of

blueprint = Blueprint("papers", __name__)

_TURNS = 500


@blueprint.get("/papers/<id:record_id>")
def read(record_id: str) -> str:
    record = find(record_id)
    if not _is_paper(record):
        abort(404, "This document is neither a committee's paper nor the transcript of a hearing.")
    return _render(record)


def _is_paper(record: Record) -> bool:
    """A package, or a transcript from any source."""
    return record.status == "stored" and (is_package(record) or turns.has_turns(snapshot(), record.id))


def _render(record: Record) -> str:
    speaker = request.args.get("speaker", "").strip()
    paper, speakers = read_paper(snapshot(), record), turns.speakers(snapshot(), record.id)
    return render_template(
        "paper.html",
        record=record,
        parent=parent_of(record),
        is_overview=True,
        paper=paper,
        speakers=speakers,
        witnesses=paper.witnesses or [each.name or each.label for each in speakers if each.role == "witness"],
        chosen=speaker,
        turns=batch(lambda *part: turns.of_paper(snapshot(), record.id, speaker, *part), _TURNS, WHOLE_LIST),
    )


def _tags(paper: Paper) -> Tags:
    yield "title", paper.title
    yield "author", paper.committee
    yield "publication_date", tag_date(paper.date)
    yield "technical_report_institution", "United States Congress"
    yield "technical_report_number", paper.number
    pdfs = [each.id for each in paper.files if each.mime == mimes.PDF]
    pdfs += [paper.record.id] if paper.record.mime == mimes.PDF else []
    yield from address_tags(paper.record, pdfs[0] if len(pdfs) == 1 else None)


def _committees(db: Db) -> list[str]:
    return sorted(facets.common_values(db, "committee"))


def _congresses(db: Db) -> list[str]:
    return sorted(
        facets.common_values(db, "congress"), key=lambda number: (len(number), number), reverse=True
    )


class Papers(Subject):
    name = "papers"
    blueprints = (blueprint,)
    search_fields = (
        SearchField("committee", "Committee", _committees, is_counted=True),
        SearchField("congress", "Congress", _congresses),
        SearchField("speaker", "Speaker"),
    )

    def overview(self, record: Record) -> Overview | None:
        if not _is_paper(record):
            return None
        label = "Transcript" if record.page_count else "Paper"
        return Overview(label, url_for("papers.read", record_id=record.id), partial(_render, record))

    def citation_tags(self, context: Context) -> Tags | None:
        paper = context.get("paper")
        return _tags(paper) if isinstance(paper, Paper) else None


SUBJECT = Papers()
