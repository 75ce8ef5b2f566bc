"""How well `site` does on saved listings, given only their addresses: python -m benchmarks.listings FOLDER

Every host is one loopback server, which is the crawl's proxy. It answers a listing's address with the saved
page, a document's with a small PDF, and any other with a web page.
"""

import argparse
import gzip
import json
import os
import re
import resource
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import Process
from pathlib import Path
from statistics import mean
from typing import Any
from urllib.parse import unquote, urlsplit

from aiohttp import web

from harvester.archive import Archive
from harvester.demo.pdf import build_pdf

Listing = dict[str, Any]
# A document's title, date and docket.
Found = tuple[str | None, str | None, str | None]

_SMALL_WORDS = {"v", "vs", "versus", "the", "of", "and", "in", "re", "a", "et", "al"}
_FILE = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|rtf|zip|wpd|txt|csv)\s*(?:\?|$)", re.I)


def read_listings(folder: Path) -> list[Listing]:
    """Those whose documents are files."""
    listings = map(json.loads, (folder / "expected.jsonl").read_text("utf-8").splitlines())
    return [
        each | {"body": gzip.decompress((folder / each["page"]).read_bytes())}
        for each in listings
        if not each["documents_are_html"]
    ]


def plain(url: str) -> str:
    """Equal for the spellings of one address."""
    parts = urlsplit(url.strip())
    return unquote(f"{parts.netloc.lower()}{parts.path or '/'}?{parts.query}").rstrip("?")


def judge(listing: Listing, found: dict[str, Found]) -> Iterator[tuple[str, bool, str]]:
    """For each expected value: its field, whether it is right, and what was given for it."""
    for document in listing["documents"]:
        given = found.get(plain(document["url"]))
        yield "found", given is not None, document["url"]
        title, date, docket = given or (None, None, None)
        if document["title"]:
            wanted = _words(document["title"]) - _SMALL_WORDS
            has_enough = len(wanted & _words(title or "")) >= 0.8 * len(wanted)
            is_short = len((title or "").split()) <= document["most_words"]
            yield "title", has_enough and is_short, f"{title!r} for {document['title']!r}"
        if document["date"]:
            yield "date", date == document["date"], f"{date} for {document['date']}"
        if document["docket"]:
            # The expected value may begin with words such as "Case No.".
            numbers = {word for word in _words(document["docket"]) if not word.isalpha()}
            yield "docket", numbers <= _words(docket or ""), f"{docket!r} for {document['docket']!r}"


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))


@contextmanager
def serve(listings: list[Listing]) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0), backlog=256) as listener:
        server = Process(target=_serve, args=(listings, listener), daemon=True)
        server.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.kill()
            server.join()


def _serve(listings: list[Listing], listener: socket.socket) -> None:
    # Without TLS, the proxy can answer for every host itself.
    pages = {plain(each["address"]): each["body"].replace(b"https://", b"http://") for each in listings}
    files = {plain(document["url"]) for each in listings for document in each["documents"]}

    async def answer(request: web.BaseRequest) -> web.Response:
        address = plain(request.raw_path)
        if address.endswith("/robots.txt"):
            return web.Response(status=404)
        if address in files or _FILE.search(address):
            pdf = build_pdf(["The court has read the papers, and finds for the town."], title=address)
            return web.Response(body=pdf, content_type="application/pdf")
        return web.Response(body=pages.get(address, b"<html><p>Another page."), content_type="text/html")

    application = web.Application()
    application.router.add_route("GET", "/{path:.*}", answer)
    web.run_app(application, sock=listener, access_log=None, print=None)


def crawl(listings: list[Listing], folder: Path) -> None:
    addresses = ",".join(each["address"].replace("https://", "http://") for each in listings)
    command = [sys.executable, "-m", "harvester", "crawl", "site", "-a", f"url={addresses}"]
    command += ["--archive", str(folder), "-s", "DOWNLOAD_DELAY=0", "-s", "LOG_LEVEL=ERROR"]
    with serve(listings) as proxy:
        others = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
        began = time.monotonic()
        # What is still https goes to the proxy too, and is refused there.
        subprocess.run(command, env=others | {"http_proxy": proxy, "https_proxy": proxy}, check=False)
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(f"{time.monotonic() - began:.0f} s, and {usage.ru_utime + usage.ru_stime:.0f} s of CPU")


def report(listings: list[Listing], found: dict[str, Found], *, show_faults: bool) -> None:
    right: dict[str, Counter[str]] = {field: Counter() for field in ("found", "title", "date", "docket")}
    asked: dict[str, Counter[str]] = {field: Counter() for field in right}
    for listing in listings:
        page = listing["page"]
        for field, is_right, given in judge(listing, found):
            asked[field][page] += 1
            right[field][page] += is_right
            if show_faults and not is_right:
                print(f"{page} {field}: {given}")
    for field, pages in asked.items():
        by_page = mean(right[field][page] / count for page, count in pages.items())
        print(f"{field}: {right[field].total()} of {pages.total()}; mean over pages {by_page:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the saved pages, with expected.jsonl")
    parser.add_argument("--faults", action="store_true", help="show each wrong value")
    options = parser.parse_args()
    listings = read_listings(options.folder)
    with tempfile.TemporaryDirectory() as folder:
        crawl(listings, Path(folder) / "archive")
        with Archive(Path(folder) / "archive") as archive:
            stored = [record for record in archive.documents() if record.status == "stored"]
    found = {plain(each.url): (each.title, each.date, each.metadata.get("docket")) for each in stored}
    report(listings, found, show_faults=options.faults)
    files = {plain(document["url"]) for each in listings for document in each["documents"]}
    navigation = [address for address in found if address not in files and not _FILE.search(address)]
    print(f"navigation: {len(navigation)} of {len(stored)} stored")


if __name__ == "__main__":
    main()
