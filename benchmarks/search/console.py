"""Times the views of a console that has just started."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import ProxyHandler, build_opener

import lxml.html

from benchmarks.speed.measuring import environment

# What a person takes to go from the terminal to the browser.
_PAUSE_SECONDS = 2


def views(archive: Path, addresses: Sequence[str]) -> Iterator[tuple[str, float, float]]:
    """These addresses and one of each kind that they lead to, each once, with its wall and CPU seconds."""
    serve = [sys.executable, "-m", "harvester", "serve", "--port", "0", "--archive", str(archive)]
    with subprocess.Popen(
        serve, env=environment(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as console:
        try:
            assert console.stdout
            yield from _walk(console.pid, console.stdout.readline().split()[-1], addresses)
        finally:
            console.terminate()


def _walk(pid: int, home: str, addresses: Sequence[str]) -> Iterator[tuple[str, float, float]]:
    visit = build_opener(ProxyHandler({})).open
    time.sleep(_PAUSE_SECONDS)
    waiting = [urljoin(home, address) for address in addresses]
    kinds: set[str] = set()
    for url in waiting:
        began, used = time.perf_counter(), _cpu_seconds(pid)
        with visit(url) as answer:
            body = answer.read()
        yield url.removeprefix(home[:-1]), time.perf_counter() - began, _cpu_seconds(pid) - used
        is_page = answer.headers.get_content_type() == "text/html"
        for link in lxml.html.fromstring(body).xpath("//@href | //@src") if is_page else ():
            target = urljoin(url, link)
            # A view, and the source of the document that it shows.
            kind = "/".join(urlsplit(target).path.split("/")[:3])
            if target.startswith(home) and kind not in kinds and not _needs_original(target):
                kinds.add(kind)
                waiting.append(target)


def _needs_original(url: str) -> bool:
    return "/built" in url and "/originals/" in url


def _cpu_seconds(pid: int) -> float:
    """With those of the workers that draw pages."""
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    threads = Path(f"/proc/{pid}/task").iterdir()
    children = (int(child) for thread in threads for child in (thread / "children").read_text().split())
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK") + sum(map(_cpu_seconds, children))
