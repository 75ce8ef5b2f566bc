"""The one set of filters that search, status, review, exports and `reprocess` share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from sqlalchemy import BigInteger, ColumnElement, and_, bindparam, func, literal, or_, select, true

from harvester import values
from harvester.archive.db.schema import documents, facets, pages, part_facets, parts
from harvester.archive.db.subjects import subject_help
from harvester.archive.records.facets import TAG, fold
from harvester.config import refuse_unknown
from harvester.errors import UsageError

STATUSES = ("pending", "stored", "quarantined", "failed", "skipped", "withdrawn")


@dataclass(frozen=True, slots=True)
class Filters:
    """A record must pass every filter that is set. Within one, any of the values will do."""

    source: tuple[str, ...] = ()
    tag: tuple[str, ...] = ()
    status: tuple[str, ...] = ()
    mime: tuple[str, ...] = ()
    language: tuple[str, ...] = ()
    since: str | None = None
    until: str | None = None
    added_since: str | None = None
    min_pages: int | None = None
    min_quality: float | None = None
    where: tuple[tuple[str, str], ...] = ()
    # Only the text that search reads: one rendition of each paper. Exports of text offer it.
    primary: bool = False
    # The only documents that may pass, if a search has chosen them.
    document_pks: tuple[int, ...] | None = None

    @classmethod
    def of(cls, **given: Any) -> Self:
        """From values as people type them. Empty ones are left out."""
        refuse_unknown("filter", given, PARSERS)
        parsed = {}
        for name, value in given.items():
            try:
                if value not in (None, "", (), [], {}):
                    parsed[name] = PARSERS[name](value)
            except ValueError as error:
                raise UsageError(f"The filter {name}={value!r} makes no sense: {error}.") from None
        return cls(**parsed)

    @property
    def concern_parts(self) -> bool:
        """Whether a part's own date or fields may decide."""
        return bool(self.since or self.until or self.where)

    def on_documents(self) -> ColumnElement[bool]:
        """A document passes by its own date and fields, or by those of one of its parts."""
        if not self.concern_parts:
            return self.on_records()
        its_parts = select(parts.c.pk).where(parts.c.document_pk == documents.c.pk, self.on_parts())
        return self.on_records() & (self.on_own_facts() | its_parts.correlate(documents).exists())

    def on_pages(self) -> ColumnElement[bool]:
        """For the pages of documents that pass. A page has the date and fields of its parts."""
        alone = and_(true(), *(~each for each in self.against_pages()))
        if not self.concern_parts:
            return alone
        covering = select(parts.c.pk).where(
            parts.c.document_pk == documents.c.pk,
            pages.c.number.between(parts.c.first_page, parts.c.last_page),
        )
        covering = covering.correlate(documents, pages)
        passing = covering.where(self.on_parts()).exists() | (self.on_own_facts() & ~covering.exists())
        holder = select(documents.c.pk).where(documents.c.pk == pages.c.document_pk, passing)
        return alone & holder.correlate(pages).exists()

    def on_records(self, *, in_bulk: bool = False) -> ColumnElement[bool]:
        """What a document must pass, whatever its parts are."""
        column = documents.c
        chosen = {column.source: self.source, column.status: self.status, column.language: self.language}
        clauses: list[ColumnElement[bool]] = [each.in_(wanted) for each, wanted in chosen.items() if wanted]
        if not self.status:
            clauses.append(column.status != "withdrawn")
        if self.mime:
            clauses.append(or_(*map(_has_mime, self.mime)))
        if self.added_since:
            clauses.append(column.added_at >= self.added_since)
        if self.min_pages:
            clauses.append(column.page_count >= literal(self.min_pages, BigInteger))
        if self.min_quality:
            clauses.append(or_(column.best_quality.is_(None), column.best_quality >= self.min_quality))
        if self.primary:
            clauses.append(_is_primary())
        if self.tag:
            clauses.append(_has_facet(TAG, [fold(tag) for tag in self.tag], in_bulk))
        if self.document_pks is not None:
            # Written out, as there may be more than a statement can have parameters.
            clauses.append(column.pk.in_(bindparam(None, list(self.document_pks), literal_execute=True)))
        return and_(true(), *clauses)

    def on_own_facts(self, *, in_bulk: bool = False) -> ColumnElement[bool]:
        """The filters of date and metadata, on a document. `in_bulk` suits one pass over all of them."""
        clauses = (_has_facet(*each, in_bulk) for each in self.wanted_facets().items())
        return and_(self._in_period(documents.c.date), *clauses)

    def on_parts(self, *, in_bulk: bool = False) -> ColumnElement[bool]:
        """The same, on `parts` and their `documents`. A part has its document's metadata besides its own."""
        wanted = self.wanted_facets().items()
        clauses = (_part_has_facet(*each, in_bulk) | _has_facet(*each, in_bulk) for each in wanted)
        return and_(self._in_period(func.coalesce(parts.c.date, documents.c.date)), *clauses)

    def against_pages(self) -> list[ColumnElement[bool]]:
        """Each rules a page out, whatever part it is in."""
        clauses: list[ColumnElement[bool]] = []
        if self.min_quality:
            clauses.append(pages.c.quality.is_not(None) & (pages.c.quality < self.min_quality))
        if self.primary:
            clauses.append(pages.c.search_extra.is_(None))
        return clauses

    def wanted_facets(self) -> dict[str, list[str]]:
        wanted: dict[str, list[str]] = {}
        for key, value in self.where:
            wanted.setdefault(fold(key), []).append(fold(value))
        return wanted

    def _in_period(self, date: ColumnElement[str]) -> ColumnElement[bool]:
        """A date that is only a year or a month passes if any day of it does."""
        clauses = [date + "-99" >= self.since] if self.since else []
        if self.until:
            clauses.append(date <= self.until + "-99")
        return and_(true(), *clauses)


