"""The one set of filters that search, status, review, exports and `reprocess` share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from sqlalchemy import BigInteger, ColumnElement, and_, literal, or_, select, true

from harvester import values
from harvester.archive.db.schema import documents, facets, pages
from harvester.archive.db.subjects import subject_modules
from harvester.archive.records.facets import TAG, fold
from harvester.config import refuse_unknown
from harvester.errors import UsageError

SUBJECT_FILTERS = {each.name: each for module in subject_modules("store.filters") for each in module.FILTERS}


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
    # The name and value of each filter that a subject adds.
    of_subjects: tuple[tuple[str, str], ...] = ()
    # Only the text that search reads: one rendition of each paper. Exports of text offer it.
    primary: bool = False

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
        return cls.from_parsed(parsed)

    @classmethod
    def from_parsed(cls, parsed: Mapping[str, Any]) -> Self:
        own = {name: value for name, value in parsed.items() if name not in SUBJECT_FILTERS}
        added = tuple((name, value) for name, value in parsed.items() if name in SUBJECT_FILTERS)
        return cls(**own, of_subjects=added)

    def on_documents(self) -> ColumnElement[bool]:
        column = documents.c
        chosen = {column.source: self.source, column.status: self.status, column.language: self.language}
        clauses: list[ColumnElement[bool]] = [each.in_(wanted) for each, wanted in chosen.items() if wanted]
        if self.mime:
            clauses.append(or_(*map(_has_mime, self.mime)))
        # A date that is only a year or a month passes if any day of it does.
        if self.since:
            clauses.append(column.date + "-99" >= self.since)
        if self.until:
            clauses.append(column.date <= self.until + "-99")
        if self.added_since:
            clauses.append(column.added_at >= self.added_since)
        if self.min_pages:
            clauses.append(column.page_count >= literal(self.min_pages, BigInteger))
        if self.min_quality:
            clauses.append(or_(column.best_quality.is_(None), column.best_quality >= self.min_quality))
        if self.primary:
            clauses.append(_is_primary())
        clauses += [SUBJECT_FILTERS[name].on_documents(value) for name, value in self.of_subjects]
        wanted_facets: dict[str, list[str]] = {}
        for key, value in [*self.where, *((TAG, tag) for tag in self.tag)]:
            wanted_facets.setdefault(fold(key), []).append(fold(value))
        return and_(true(), *clauses, *(_has_facet(key, wanted) for key, wanted in wanted_facets.items()))

    def on_pages(self) -> ColumnElement[bool]:
        clauses = [SUBJECT_FILTERS[name].on_pages(value) for name, value in self.of_subjects]
        if self.min_quality:
            clauses.append(or_(pages.c.quality.is_(None), pages.c.quality >= self.min_quality))
        if self.primary:
            clauses.append(pages.c.search_extra.is_not(None))
        return and_(*clauses) if clauses else true()


def _is_primary() -> ColumnElement[bool]:
    own = pages.alias()
    return (
        select(own.c.pk).where(own.c.document_pk == documents.c.pk, own.c.search_extra.is_not(None)).exists()
    )


def _has_mime(mime: str) -> ColumnElement[bool]:
    if mime.endswith("/*"):
        return documents.c.mime.startswith(mime.removesuffix("*"), autoescape=True)
    return documents.c.mime == mime


def _has_facet(key: str, wanted: list[str]) -> ColumnElement[bool]:
    """A member has its own facets and those of its top-level document."""
    holder = or_(facets.c.document_pk == documents.c.pk, facets.c.document_pk == documents.c.root_pk)
    return select(facets).where(facets.c.key == key, facets.c.value.in_(wanted), holder).exists()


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
        raise ValueError("expected KEY=VALUE, such as congress=118")
    return tuple((key, wanted) for key, _, wanted in pairs)


HELP = {
    "source": "Only documents of these sources.",
    "tag": "Only documents with one of these tags.",
    "status": "Only records that are `pending`, `stored`, `quarantined`, `failed` or `skipped`.",
    "mime": "Only these types, such as `pdf`, `text/html` or `image/*`.",
    "language": "Only these languages, such as `en`.",
    "since": "Only documents dated in this year, month or day, or later.",
    "until": "Only documents dated in this year, month or day, or earlier.",
    "added_since": "Only what was added since this date or time, or in the last `7d`, say.",
    "min_pages": "Only documents with this many pages or more.",
    "min_quality": "Leave out pages that score less, and documents that have no others.",
    "where": "Only documents whose metadata has `KEY=VALUE`.",
    **{name: each.help for name, each in SUBJECT_FILTERS.items()},
}
PARSERS: dict[str, Callable[[Any], Any]] = {
    "source": _each(str.lower),
    "tag": _each(str),
    "status": _each(values.choice("pending", "stored", "quarantined", "failed", "skipped")),
    "mime": _each(_mime),
    "language": _each(str.lower),
    "since": values.period,
    "until": values.period,
    "added_since": values.moment,
    "min_pages": values.count,
    "min_quality": values.fraction,
    "where": _pairs,
    **dict.fromkeys(SUBJECT_FILTERS, str),
}
