"""Real crawls in a folder of their own, and what they leave in its archive."""

import re
import subprocess
import sys
import time

from harvester.archive import Archive
from tests import forked
from tests.sites.server import Reply
from tests.support import environment, harvester

QUICK = {"DOWNLOAD_DELAY": 0, "RETRY_TIMES": 0, "HARVESTER_WORKERS": 1}
_SPIDERS = {"SPIDER_MODULES": "harvester.spiders,tests.crawling.spiders"}


class Harvest:
    """Keyword arguments in capitals are settings, and None leaves one at its default. Others are `-a`."""

    def __init__(self, folder):
        self.folder = folder
        self.archive = folder / "archive"

    def crawl(self, spider, *flags, status=0, env=None, **given):
        """Gives the finished process, with the summary's counts in `.counts`."""
        done = self.run(*command_line(spider, flags, given), status=status, env=env)
        summary = re.findall(r"\d+ listed = .*", done.stderr)
        terms = re.findall(r"(\d+) (?:still )?(\w+)", summary[-1]) if summary else []
        done.counts = {name: int(count) for count, name in terms if int(count)}
        return done

    def start(self, spider, *flags, stderr=subprocess.PIPE, env=None, **given):
        """A crawl in the background. Use it in a `with`, and end it."""
        command = [sys.executable, "-m", "harvester", *command_line(spider, flags, given)]
        variables = environment(TERM="xterm", **(env or {}))
        return _Background(command, cwd=self.folder, env=variables, stderr=stderr, text=True)

    def run(self, *arguments, status=0, env=None, stdin=None):
        if env is None and stdin is None:
            return forked.harvester(*arguments, cwd=self.folder, status=status)
        return harvester(*arguments, cwd=self.folder, status=status, env=env, stdin=stdin)

    def records(self, **filters):
        """By id, with their pages."""
        with Archive(self.archive) as archive:
            return {record.id: record for record in archive.documents(**filters)}

    def statuses(self):
        return {record_id: record.status for record_id, record in self.records().items()}

    def search(self, query, **filters):
        with Archive(self.archive) as archive:
            return archive.search(query, **filters)


class _Background(subprocess.Popen):
    def __exit__(self, *error):
        self.kill()
        super().__exit__(*error)


def shelve(site, documents):
    """Serve each answer at its path, and list them all for the spider `shelf`. A string is plain text."""
    for path, answer in documents.items():
        if answer is not None:
            site[path] = Reply(answer, "text/plain") if isinstance(answer, str) else answer
    site["/shelf"] = Reply("".join(f'<a href="{path}">link</a>' for path in documents))


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def command_line(spider, flags, given):
    pairs = (
        ("-s" if name.isupper() else "-a", f"{name}={value}")
        for name, value in (_SPIDERS | QUICK | given).items()
        if value is not None
    )
    return ["crawl", spider, *map(str, flags), *(word for pair in pairs for word in pair)]
