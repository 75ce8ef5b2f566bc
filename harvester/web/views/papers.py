"""A committee's paper: what it is, how to cite it, and who said what."""

from flask import render_template, request

from harvester.derived.speeches.store import turns
from harvester.records import Record
from harvester.sources.govinfo.papers import is_package, read_paper
from harvester.web.console import snapshot
from harvester.web.parameters import batch

_TURNS = 500


def is_paper(record: Record) -> bool:
    """A package, or a transcript from any source."""
    return record.status == "stored" and (is_package(record) or turns.has_turns(snapshot(), record.id))


def render_paper(record: Record, parent: Record | None) -> str:
    speaker = request.args.get("speaker", "").strip()
    paper, speakers = read_paper(snapshot(), record), turns.speakers(snapshot(), record.id)
    return render_template(
        "paper.html",
        record=record,
        parent=parent,
        paper=paper,
        speakers=speakers,
        witnesses=paper.witnesses or [each.name or each.label for each in speakers if each.role == "witness"],
        chosen=speaker,
        turns=batch(lambda *part: turns.of_paper(snapshot(), record.id, speaker, *part), _TURNS, 10**6),
    )
