"""Puts the console together."""

import secrets
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext

from flask import Flask, abort, current_app, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from extractors.errors import InputError
from extractors.formats import paged_types
from harvester import values
from harvester.archive import Archive, derivations
from harvester.archive.publishing import id_on_show, publishing
from harvester.errors import HarvesterError, UsageError
from harvester.web import guards, notices, parameters, wording
from harvester.web.access import Access
from harvester.web.citing import citation_tags
from harvester.web.console import Console, console, end_snapshot, snapshot
from harvester.web.display import marking, typesetting
from harvester.web.pictures import Painter, phrases_to_mark
from harvester.web.subject import subjects
from harvester.web.tallies import Tallies
from harvester.web.views import changes, documents, files, removal, review, search, sitemap, watch

# With room for the largest file that a form takes.
LARGEST_REQUEST = 21_000_000
# In place of the framework's own words.
_MESSAGES = {
    400: "The form lacks a field. Go back, reload the page and try again.",
    404: "The console has no page at this address.",
    405: "This address belongs to a button, and is no page of its own.",
    413: "The file is too large. Choose one of up to 20 MB.",
    500: "The console met a fault. The terminal in which `harvester serve` runs has the details.",
}


@contextmanager
def open_console(archive: Archive, access: Access) -> Iterator[Flask]:
    with (
        publishing(archive.catalog, access.publication) if access.read_only else nullcontext(),
        closing(Painter(archive)) as painter,
        closing(Tallies(archive.catalog)) as tallies,
    ):
        yield _build(Console(archive, painter, access, tallies))


def _build(console: Console) -> Flask:
    app = Flask(__name__)
    app.extensions["console"] = console
    app.config.update(
        SECRET_KEY=secrets.token_bytes(),
        # Browsers share cookies between ports, and each archive may have a console open.
        SESSION_COOKIE_NAME=f"harvester-{zlib.crc32(bytes(console.archive.folder)):x}",
        SESSION_COOKIE_SAMESITE="Lax",
        MAX_CONTENT_LENGTH=LARGEST_REQUEST,
        MAX_FORM_MEMORY_SIZE=LARGEST_REQUEST,
    )
    app.session_interface = guards.Sessions()
    app.url_map.converters["id"] = parameters.IdConverter
    app.url_map.merge_slashes = False
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters["phrases_to_mark"] = phrases_to_mark
    app.jinja_env.filters.update(
        wording.FILTERS, marked=marking.marked, printed_lines=typesetting.printed_lines
    )
    app.jinja_env.tests.update(
        web_address=values.is_web_address,
        paged=paged_types().__contains__,
        long_lined=typesetting.has_long_lines,
    )
    app.jinja_env.globals.update(
        read_only=console.access.read_only,
        site_title=console.access.title or "Harvester",
        has_password=console.access.password is not None,
        citation_tags=citation_tags,
        tabs=_tabs(),
        token=console.token,
        take_notice=notices.take_notice,
        outdated_notices=lambda: console.tallies(derivations.outdated_notices),
        here=parameters.here,
        this_page=parameters.this_page,
    )
    app.teardown_request(end_snapshot)
    for kind in (HTTPException, HarvesterError, InputError):
        app.register_error_handler(kind, _explain)
    _add_views(app, console)
    app.before_request(_refuse_nul)
    app.before_request(_follow_other_id)
    return app


def _add_views(app: Flask, console: Console) -> None:
    blueprints = [part.blueprint for part in (guards, search, documents, files, sitemap)]
    blueprints += [each for subject in subjects() for each in subject.blueprints]
    console.tallies.prepare(derivations.outdated_notices, *search.TALLIES)
    if not console.access.read_only:
        blueprints += [part.blueprint for part in (review, removal, changes, watch)]
        blueprints += [each for subject in subjects() for each in subject.private_blueprints]
        console.tallies.prepare(*review.TALLIES, *watch.TALLIES)
    for each in blueprints:
        app.register_blueprint(each)


def _tabs() -> dict[str, str]:
    """By the name of a blueprint, the tab that it is under. Each tab opens on its `overview`."""
    own = {name: name for name in ("review", "changes", "watch")}
    return own | {name: tab for subject in subjects() for name, tab in subject.tabs.items()}


def _refuse_nul() -> None:
    """PostgreSQL cannot even compare such text."""
    if any("\0" in each for each in (request.path, *request.values.values())):
        abort(400, "The request holds a NUL character, which no text in the archive does.")


def _follow_other_id() -> ResponseReturnValue | None:
    """A link with a record's own id works on a published site, and one with its public id in the console."""
    given = (request.view_args or {}).get("record_id")
    if given and request.method != "POST" and (shown := id_on_show(snapshot(), given)) not in (None, given):
        return redirect(parameters.here(record_id=shown))
    return None


def _explain(error: Exception) -> ResponseReturnValue:
    if isinstance(error, HTTPException):
        status, message = error.code or 500, error.description
        if message == type(error).description:
            message = _MESSAGES.get(status, message)
    else:
        status, message = 400 if isinstance(error, UsageError | InputError) else 503, str(error)
    if console().access.read_only and (status == 422 or status >= 500):
        # Such a message may name the keeper's folders and servers.
        current_app.logger.error("%s: %s", request.path, message)
        message = "This cannot be shown at present. Try again later, or tell the keeper of the collection."
    return render_template("error.html", status=status, message=message), status
