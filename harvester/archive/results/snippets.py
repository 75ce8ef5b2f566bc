"""The place on a page that best shows why it was found."""

import re
from bisect import bisect_left

from sqlalchemy import bindparam, func, select

from harvester.archive.db.catalog import Db
from harvester.archive.db.schema import documents, pages, parts
from harvester.archive.records.filters import Filters
from harvester.archive.results.hit import Hit
from harvester.archive.search.cells import lines_of
from harvester.archive.search.passages import passage_span
from harvester.archive.search.scanning import Scan, Span
from harvester.archive.search.scoring import Scorer
from harvester.archive.search.words import unbroken

_LENGTH, _LEAD = 210, 70
_MARKS_TRIED = 60
_PAGE = (
    select(*pages.c["document_pk", "number", "label", "search_extra"])
    .add_columns(*documents.c["id", "source", "title", "date", "name"])
    .add_columns(func.substr(pages.c.text, bindparam("start"), bindparam("length")).label("text"))
    .join(documents)
    .where(pages.c.pk == bindparam("pk"))
)
_PART = (
    select(*parts.c["title", "date", "start"])
    .join(documents)
    .where(parts.c.document_pk == bindparam("document"))
    .where(parts.c.first_page <= bindparam("page"), parts.c.last_page >= bindparam("page"))
    .where(parts.c.start.is_(None) | (parts.c.start <= bindparam("at")) & (parts.c.stop > bindparam("at")))
    .order_by(parts.c.pk.desc())
    .limit(1)
)


class Snippets:
    def __init__(self, db: Db, scorer: Scorer, filters: Filters) -> None:
        self._db = db
        self._scorer = scorer
        self._part = _PART.where(filters.on_parts())

    def hit(self, page_pk: int, passage: int, stretches: list[Span] | None) -> Hit | None:
        """The match is looked for in the page's `stretches` if there are any, and else in that passage."""
        # A passage is also indexed with the words that follow it, which may be long ones.
        spans = stretches or [passage_span(passage + step) for step in range(3)]
        first, last = spans[0][0], max(stop for _, stop in spans)
        row = self._db.execute(_PAGE, {"pk": page_pk, "start": first + 1, "length": last - first}).first()
        if row is None:
            return None
        offset = None
        for start, stop in spans:
            text = row.text[start - first : stop - first]
            if marks := self._marks(text):
                offset = start + marks[0][0]
                break
        else:
            lines = lines_of(row.search_extra or "")
            text = " · ".join(line for number, line in lines if number not in self._scorer.hidden)
            marks = self._marks(text)
        snippet, highlights = _excerpt(text if marks else row.text, marks)
        place = {"document": row.document_pk, "page": row.number, "at": -1 if offset is None else offset}
        part = self._db.execute(self._part, place).first()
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
            part_has_pages=part is not None and part.start is None,
        )

    def _marks(self, text: str) -> list[Span]:
        return _densest(text, Scan(text, self._scorer.meanings).marks(self._scorer.root))


def _densest(text: str, marks: list[Span]) -> list[Span]:
    """The marks, close enough for one snippet, that have the most different words."""
    tried = marks[:_MARKS_TRIED]
    words = [text[start:stop].lower() for start, stop in tried]
    runs = (
        slice(place, bisect_left(tried, (start + _LENGTH - _LEAD,))) for place, (start, _) in enumerate(tried)
    )
    return tried[max(runs, key=lambda run: len(set(words[run])), default=slice(0))]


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
