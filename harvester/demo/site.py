"""The demo's site: a committee, a court, a feed and a town, served on loopback."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

from harvester.demo import feed, govinfo, town
from harvester.demo.volume import sample_volume

# A feed is known by its address, so a second demo finds the same one if this port is free.
_USUAL_PORT = 18417
_VOLUME_PATH = "/opinions/boundvolumes/900bv.pdf"


@contextmanager
def serve_samples() -> Iterator[str]:
    """Gives the site's address."""
    pages: dict[str, tuple[str, bytes]] = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if not (page := pages.get(urlsplit(self.path).path)):
                return self.send_error(HTTPStatus.NOT_FOUND)
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", page[0])
            self.send_header("Content-Length", str(len(page[1])))
            self.end_headers()
            self.wfile.write(page[1])
            return None

        def log_message(self, *_: Any) -> None:
            """The crawls report enough."""

    try:
        server = ThreadingHTTPServer(("127.0.0.1", _USUAL_PORT), Handler)
    except OSError:
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    with server:
        address = f"http://127.0.0.1:{server.server_port}"
        pages |= govinfo.sample_pages(address) | feed.sample_pages(address)
        pages |= _court_pages() | town.sample_pages()
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield address
        finally:
            server.shutdown()


def _court_pages() -> dict[str, tuple[str, bytes]]:
    listing = f'<!DOCTYPE html><a href="{_VOLUME_PATH}">Sample volume</a>'
    return {
        "/opinions/USReports.aspx": ("text/html", listing.encode()),
        _VOLUME_PATH: ("application/pdf", sample_volume()),
    }
