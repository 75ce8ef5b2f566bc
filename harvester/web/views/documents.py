"""A document: its pages, and where it came from."""

import re
from functools import partial

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from extractors.model import Page
from harvester.archive import publishing
from harvester.archive.records import browsing, changes, retrieval
from harvester.archive.removal.withdrawing import removal_of
from harvester.archive.results.marks import marks
from harvester.records import Record, top_level_id
from harvester.web.console import console, on_show, snapshot
from harvester.web.display import passages
from harvester.web.parameters import WHOLE_LIST, Batch, batch, number, this_page
from harvester.web.subject import Overview, subjects

blueprint = Blueprint("documents", __name__)

_MEMBERS = 25


@blueprint.get("/documents/<id:record_id>")
def read(record_id: str) -> ResponseReturnValue:
    record, typed = find(record_id), request.args.get("q", "")
    if wanted := request.args.get("go", "").strip():
        meant, unprinted = _page_meant(record, wanted)
        return redirect(
            url_for(".read", record_id=record.id, page=meant, q=typed or None, unprinted=unprinted)
        )
    if not record.page_count:
        overview = overview_of(record)
        return overview.render() if overview else provenance(record_id)
    page = retrieval.page(snapshot(), record.id, number("page", 1))
    if page is None:
        abort(404, f"This document has pages 1 to {record.page_count:,}.")
    if page.method == publishing.WITHHELD:
        return _in_place_of_withheld(record, page)
    at = number("at", 0) if "at" in request.args else None
    find_marks = partial(marks, snapshot(), typed) if typed else None
    passage = passages.passage_of(page.text, find_marks, number("part", 0), at)
    parts = (each.part_at(record.id, page.number, page.label) for each in subjects())
    return render_template(
        "read.html",
        record=record,
        page=page,
        passage=passage,
        blocks=passages.blocks_of(page, passage),
        members=_members(record) if page.number == 1 else None,
        named=next(filter(None, parts), None),
        parent=parent_of(record),
    )


@blueprint.get("/provenance/<id:record_id>")
def provenance(record_id: str) -> str:
    record = find(record_id)
    versions = versions_on_show(record)
    return render_template(
        "provenance.html",
        record=record,
        parent=parent_of(record),
        versions=versions,
        members=_members(record),
        gone_since=changes.gone_since(snapshot(), record.id),
    )


def find(record_id: str) -> Record:
    record, shown = retrieval.record(snapshot(), record_id), on_show().status
    if not shown and (record is None or record.status == "withdrawn") and removal_of(snapshot(), record_id):
        abort(redirect(url_for("removal.remove", record_id=top_level_id(record_id))))
    if record is None or (shown and record.status not in shown):
        abort(404, "The collection has no such document. Search for its title, or for words in it.")
    return record


def versions_on_show(record: Record) -> list[retrieval.Version]:
    shown = on_show().status
    return [each for each in retrieval.history(snapshot(), record.id) if not shown or each.status in shown]


@blueprint.app_template_global()
def offers_original(record_id: str) -> bool:
    """Not if the filters publish only some of its pages."""
    if not console().access.publication.narrows_pages:
        return True
    known = g.setdefault("offers_original", {})
    if record_id not in known:
        known[record_id] = publishing.is_whole(snapshot(), record_id)
    return bool(known[record_id])


@blueprint.app_template_global()
def overview_of(record: Record) -> Overview | None:
    return next(filter(None, (each.overview(record) for each in subjects())), None)


def parent_of(record: Record) -> Record | None:
    return retrieval.record(snapshot(), record.parent) if record.parent else None


def _in_place_of_withheld(record: Record, page: Page) -> ResponseReturnValue:
    first, following = (
        publishing.next_page_on_show(snapshot(), record.id, each) for each in (0, page.number)
    )
    if first and "page" not in request.args:
        return redirect(this_page(page=first))
    return render_template("withheld.html", record=record, page=page, following=following, first=first)


def _members(record: Record) -> Batch[browsing.Card]:
    return batch(
        lambda *part: browsing.members(snapshot(), record.id, on_show(), *part), _MEMBERS, WHOLE_LIST
    )


def _page_meant(record: Record, typed: str) -> tuple[int, str | None]:
    """People cite printed numbers, so those come first. With the page comes the number, if none bears it."""
    if labelled := browsing.page_with_label(snapshot(), record.id, typed):
        return labelled, None
    if not re.fullmatch(r"[0-9]{1,9}", typed):
        abort(404, f"No page of this document is numbered “{typed}”.")
    if inferred := browsing.page_between_labels(snapshot(), record.id, int(typed)):
        return inferred, None
    return max(min(int(typed), record.page_count), 1), typed
