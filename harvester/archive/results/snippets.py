"""The place on a page that best shows why it was found, and the marks in any text."""

import re

from sqlalchemy import ColumnElement, select

from harvester.archive.db.catalog import AnyRow, Db
from harvester.archive.db.schema import documents, pages, parts
from harvester.archive.records.filters import Filters
from harvester.archive.results.hit import Hit
from harvester.archive.search.passages import CHARACTERS
from harvester.archive.search.scanning import Scan, Span
from harvester.archive.search.scoring import Scorer, passage_text
from harvester.archive.search.words import unbroken

_LENGTH, _LEAD = 210, 70
_MARKS_TRIED = 100
_PAGE = select(
    *pages.c["document_pk", "number", "label", "search_extra"],
    *documents.c["id", "source", "title", "date", "name"],
).join(documents)


def hit_at(
    db: Db, scorer: Scorer, filters: Filters, page_pk: int, passage: int, stretches: list[Span] | None
) -> Hit | None:
    """The match is looked for in the `stretches` of the page if there are any, and else in that passage."""
    row = db.execute(_PAGE.where(pages.c.pk == page_pk)).first()
    if row is None:
        return None
    if stretches:
        whole = db.execute(select(pages.c.text).where(pages.c.pk == page_pk)).scalar_one()
        texts = [(start, whole[start:stop]) for start, stop in stretches]
    else:
        texts = [(passage * CHARACTERS, passage_text(db, page_pk, passage))]
    offset = None
    for start, text in texts:
        if marks := _densest(text, Scan(text, scorer.meanings).marks(scorer.root)):
            offset = start + marks[0][0]
            break
    else:
        text = (row.search_extra or "").replace("\n", " · ")
        marks = _densest(text, Scan(text, scorer.meanings).marks(scorer.root))
    snippet, highlights = _excerpt(text if marks else texts[0][1], marks)
    part = _part_at(db, row, offset, filters)
    return Hit(
        id=row.id,
        source=row.source,
        title=row.title or row.name,
        date=(part and part.date) or row.date,
        page=row.number,
        label=row.label,
        snippet=snippet,
        highlights=highlights,
        offset=offset,
        part=part.title if part else None,
    )


def _part_at(db: Db, page: AnyRow, offset: int | None, filters: Filters) -> AnyRow | None:
    is_around: ColumnElement[bool] = parts.c.start.is_(None)
    if offset is not None:
        is_around |= (parts.c.start <= offset) & (parts.c.stop > offset)
    found = select(parts.c.title, parts.c.date).join(documents).where(is_around, filters.on_parts())
    found = found.where(parts.c.document_pk == page.document_pk)
    found = found.where(parts.c.first_page <= page.number, parts.c.last_page >= page.number)
    return db.execute(found.order_by(parts.c.pk.desc()).limit(1)).first()


def _densest(text: str, marks: list[Span]) -> list[Span]:
    """The marks, close enough for one snippet, that have the most different words."""
    tried = marks[:_MARKS_TRIED]
    runs = (
        [mark for mark in tried[place:] if mark[0] - start < _LENGTH - _LEAD]
        for place, (start, _) in enumerate(tried)
    )
    return max(runs, key=lambda run: len({text[start:stop].lower() for start, stop in run}), default=[])


def _excerpt(text: str, marks: list[Span]) -> tuple[str, list[Span]]:
    first, last = (marks[0][0], marks[-1][1]) if marks else (0, 0)
    start = max(first - _LEAD, 0)
    stop = max(start + _LENGTH, last)
    before, after = unbroken(text[start:first]), unbroken(text[last:stop])
    snippet, highlights, done = "…" + re.sub(r"^\S* ", "", before) if start else before.lstrip(), [], first
    for mark_start, mark_stop in marks:
        snippet += unbroken(text[done:mark_start])
        marked, done = unbroken(text[mark_start:mark_stop]), mark_stop
        highlights.append((len(snippet), len(snippet) + len(marked)))
        snippet += marked
    ending = re.sub(r" \S*$", "", after) + "…" if text[stop:].strip() else after.rstrip()
    return snippet + (ending if marks else ending.lstrip()), highlights
