"""Options of the commands that work on an archive."""

from dataclasses import replace
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from harvester.archive import Archive, derivations
from harvester.archive.db.catalog import Db
from harvester.archive.db.subjects import subject_help
from harvester.archive.records import retrieval
from harvester.archive.records.filters import HELP, PARSERS, Filters
from harvester.archive.records.misses import misses
from harvester.cli._options import Command
from harvester.config import load_config
from harvester.errors import UsageError
from harvester.records import Record

if TYPE_CHECKING:
    from harvester.archive.results.search import Search

# The filters that take one value, each with its name in the help.
_SINGLE = {"since": "DATE", "until": "DATE", "added_since": "WHEN", "min_pages": "N", "min_quality": "SCORE"}

archive_flag = click.option(
    "--archive", "folder", metavar="DIR", help="The archive's folder.  [default: ./archive]"
)


def subjects_on(command: str) -> str:
    """The end of a general command's help."""
    return "\n\n".join(subject_help(command))


def archive_option(command: Command) -> Command:
    """Adds --archive, and passes the command the open `archive`. It stands below any `filter_options`."""

    @archive_flag
    @wraps(command)
    def with_archive(folder: str | None, **others: Any) -> Any:
        with Archive(config=load_config(overrides={"HARVESTER_ARCHIVE": folder})) as archive:
            if "filters" in others:
                with archive.catalog.read() as db:
                    for miss in misses(db, others["filters"]):
                        click.echo(f"Warning: {miss}", err=True)
                    _tell_once(derivations.blind_spots(db, others["filters"]))
            return command(archive=archive, **others)

    return with_archive


def find_record(db: Db, record_id: str, *, with_pages: bool = False) -> Record:
    record = retrieval.record(db, record_id, with_pages=with_pages)
    if record is None:
        similar = retrieval.ids_containing(db, record_id)
        hint = (
            f"Did you mean {', '.join(similar)}?"
            if similar
            else "`harvester search` gives the ids of its hits."
        )
        raise UsageError(f"The archive has no record '{record_id}'. {hint}")
    return record


def search_option(command: Command) -> Command:
    """Adds --search, which narrows `filters`. It goes below `archive_option`."""

    @click.option("--search", metavar="QUERY", help="Only documents on a page of which this is found.")
    @wraps(command)
    def with_search(archive: Archive, filters: Filters, search: str | None, **others: Any) -> Any:
        if search is not None:
            with archive.catalog.read() as db:
                filters = search_in(db, search, filters).as_filters()
        return command(archive=archive, filters=filters, **others)

    return with_search


def search_in(db: Db, typed: str, filters: Filters) -> "Search":
    from harvester.archive.results.search import Search

    found = Search(db, typed, filters)
    for warning in found.query.warnings:
        click.echo(f"Warning: {warning}", err=True)
    return found


def warn_if_outdated(db: Db, filters: Filters | None = None, derivation: str | None = None) -> None:
    _tell_once(derivations.outdated_notices(db, filters, derivation))


def _tell_once(notices: list[str]) -> None:
    told = click.get_current_context().meta.setdefault("harvester.notices", set())
    for notice in notices:
        if notice not in told:
            told.add(notice)
            click.echo(notice, err=True)


def filter_options(command: Command) -> Command:
    """Adds the common filters, and passes the command `filters`."""

    @wraps(command)
    def with_filters(**given: Any) -> Any:
        filters = Filters.of(**{name: given.pop(name) for name in PARSERS})
        return command(filters=filters, **given)

    decorated: Command = with_filters
    for name in reversed(PARSERS):
        metavar = _SINGLE.get(name, "KEY=VALUE" if name == "where" else name.upper())
        flag, help = f"--{name.replace('_', '-')}", HELP[name].replace("`", "")
        decorated = click.option(flag, name, metavar=metavar, multiple=name not in _SINGLE, help=help)(
            decorated
        )
    return decorated


def primary_option(command: Command) -> Command:
    """Adds --primary to the `filters` of an export of text. It stands below `filter_options`."""

    @click.option("--primary", is_flag=True, help="One rendition of each paper, and no sidecar files.")
    @wraps(command)
    def with_primary(filters: Filters, primary: bool, **others: Any) -> Any:
        return command(filters=replace(filters, primary=primary), **others)

    return with_primary
