"""The spider and the script of the first release's manual. They are never edited, and must always run."""

import shutil
import subprocess
import sys
from pathlib import Path

from harvester.demo.pdf import build_pdf
from tests.sites.server import Reply
from tests.support import environment, json_lines

FOLDER = Path(__file__).parent


def test_the_spider_runs_unchanged(harvest, site):
    shutil.copy(FOLDER / "minutes_spider.py.txt", harvest.folder / "my_spiders.py")
    link = '<a class="minutes" data-date="2026-0{0}-01" href="/{0}.pdf">Meeting {0}</a>'
    site["/minutes"] = Reply(link.format(1) + '<a rel="next" href="/older">Older</a>')
    site["/older"] = Reply(link.format(2))
    site["/1.pdf"] = site["/2.pdf"] = Reply(build_pdf(["The pier is to be mended."]), "application/pdf")
    given = {"base_url": site.url, "SPIDER_MODULES": "harvester.spiders,my_spiders"}

    harvest.crawl("minutes", "-O", "listed.jsonl", dry_run=1, **given)
    listed = json_lines((harvest.folder / "listed.jsonl").read_text())
    assert sorted(each["url"] for each in listed) == [f"{site.url}/1.pdf", f"{site.url}/2.pdf"]
    assert not site.visits_to(".pdf")

    assert harvest.crawl("minutes", "-O", "items.jsonl", **given).counts == {"listed": 2, "new": 2}
    items = json_lines((harvest.folder / "items.jsonl").read_text())
    assert sorted((each["id"], each["title"], each["date"], each["metadata"]["body"]) for each in items) == [
        ("minutes/2026-01-01", "Meeting 1", "2026-01-01", "council"),
        ("minutes/2026-02-01", "Meeting 2", "2026-02-01", "council"),
    ]
    assert len(harvest.search("pier", where={"body": "council"})) == 2

    site["/minutes"] = Reply("<p>We have a new site.</p>")
    assert "links to minutes" in harvest.crawl("minutes", status=3, **given).stderr


def test_the_script_runs_unchanged(harvest):
    (harvest.folder / "report").write_bytes(build_pdf(["A cover.", "A lighthouse."], title="Lamps"))
    harvest.crawl("files", path="report")
    (record_id,) = harvest.records()

    printed = subprocess.check_output(
        [sys.executable, "-c", (FOLDER / "script.py.txt").read_text()],
        cwd=harvest.folder,
        env=environment(),
        text=True,
    )

    assert printed.splitlines() == [
        "application/pdf",
        "Lamps [None, None]",
        f"{record_id} 2 A lighthouse.",
        f"{record_id} 23",
    ]
