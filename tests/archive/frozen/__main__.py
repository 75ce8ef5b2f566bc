"""`python -m tests.archive.frozen` makes the archive of the current format version, with rows in every table.

Run it when a new format version is added. The archive of a released version is never made again.
"""

import json
import sqlite3
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

from harvester.archive.db.migrations import FORMAT_VERSION
from harvester.archive.db.subjects import all_tables
from harvester.demo.govinfo import sample_pages
from harvester.demo.pdf import build_pdf
from harvester.demo.volume import sample_volume
from tests.archive.damaging import original
from tests.archive.frozen import ANSWERS, FOLDER, answers
from tests.crawling.harness import Harvest, shelve, wait_until
from tests.extractors.hearings.built import as_html
from tests.sites.feeds import item, rss, stories
from tests.sites.govinfo import Govinfo, Package
from tests.sites.scotus import serve_volumes
from tests.sites.server import Reply, Site
from tests.support import zipped

_REPORT = build_pdf(["The harbour was dredged.", "The café was painted."], title="Yearly report")
_PAGE = "<html><body>A page about the harbour, under a false name</body></html>"


def _gather_from_sources(harvest, site):
    for path, (content_type, body) in sample_pages(site.url).items():
        site[path] = Reply(body, content_type)
    harvest.crawl("gpo", base_url=site.url, tag="samples")
    with Govinfo([Package("CRPT-118srpt2")]) as govinfo:
        harvest.crawl("gpo", base_url=govinfo.url, via="sitemap", collections="CRPT", congresses=118)
    serve_volumes(site, {900: sample_volume()})
    harvest.crawl("scotus", base_url=site.url, DOWNLOAD_DELAY=0.01)
    site["/wall"] = Reply("<html><body><p>We and our partners use cookies. Accept them.</p></body></html>")
    site["/feed"] = rss(*stories(site, "harbour dredging"), item("Ferry prices rise again", "/wall"))
    harvest.crawl("feeds", feeds=f"{site.url}/feed")


def _gather_every_status(harvest, site):
    documents = {
        "/dues.txt": [Reply(f"The harbour dues are {level}.", "text/plain") for level in ("low", "high")],
        "/box.zip": Reply(zipped({"report.pdf": _REPORT, "empty.txt": ""}), "application/zip"),
        "/released.pdf": Reply(_PAGE),
        "/doubted.pdf": Reply(_PAGE.replace("A page", "Another page")),
        "/gone.txt": None,
        "/lapsed.txt": [Reply("The ferry runs daily.", "text/plain"), Reply(status=410)],
        "/withdrawn.txt": Reply("A draft of the rules.", "text/plain"),
        "/erased.txt": Reply("A private letter.", "text/plain"),
        "/hearing.htm": Reply(as_html()),
    }
    shelve(site, documents)
    harvest.crawl("shelf", base_url=site.url, status=3)
    harvest.run("review", "release", "shelf/released.pdf")
    harvest.crawl("shelf", base_url=site.url, refresh=1, status=3)
    harvest.run("remove", "shelf/withdrawn.txt", "--yes")
    harvest.run("remove", "shelf/erased.txt", "--erase", "--yes")
    (harvest.folder / "edits.csv").write_text("case_id,caption\n900.US.1,Proofread v. Raw\n")
    harvest.run("corrections", "import", "edits.csv")


def _leave_scars(harvest, site):
    """A lost listing, two killed runs, and an original that was found missing and then put back."""
    harvest.crawl("shelf", base_url=f"{site.url}/nowhere", status=3)
    site["/minutes"], site["/older"] = Reply('<a rel="next" href="/older">Older</a>'), Reply(wait=90)
    with harvest.start("site", url=f"{site.url}/minutes", render=0):
        wait_until(lambda: site.visits_to("/older"))
    site["/annex/shelf"], site["/slow.txt"] = Reply('<a href="/slow.txt">link</a>'), Reply(wait=90)
    with harvest.start("shelf", base_url=f"{site.url}/annex"):
        wait_until(lambda: site.visits_to("/slow.txt"))
    lost = original(harvest.archive, _REPORT)
    lost.unlink()
    harvest.run("audit", status=3)
    lost.write_bytes(_REPORT)


def _seal(catalog):
    """Take out what tells of this machine, and see that no table is empty."""
    with closing(sqlite3.connect(catalog)) as db:
        db.execute("UPDATE decisions SET value = replace(value, ?, '')", [str(catalog.resolve().parents[1])])
        db.executescript("UPDATE runs SET machine = 'example'; VACUUM")
        empty = [name for name in all_tables().tables if not db.execute(f"SELECT 1 FROM {name}").fetchall()]
    assert not empty, f"Add something here that fills {', '.join(empty)}."


def main():
    target = FOLDER / f"format-{FORMAT_VERSION}.zip"
    with tempfile.TemporaryDirectory() as folder, Site() as site:
        harvest = Harvest(Path(folder))
        for step in (_gather_from_sources, _gather_every_status, _leave_scars):
            step(harvest, site)
        _seal(catalog := harvest.archive / "catalog.sqlite")
        answered = answers(harvest)
        assert all(answered.values()), "Each question must have an answer."
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=9) as frozen:
            frozen.writestr(ANSWERS, json.dumps(answered, indent=1))
            for file in [catalog, *sorted(harvest.archive.glob("originals/*/*"))]:
                frozen.write(file, file.relative_to(folder))
    print(f"Wrote {target}, {target.stat().st_size:,} bytes.")


main()
