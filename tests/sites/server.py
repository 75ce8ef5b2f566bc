"""A loopback web server that tests fill with pages and faults, and that notes every request."""

import hashlib
import socket
import struct
import sys
import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from urllib.parse import parse_qs, urlsplit


@dataclass
class Visit:
    target: str
    headers: Message
    at: float
    status: int | None = None
    method: str = "GET"

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return parse_qs(urlsplit(self.target).query)


@dataclass
class Reply:
    body: bytes | str = b""
    content_type: str | None = "text/html"
    status: int = 200
    headers: dict = field(default_factory=dict)
    # Send an ETag, and honour If-None-Match and Range.
    validators: bool = False
    # Faults: wait before answering, hang up after so many bytes, leave out Content-Length.
    wait: float = 0
    cut_at: int | None = None
    announce_length: bool = True
    # Stay silent for so long before hanging up.
    linger: float = 0
    # Hang up with a reset.
    resets: bool = False
    # Lines for the head, sent as they are; and bytes to send after the body.
    odd_lines: tuple = ()
    surplus: bytes = b""
    chunked: bool = False
    # Send ten bytes a second for as long as this function is true.
    drips_while: object = None


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


class Site:
    """`site[path] = answer`, where an answer is a Reply, a function from Visit to Reply, or a list of
    those, which are used in turn until the last one stays. Any address in 127.0.0.0/8 is a host of its own.
    """

    def __init__(self, host="127.0.0.1", tls=None):
        self.answers = {}
        self.visits = []
        # While this is set, it is the answer to every request.
        self.answer_to_all = None
        self._tls = tls
        self._listen((host, 0))
        self._outage = None
        self.url = f"{'https' if tls else 'http'}://{host}:{self._server.server_port}"

    def _listen(self, address):
        self._server = _Server(address, _Handler)
        self._server.site = self
        if self._tls:
            self._server.socket = self._tls.wrap_socket(self._server.socket, server_side=True)

    def __enter__(self):
        self._serve()
        return self

    def __exit__(self, *error):
        self.await_end_of_outage()
        self._stop()

    def _serve(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def _stop(self):
        self._server.shutdown()
        self._server.server_close()

    def refuse_connections(self, seconds):
        def come_back():
            self._listen(self._server.server_address)
            self._serve()

        self._stop()
        self._outage = threading.Timer(seconds, come_back)
        self._outage.start()

    def await_end_of_outage(self):
        if self._outage:
            self._outage.join()

    def __setitem__(self, path, answer):
        self.answers[path] = answer

    def answer(self, visit):
        if self.answer_to_all:
            return self.answer_to_all
        answer = (
            self.answers.get(visit.target) or self.answers.get(visit.path) or Reply("Not found", status=404)
        )
        if isinstance(answer, list):
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        return answer(visit) if callable(answer) else answer

    def visits_to(self, fragment):
        return [visit for visit in self.visits if fragment in visit.target]

    def gaps(self):
        return [later - earlier for earlier, later in pairwise(sorted(visit.at for visit in self.visits))]


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        # Crawlers that tests kill hang up at any moment.
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        visit = Visit(self.path, self.headers, time.monotonic(), method=self.command)
        self.server.site.visits.append(visit)
        reply = self.server.site.answer(visit)
        time.sleep(reply.wait)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        visit.status, headers = reply.status, dict(reply.headers)
        if reply.validators:
            visit.status, body = self._conditional(body, headers)
        if reply.content_type:
            headers.setdefault("Content-Type", reply.content_type)
        if reply.chunked:
            headers["Transfer-Encoding"] = "chunked"
            body = b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)
        if reply.announce_length:
            headers.setdefault("Content-Length", len(body))
        self.send_response(visit.status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self._headers_buffer += [line + b"\r\n" for line in reply.odd_lines]
        self.end_headers()
        if self.command == "GET":
            self._send_body(body[: reply.cut_at] + reply.surplus, reply)

    def do_HEAD(self):
        self.do_GET()

    def _send_body(self, body, reply):
        while reply.drips_while and len(body) > 1 and reply.drips_while():
            self.wfile.write(body[:1])
            body = body[1:]
            time.sleep(0.1)
        self.wfile.write(body)
        time.sleep(reply.linger)
        self.close_connection |= reply.cut_at is not None or not (reply.announce_length or reply.chunked)
        if reply.resets:
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()

    def _conditional(self, body, headers):
        etag = headers["ETag"] = f'"{hashlib.md5(body).hexdigest()}"'
        if self.headers["If-None-Match"] == etag:
            return 304, b""
        if not self.headers["Range"] or self.headers["If-Range"] != etag:
            return 200, body
        start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        if start >= len(body):
            headers["Content-Range"] = f"bytes */{len(body)}"
            return 416, b""
        headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
        return 206, body[start:]

    def log_message(self, *arguments):
        pass
