"""The rows of a crawl. No peer waits between requests, so DOWNLOAD_DELAY is 0; all else is the default."""

import hashlib
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from shlex import quote

import harvester
from benchmarks.serving import serve_folder
from benchmarks.speed.measuring import HARVESTER, PYTHON
from benchmarks.speed.race import Agreement, Race, Row, same_words

_STOCK = f"{PYTHON} -m scrapy runspider {quote(str(Path(__file__).with_name('stock_spider.py')))}"


@contextmanager
def volumes(data: Path, scratch: Path) -> Iterator[Race]:
    with _listed(scratch, _distinct_volumes(data, 20), ".pdf") as urls:
        yield Race(
            work="crawl of 20 volumes: stored, verified, paged, scored, indexed",
            ours=_crawl(urls),
            peer_name="`wget`, then `pdftotext` on each",
            peer=f'wget -q -i {urls}; for file in *.pdf; do pdftotext "$file" -; done',
            target=1.8,
            compare=_same_text,
        )


@contextmanager
def volumes_stock(data: Path, scratch: Path) -> Iterator[Race]:
    with _listed(scratch, _distinct_volumes(data, 2), ".pdf") as urls:
        yield Race(
            work="the same, 2 volumes",
            ours=_crawl(urls),
            peer_name="stock FilesPipeline with pdfplumber",
            peer=f"{_STOCK} -a urls={urls}",
            target=30,
            compare=_same_text,
        )


@contextmanager
def small_files(data: Path, scratch: Path) -> Iterator[Race]:
    prose = " ".join(record.text for record in harvester.extract(_volume_files(data)[0]))
    passages = islice(cycle(textwrap.wrap(prose, 2000)), 5000)
    texts = (f"{number}\n{textwrap.fill(passage)}\n".encode() for number, passage in enumerate(passages))
    with _listed(scratch, texts, ".txt") as urls:
        yield Race(
            work="crawl of 5,000 small text files, recorded in full",
            ours=_crawl(urls),
            peer_name="stock FilesPipeline, which only stores",
            peer=f"{_STOCK} -a urls={urls}",
            target=1,
            compare=_same_files,
        )


ROWS: dict[str, Row] = {"crawl": volumes, "crawl-stock": volumes_stock, "crawl-small": small_files}


def _volume_files(data: Path) -> list[Path]:
    return sorted(data.glob("scotus/volumes/*bv.pdf"))


def _distinct_volumes(data: Path, count: int) -> Iterator[bytes]:
    """The real volumes in turn. A comment at the end gives each copy a hash of its own."""
    for number, file in enumerate(islice(cycle(_volume_files(data)), count)):
        yield file.read_bytes() + b"%%copy %d\n" % number


@contextmanager
def _listed(scratch: Path, bodies: Iterable[bytes], suffix: str) -> Iterator[str]:
    """Serves the files, and gives the path of their list, quoted for the shell."""
    with serve_folder(scratch) as address, (scratch / "urls").open("w") as listing:
        for number, body in enumerate(bodies):
            (scratch / f"{number}{suffix}").write_bytes(body)
            print(f"{address}/{number}{suffix}", file=listing, flush=True)
        yield quote(listing.name)


def _crawl(urls: str) -> str:
    return f"{HARVESTER} crawl urls -a urls={urls} -s DOWNLOAD_DELAY=0"


def _same_text(ours: Path, peer: Path) -> Agreement:
    with harvester.Archive(ours / "archive") as archive:
        text = "\n".join(record.text for record in archive.documents())
    return same_words(text, (peer / "stdout").read_text("utf-8", "replace"), 0.96)


def _same_files(ours: Path, peer: Path) -> Agreement:
    theirs = {hashlib.sha256(file.read_bytes()).hexdigest() for file in peer.glob("files/full/*")}
    with harvester.Archive(ours / "archive") as archive:
        read = {record.sha256 for record in archive.documents() if record.text}
    return Agreement(bool(read) and read == theirs, f"{len(read & theirs):,} equal files")
