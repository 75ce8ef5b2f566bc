"""What one run with a clock that is a year fast has stored does no harm."""

from sqlalchemy import update

from harvester.archive import Archive
from harvester.archive.db.schema import runs
from harvester.archive.ledger import entries
from harvester.archive.records import retrieval
from harvester.monitoring import problems_of_runs
from harvester.sources.feeds.store import polls
from tests import forked
from tests.crawling.harness import command_line, shelve
from tests.faults.injection import FastClock
from tests.sites.feeds import rss, stories
from tests.sites.server import Reply


def crawl_next_year(harvest, spider, **given):
    return forked.run(harvest.folder, command_line(spider, [], given), FastClock()).status


def test_hosts_retries_versions_and_runs(harvest, site):
    run = {"base_url": site.url, "DOWNLOAD_DELAY": 0.01, "refresh": 1}
    shelve(site, {"/dues.txt": "The dues are low.", "/late.txt": Reply(status=500)})
    assert crawl_next_year(harvest, "shelf", **run) == 3
    with Archive(harvest.archive) as archive, archive.catalog.write() as db:
        assert "a wrong clock" in problems_of_runs(db, (), 3600)[-1]
        entries.adopt(db, 1, entries.Backlog(), rested=True)
        assert entries.tally(db, 1)["pending"] == 1
        db.rollback()
    shelve(site, {"/dues.txt": "The dues are high.", "/late.txt": "At last."})
    assert harvest.crawl("shelf", **run).counts == {"listed": 2, "new": 1, "changed": 1}
    record = harvest.records()["shelf/dues.txt"]
    assert (record.version, record.text) == (2, "The dues are high.")
    with Archive(harvest.archive) as archive, archive.catalog.write() as db:
        assert [version.number for version in retrieval.history(db, record.id)] == [1, 2]
        assert problems_of_runs(db, (), 3600) == []
        long_ago = dict.fromkeys(["started_at", "seen_at"], "2020-01-01T00:00:00Z")
        db.execute(update(runs).where(runs.c.pk == 2).values(long_ago))
        assert "is overdue" in problems_of_runs(db, (), 3600)[0]


def test_feeds(harvest, site):
    site["/feed"] = rss(*stories(site, "the ferry"))
    harvest.run("feeds", "add", f"{site.url}/feed")
    assert crawl_next_year(harvest, "feeds") == 0
    site["/feed"] = rss(*stories(site, "the pier", "the ferry"))
    assert harvest.crawl("feeds").counts["new"] == 1
    with Archive(harvest.archive) as archive, archive.catalog.read() as db:
        assert polls.due(db) == []
