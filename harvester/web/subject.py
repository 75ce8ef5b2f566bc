"""The general views know a subject only through this."""

import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, ClassVar

from flask import Blueprint
from jinja2.runtime import Context

from harvester.archive.db.catalog import Db
from harvester.archive.decisions import Decision
from harvester.archive.records.filters import Filters
from harvester.records import Record

Tags = Iterable[tuple[str, Any]]


@dataclass(frozen=True, slots=True)
class Named:
    """A part of a document that has a page of its own."""

    title: str
    reference: str
    address: str


@dataclass(frozen=True, slots=True)
class Overview:
    """A further tab of a document. One without pages opens on it."""

    label: str
    address: str
    render: Callable[[], str]


@dataclass(frozen=True, slots=True)
class Queue:
    """A part of the review queue."""

    # As the derivation's `count_flags` has it.
    heading: str
    # Takes a limit and an offset.
    fetch: Callable[[int, int], Sequence[Any]]
    card: Callable[[Any], str]
    shows_when_empty: bool = True


@dataclass(frozen=True, slots=True)
class SearchField:
    """A filter of the search form, by a key of `--where`."""

    key: str
    label: str
    # Gives the values to choose from. Without it, people type one.
    choices: Callable[[Db], list[str]] | None = None
    # Whether the results are counted by its values.
    is_counted: bool = False


class Subject:
    """It overrides only what it needs. HTML is given as Markup."""

    name: str
    blueprints: tuple[Blueprint, ...] = ()
    # Those that a published console lacks, and by their names the tab that each is under.
    private_blueprints: tuple[Blueprint, ...] = ()
    tabs: ClassVar[Mapping[str, str]] = {}
    # If it has any, they show all the flags of the derivation of its name.
    queues: ClassVar[Mapping[str, Queue]] = {}
    # The fields that people type in, as its forms label them.
    field_names: ClassVar[Mapping[str, str]] = {}
    decision_kind: str | None = None
    search_fields: tuple[SearchField, ...] = ()
    # What else the search box takes, after "Words, a phrase".
    search_hint = ""

    def warm_up(self) -> None:
        """Load whatever would slow down its first view."""

    def front_section(self) -> str:
        return ""

    def best_matches(self, typed: str, filters: Filters) -> str:
        """A section above the pages that were found."""
        return ""

    def all_matches(self, typed: str, filters: Filters) -> str:
        """The whole result of a search with `only=NAME`."""
        return ""

    def why_nothing(self, typed: str, *, is_filtered: bool) -> str:
        return ""

    def part_named(self, name: str) -> Named | None:
        return None

    def part_at(self, record_id: str, page: int, label: str | None) -> Named | None:
        return None

    def overview(self, record: Record) -> Overview | None:
        return None

    def citation_tags(self, context: Context) -> Tags | None:
        """None unless the template is one of its own."""
        return None

    def count_addresses(self) -> int:
        return 0

    def addresses(self, limit: int, offset: int) -> list[str]:
        """For the sitemap."""
        return []

    def decision_name(self, decision: Decision) -> str:
        """This and the next are for a decision of its `decision_kind`."""
        raise NotImplementedError

    def decision_address(self, decision: Decision) -> str:
        raise NotImplementedError


@cache
def subjects() -> tuple[Subject, ...]:
    home = import_module("harvester.web.subjects")
    modules = pkgutil.iter_modules(home.__path__, f"{home.__name__}.")
    return tuple(import_module(name).SUBJECT for name in sorted(module.name for module in modules))


def subject_of(decision: Decision) -> Subject | None:
    return next((each for each in subjects() if each.decision_kind == decision.kind), None)
