"""The ways in which real servers misbehave. Each takes the site and a good Reply, and gives an answer.

A trial draws from the tables, so a fault that is added to one is mixed with all others.
"""

import gzip
import itertools
import time
import zlib
from dataclasses import replace

import brotli

from harvester.crawling.http.transport.compression import zstd
from tests.sites.server import Reply, redirect

FORBIDDEN = Reply("<html><body>Access denied</body></html>", status=403)
_numbers = itertools.count()


def _changed(**changes):
    return lambda site, good: replace(good, **changes)


def _encoded(label, compress):
    return lambda site, good: replace(good, body=compress(good.body), headers={"Content-Encoding": label})


def _with_length(form):
    return lambda site, good: replace(good, odd_lines=(form.replace(b"N", b"%d" % len(good.body)),))


def _once(bad):
    return lambda site, good: [bad(site, good), good]


def _elsewhere(site, answer):
    site[path := f"/files/{next(_numbers)}"] = answer
    return path


def _stub(site, good):
    refresh = f"<META HTTP-EQUIV='Refresh' CONTENT='2; URL={_elsewhere(site, good)}'>"
    return Reply(f"<html><head>{refresh}</head><body>Your download will begin shortly.</body></html>")


def _behind_cookie(attributes, lead_on):
    def fault(site, good):
        cookie = f"pass{next(_numbers)}=1"

        def guarded(visit):
            return good if cookie in visit.headers.get("Cookie", "") else Reply("<p>Cookies are off.</p>")

        first = lead_on(_elsewhere(site, guarded))
        return replace(first, headers=first.headers | {"Set-Cookie": f"{cookie}; {attributes}"})

    return fault


def _refresh_header(path):
    return Reply(headers={"Refresh": f"0;url={path}"})


def _drip(site, good):
    def answer(visit):
        return replace(good, drips_while=lambda: time.monotonic() < visit.at + 1)

    return answer


def _cut(**changes):
    return lambda site, good: replace(good, cut_at=len(good.body) // 3, **changes)


# curl or a browser gets the document at the first try.
HARMLESS = {
    "brotli": _encoded("br", brotli.compress),
    "zstd": _encoded("zstd", zstd.compress),
    "plain as gzip": _encoded("gzip", bytes),
    "plain as brotli": _encoded("br", bytes),
    "plain as deflate": _encoded("deflate", bytes),
    "charset as encoding": _encoded("UTF-8", bytes),
    "gzip as deflate": _encoded("deflate", gzip.compress),
    "deflate": _encoded("deflate", zlib.compress),
    "raw deflate": _encoded("deflate", lambda body: zlib.compress(body, wbits=-15)),
    "gzip and a tail": _encoded("gzip", lambda body: gzip.compress(body) + b"\n<!-- cached -->"),
    "gzip in two parts": _encoded("gzip", lambda body: gzip.compress(body[:99]) + gzip.compress(body[99:])),
    "gzip twice": _encoded("gzip, gzip", lambda body: gzip.compress(gzip.compress(body))),
    "gzip then brotli": _encoded("GZIP,br", lambda body: brotli.compress(gzip.compress(body))),
    "length twice": _with_length(b"Content-Length: N"),
    "list of lengths": _with_length(b"Content-Length: N, N"),
    "a shorter length too": _changed(odd_lines=(b"Content-Length: 5",)),
    "space in a name": _changed(odd_lines=(b"X Powered By: steam", b"Server : old")),
    "no colon": _changed(odd_lines=(b"Warning from a script",)),
    "folded and binary": _changed(odd_lines=(b"X-Note: one", b"\ttwo \0\xff")),
    "140 headers": _changed(odd_lines=tuple(b"X-%d: 1" % number for number in range(140))),
    "a long header": _changed(odd_lines=(b"Content-Security-Policy: " + b"a" * 90_000,)),
    "chunked and a length": _changed(chunked=True),
    "identity transfer": _changed(odd_lines=(b"Transfer-Encoding: identity",)),
    "a line break after the body": _changed(surplus=b"\r\n", headers={"Connection": "close"}),
    "status 201": _changed(status=201),
    "status 299": _changed(status=299),
    "f.txt": _changed(headers={"Content-Disposition": "inline;filename=f.txt"}),
    "refresh stub": _stub,
    "refresh header": lambda site, good: _refresh_header(_elsewhere(site, good)),
    "cookie in a redirect": _behind_cookie("Path=/", redirect),
    "cookie in a stub": _behind_cookie("Path=/files; HttpOnly; SameSite=Lax", _refresh_header),
    "drip": _drip,
}

# The first try fails.
PASSING = {
    "cut": _once(_cut()),
    "cut and resumable": lambda site, good: [
        _cut(validators=True)(site, good),
        replace(good, validators=True),
    ],
    "cut chunks": _once(_cut(chunked=True, announce_length=False)),
    "reset with no length": _once(_cut(announce_length=False, resets=True, linger=0.05)),
    "cut gzip": _once(_encoded("gzip", lambda body: gzip.compress(body)[:-20])),
    "cut brotli": _once(_encoded("br", lambda body: brotli.compress(body)[:-20])),
    "cut zstd": _once(_encoded("zstd", lambda body: zstd.compress(body)[:-20])),
    "status 202": _once(lambda site, good: Reply("<p>It is being prepared.</p>", status=202)),
    "status 403": _once(lambda site, good: FORBIDDEN),
    "status 500": _once(lambda site, good: Reply(status=500)),
    "status 503": lambda site, good: [*[Reply(status=503, headers={"Retry-After": "0.2"})] * 2, good],
}

# The first try brings a page that is not the document.
NOTICES = {
    "not found as 200": _once(lambda site, good: Reply("<html><title>Page not found</title></html>")),
    "challenge": _once(lambda site, good: Reply("<html><p>Verifying you are human.</p></html>")),
}

# The document cannot be had, or not be proven whole. A person must be told.
LASTING = {
    "forbidden": lambda site, good: FORBIDDEN,
    "wall": lambda site, good: Reply("<html><p>Please sign in to continue.</p></html>"),
    "always reset": _cut(announce_length=False, resets=True, linger=0.05),
    "cut with no length": _cut(announce_length=False),
}


def _block(site, good):
    """Lasts until `site.answer_to_all` is cleared."""

    def begin(visit):
        site.answer_to_all = FORBIDDEN
        return FORBIDDEN

    return [begin, good]


def _outage(site, good):
    def begin(visit):
        site.refuse_connections(2)
        return replace(good, headers={"Connection": "close"})

    return [begin, good]


# One request brings these on the whole site.
OF_THE_SITE = {"block": _block, "outage": _outage}
