"""`harvester serve`."""

import logging
import shlex
import signal
import socket
import sys
from typing import Any

import click
import waitress

from harvester.archive import Archive
from harvester.archive.publishing import Publication, private_columns
from harvester.archive.records.filters import Filters
from harvester.cli._archive import archive_option, filter_options
from harvester.errors import HarvesterError
from harvester.web.access import Access
from harvester.web.app import LARGEST_REQUEST, open_console
from harvester.web.warming import warm_up

_THREADS = 8


@click.command()
@click.option("--host", default="127.0.0.1", metavar="H", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="N",
    help="0 takes a free one.  [default: 8000]",
)
@click.option("--read-only", is_flag=True, help="Offer search and reading alone.")
@click.option(
    "--allow-host",
    "names",
    multiple=True,
    metavar="NAME",
    help="A name by which others reach it, as through a proxy.",
)
@click.option("--title", metavar="TEXT", help="The name that heads every page, such as the library's.")
@click.option(
    "--show",
    "shown",
    multiple=True,
    metavar="FIELD",
    help="Publish a private field too: a key of the metadata, or tags, url, id or flags.",
)
@archive_option
@filter_options
def command(
    archive: Archive, filters: Filters, host: str, port: int, shown: tuple[str, ...], **given: Any
) -> None:
    """Search, read, review and watch the archive in a browser.

    If other machines can reach it, it needs a password in HARVESTER_PASSWORD, or --read-only.
    With --read-only it publishes the stored documents that pass the filters, without their private fields.
    """
    password = archive.config["HARVESTER_PASSWORD"]
    access = Access(host=host, password=password, publication=Publication(filters, shown), **given)
    if access.read_only:
        _say_what_is_published(archive, access.publication)
    # It warns whenever a request has to wait for a thread.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with _listen(host, port) as listener, open_console(archive, access) as app:
        warm_up(app)
        server = waitress.create_server(
            app,
            sockets=[listener],
            threads=_THREADS,
            max_request_body_size=2 * LARGEST_REQUEST,
            ident="harvester",
            # A client that lies about HTTPS changes only the links and the cookie that it gets itself.
            trusted_proxy="*",
            trusted_proxy_headers="x-forwarded-proto",
        )
        click.echo(f"The console for {archive.folder} is at {_address(listener)}")
        click.echo("Press Ctrl-C to stop it.", err=True)
        server.run()


def _say_what_is_published(archive: Archive, publication: Publication) -> None:
    with archive.catalog.read() as db:
        private = private_columns(db, publication)
    if private:
        flags = shlex.join(word for name in private for word in ("--show", name))
        click.echo(f"Your sheets' columns are private. To publish those that describe, add {flags}", err=True)
    if publication.narrows_pages:
        click.echo(
            "Where only some pages of a document pass the filters, the others and its file are withheld. "
            "A page that passes is shown whole, with any other order or speech on it.",
            err=True,
        )


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise HarvesterError(
            f"The console cannot listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from None


def _address(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{shown}]:{port}/" if ":" in shown else f"http://{shown}:{port}/"