def _is_primary() -> ColumnElement[bool]:
    own = pages.alias()
    return (
        select(own.c.pk).where(own.c.document_pk == documents.c.pk, own.c.search_extra.is_not(None)).exists()
    )


def _has_mime(mime: str) -> ColumnElement[bool]:
    if mime.endswith("/*"):
        return documents.c.mime.startswith(mime.removesuffix("*"), autoescape=True)
    return documents.c.mime == mime


def _has_facet(key: str, wanted: list[str], in_bulk: bool) -> ColumnElement[bool]:
    """A member has its own facets and those of its top-level document."""
    found = select(facets.c.document_pk).where(facets.c.key == key, facets.c.value.in_(wanted))
    if in_bulk:
        return documents.c.pk.in_(found) | documents.c.root_pk.is_not(None) & documents.c.root_pk.in_(found)
    holder = or_(facets.c.document_pk == documents.c.pk, facets.c.document_pk == documents.c.root_pk)
    return found.where(holder).correlate_except(facets).exists()


def _part_has_facet(key: str, wanted: list[str], in_bulk: bool) -> ColumnElement[bool]:
    found = select(part_facets.c.part_pk).where(part_facets.c.key == key, part_facets.c.value.in_(wanted))
    if in_bulk:
        return parts.c.pk.in_(found)
    return found.where(part_facets.c.part_pk == parts.c.pk).correlate_except(part_facets).exists()


def _each(parse: Callable[[str], str]) -> Callable[[Any], tuple[str, ...]]:
    def parse_list(value: Any) -> tuple[str, ...]:
        lists = value if isinstance(value, list | tuple) else [value]
        return tuple(parse(word) for words in lists for word in values.words(words))

    return parse_list


def _mime(word: str) -> str:
    from extractors.errors import InputError
    from extractors.types.claims import expected_type

    try:
        return word.lower() if "/" in word else expected_type(word)
    except InputError:
        raise ValueError("expected a type such as pdf, application/pdf or image/*") from None


def _pairs(value: Any) -> tuple[tuple[str, str], ...]:
    if isinstance(value, Mapping):
        return tuple((str(key), str(wanted)) for key, wanted in value.items())
    pairs = [str(pair).partition("=") for pair in (value if isinstance(value, list | tuple) else [value])]
    if not all(key.strip() and equals for key, equals, _ in pairs):
        raise ValueError("expected KEY=VALUE, such as author=Austen")
    return tuple((key, wanted) for key, _, wanted in pairs)


_OWN_HELP = {
    "source": "Only documents of these sources.",
    "tag": "Only documents with one of these tags.",
    "status": "Only records that are `pending`, `stored`, `quarantined`, `failed`, `skipped` or `withdrawn`.",
    "mime": "Only these types, such as `pdf`, `text/html` or `image/*`.",
    "language": "Only these languages, such as `en`.",
    "since": "Only what is dated in this year, month or day, or later.",
    "until": "Only what is dated in this year, month or day, or earlier.",
    "added_since": "Only what was added since this date or time, or in the last `7d`, say.",
    "min_pages": "Only documents with this many pages or more.",
    "min_quality": "Leave out pages that score less, and documents that have no others.",
    "where": "Only what has `KEY=VALUE` in its metadata.",
}
HELP = {name: " ".join([own, *subject_help(f"--{name}")]) for name, own in _OWN_HELP.items()}
PARSERS: dict[str, Callable[[Any], Any]] = {
    "source": _each(str.lower),
    "tag": _each(str),
    "status": _each(values.choice(*STATUSES)),
    "mime": _each(_mime),
    "language": _each(str.lower),
    "since": values.period,
    "until": values.period,
    "added_since": values.moment,
    "min_pages": values.count,
    "min_quality": values.fraction,
    "where": _pairs,
}
