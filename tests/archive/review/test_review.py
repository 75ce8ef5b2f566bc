"""Type claims, quarantine, and what a person can do about it."""

import pytest

from harvester.demo.pdf import build_pdf
from tests.crawling.harness import shelve
from tests.sites.server import Reply
from tests.support import json_lines, zipped

PDF = build_pdf(["A page about lighthouses."])
ERROR_PAGE = "<!doctype html><html><title>Sorry</title><body>The turnstile is closed.</body></html>"


def test_a_file_is_accepted_only_if_all_claims_that_say_something_agree(harvest, site):
    shelve(
        site,
        {
            "/all.pdf": Reply(PDF, "application/pdf"),
            "/mute.lob": Reply(PDF, "application/octet-stream"),
            "/get.php": Reply(PDF, None),
            "/header.pdf": Reply(PDF, "image/png"),
            "/extension.zip": Reply(PDF, "application/pdf"),
            "/content.pdf": Reply(ERROR_PAGE, "application/pdf"),
            "/empty.pdf": Reply(b"", "application/pdf"),
        },
    )
    site["/context"] = Reply(ERROR_PAGE)
    site.answers["/shelf"].body += '<a href="/context" type="application/pdf">link</a>'
    assert harvest.crawl("shelf", base_url=site.url, status=3).counts == {
        "listed": 8,
        "new": 3,
        "quarantined": 5,
    }
    assert {hit.id for hit in harvest.search("lighthouses")} == {
        "shelf/all.pdf",
        "shelf/mute.lob",
        "shelf/get.php",
    }
    for record in harvest.records(status="quarantined").values():
        assert (bool(record.reason), record.pages) == (True, [])
        assert list(harvest.archive.glob(f"originals/*/{record.sha256}"))
    (shown,) = json_lines(harvest.run("show", "shelf/content.pdf", "--json").stdout)
    assert shown["type_claims"] == {
        "header": "application/pdf",
        "extension": "application/pdf",
        "content": "text/html",
        "context": None,
    }


@pytest.fixture
def doubted(harvest, site):
    shelve(site, {f"/{number}.pdf": Reply(f"{ERROR_PAGE}{number}", "application/pdf") for number in range(3)})
    harvest.crawl("shelf", base_url=site.url, status=3)
    site.visits.clear()


def test_an_error_page_is_fetched_again_unless_a_person_rejects_it(harvest, site, doubted):
    listing = harvest.run("review", "list", env={"COLUMNS": "200"}).stdout
    (group,) = [line.split() for line in listing.splitlines() if "quarantined" in line]
    assert group[:3] == ["3", "quarantined", "127.0.0.1"]
    harvest.run("review", "reject", status=2)
    harvest.run("review", "reject", "shelf/0.pdf")
    shelve(site, {f"/{number}.pdf": Reply(PDF, "application/pdf") for number in range(3)})
    assert harvest.crawl("shelf", base_url=site.url).counts == {"listed": 3, "new": 2, "skipped": 1}
    assert not site.visits_to("0.pdf")
    assert [record.version for record in harvest.records(status="stored").values()] == [1, 1]

    harvest.run("review", "undo", "1")
    assert harvest.crawl("shelf", base_url=site.url).counts == {"listed": 3, "new": 1, "unchanged": 2}


def test_a_release_is_read_offline_outlives_reprocessing_and_can_be_undone(harvest, site, doubted):
    harvest.run("review", "release", "--host", "127.0.0.1", "--reason", "HTML")
    assert harvest.crawl("worker").counts == {"listed": 3, "new": 3}
    assert harvest.crawl("reprocess").counts == {"listed": 3, "unchanged": 3}
    assert (len(harvest.search("turnstile")), site.visits) == (3, [])
    harvest.run("review", "undo", "1-2")
    assert list(harvest.statuses().values()) == ["quarantined", "quarantined", "stored"]
    assert len(harvest.search("turnstile")) == 1


def test_members_are_records_and_are_verified_too(harvest, site):
    members = {"a/good.pdf": PDF, "a/bad.pdf": ERROR_PAGE, "inner.zip": zipped({"note.txt": "Deep down."})}
    shelve(site, {"/box.zip": Reply(zipped(members), "application/zip")})
    done = harvest.crawl("shelf", "-O", "items.jsonl", base_url=site.url, status=3)
    assert done.counts == {"listed": 1, "new": 1}
    items = json_lines((harvest.folder / "items.jsonl").read_text())
    assert {item["id"]: (item["parent"], item["status"]) for item in items} == {
        "shelf/box.zip": (None, "stored"),
        "shelf/box.zip!/a/good.pdf": ("shelf/box.zip", "stored"),
        "shelf/box.zip!/a/bad.pdf": ("shelf/box.zip", "quarantined"),
        "shelf/box.zip!/inner.zip": ("shelf/box.zip", "stored"),
        "shelf/box.zip!/inner.zip!/note.txt": ("shelf/box.zip!/inner.zip", "stored"),
    }
    harvest.run("review", "release", "--all")
    harvest.crawl("worker")
    assert [hit.id for hit in harvest.search("turnstile")] == ["shelf/box.zip!/a/bad.pdf"]
