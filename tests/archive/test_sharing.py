import threading

from harvester.archive import Archive
from harvester.archive.audit.checking import audit
from tests.crawling.harness import shelve, wait_until
from tests.sites.server import Reply

COUNT = 120


def test_two_crawls_and_a_reader_share_a_catalog_from_its_first_moment(harvest, site, either_database):
    both_have_listed = threading.Event()

    def notice(visit):
        both_have_listed.wait(90)
        return Reply(f"Harbour notice {visit.path}", "text/plain")

    shelve(site, {f"/{number}.txt": notice for number in range(COUNT)})
    with (
        harvest.start("shelf", base_url=site.url) as one,
        harvest.start("shelf", base_url=site.url) as other,
    ):
        wait_until(lambda: len(site.visits_to(".txt")) - len(site.visits_to("robots")) == 4)
        with Archive(harvest.archive) as archive:
            # This reader stays in the middle of its reading for as long as the crawls write.
            slow_reader = archive.documents()
            seen = [next(slow_reader)]
            both_have_listed.set()
            hits = []

            def have_ended():
                hits.append(len(archive.search("harbour", limit=COUNT)))
                return None not in (one.poll(), other.poll())

            wait_until(have_ended, 240)
            seen += slow_reader
            assert audit(archive).findings == []
        logs = one.stderr.read() + other.stderr.read()

    assert (one.returncode, other.returncode) == (0, 0), logs
    assert [record.status for record in seen] == ["pending"] * COUNT
    assert hits == sorted(hits)
    assert len(harvest.search("harbour", limit=1000)) == COUNT
    assert [len(site.visits_to(f"/{number}.txt")) for number in range(COUNT)] == [1] * COUNT
