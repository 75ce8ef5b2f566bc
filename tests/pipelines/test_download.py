"""A body is a document only if it is whole."""

import gzip
import hashlib
import random
from dataclasses import replace

from harvester.demo.pdf import build_pdf
from tests.crawling.harness import Harvest, shelve, wait_until
from tests.sites.server import Reply, redirect

PDF = build_pdf(["The first page.", "The second page."])
BYTES = random.Random(1).randbytes(3_000_000)
BINARY = "application/octet-stream"


def sha256(body):
    return hashlib.sha256(body).hexdigest()


def test_a_cut_off_body_is_never_a_document(harvest, site):
    packed = {"Content-Encoding": "gzip"}
    shelve(
        site,
        {
            "/short.pdf": Reply(PDF, "application/pdf", cut_at=500),
            "/unmeasured.pdf": Reply(PDF, "application/pdf", cut_at=500, announce_length=False),
            "/packed.pdf": Reply(gzip.compress(PDF)[:-30], "application/pdf", headers=packed),
            "/part.pdf": Reply(PDF[:500], "application/pdf", 206, {"Content-Range": "bytes 0-499/9999"}),
            "/whole.pdf": Reply(PDF, "application/pdf", announce_length=False),
            "/unpacked.pdf": Reply(gzip.compress(PDF), "application/pdf", headers=packed),
        },
    )
    harvest.crawl("shelf", base_url=site.url, status=3)
    records = harvest.records()
    for name in ("whole", "unpacked"):
        record = records.pop(f"shelf/{name}.pdf")
        assert (record.status, record.sha256, record.page_count) == ("stored", sha256(PDF), 2)
    assert len(records) == 4
    for record in records.values():
        assert record.status in ("failed", "quarantined")
        assert ("cut off" in record.reason, record.pages) == (True, [])


def test_a_download_goes_on_where_it_was_cut_unless_the_file_has_changed(harvest, site):
    cut = Reply(BYTES, BINARY, validators=True, cut_at=1_500_000)
    shelve(
        site,
        {
            "/same": [cut, Reply(BYTES, BINARY, validators=True)],
            "/changed": [cut, Reply(BYTES[::-1], BINARY, validators=True)],
        },
    )
    harvest.crawl("shelf", base_url=site.url, status=3)
    harvest.crawl("shelf", base_url=site.url)
    assert [visit.status for visit in site.visits_to("/same")] == [200, 206]
    assert [visit.status for visit in site.visits_to("/changed")] == [200, 200]
    records = harvest.records()
    assert (records["shelf/same"].sha256, records["shelf/same"].md5) == (
        sha256(BYTES),
        hashlib.md5(BYTES).hexdigest(),
    )
    assert records["shelf/changed"].sha256 == sha256(BYTES[::-1])
    stored = {
        sha256(each.read_bytes()) for each in (harvest.archive / "originals").rglob("*") if each.is_file()
    }
    assert stored == {sha256(BYTES), sha256(BYTES[::-1])}


def test_a_killed_download_is_resumed(harvest, site):
    stalled = Reply(BYTES, BINARY, validators=True, cut_at=2_500_000, linger=280)
    shelve(site, {"/large": [stalled, Reply(BYTES, BINARY, validators=True)]})
    with harvest.start("shelf", base_url=site.url):
        wait_until(lambda: any(each.read_text() for each in harvest.archive.glob("incoming/*.resume")))
    harvest.crawl("shelf", base_url=site.url)
    assert [visit.status for visit in site.visits_to("/large")] == [200, 206]
    assert harvest.records()["shelf/large"].sha256 == sha256(BYTES)


def test_the_size_limit_holds_after_decompression(harvest, site):
    bomb = Reply(gzip.compress(bytes(50_000_000)), BINARY, headers={"Content-Encoding": "gzip"})
    shelve(site, {"/bomb": bomb, "/large": Reply(BYTES, BINARY), "/small.txt": "It fits."})
    done = harvest.crawl("shelf", base_url=site.url, HARVESTER_MAX_FILE_SIZE="1MB")
    assert done.counts == {"listed": 3, "new": 1, "skipped": 2}
    assert all(
        "HARVESTER_MAX_FILE_SIZE" in each.reason for each in harvest.records(status="skipped").values()
    )
    assert not list(harvest.archive.glob("incoming/*"))


def test_a_listing_is_bounded_after_decompression_too(harvest, site):
    site["/shelf"] = Reply(gzip.compress(b" " * 50_000_000), headers={"Content-Encoding": "gzip"})
    done = harvest.crawl("shelf", base_url=site.url, DOWNLOAD_MAXSIZE=1_000_000, status=3)
    assert "/shelf was lost" in done.stderr
    assert "DOWNLOAD_MAXSIZE" in done.stderr


def test_a_record_keeps_the_listed_address_and_a_harmless_name(harvest, site):
    named = {"Content-Disposition": 'attachment; filename="../../outside.pdf"'}
    site["/files/17"] = Reply(PDF, "application/pdf", headers=named)
    shelve(site, {"/get.php": redirect("/files/17"), "/loop": redirect("/loop")})
    harvest.crawl("shelf", base_url=site.url, status=3)
    records = harvest.records()
    assert (records["shelf/get.php"].url, records["shelf/get.php"].name) == (
        f"{site.url}/get.php",
        "outside.pdf",
    )
    assert (records["shelf/loop"].status, "redirect" in records["shelf/loop"].reason) == ("failed", True)


def test_a_download_that_broke_off_behind_its_last_byte_costs_no_further_try(tmp_path, site):
    harvest, whole = Harvest(tmp_path), Reply("High water at noon.", "text/plain", validators=True)
    endless = replace(whole, chunked=True, announce_length=False, cut_at=-5, linger=0.2)
    shelve(site, {"/tides.txt": [endless, whole]})
    harvest.crawl("shelf", base_url=site.url, status=3)

    assert harvest.crawl("shelf", base_url=site.url).counts == {"listed": 1, "new": 1}
    assert [visit.status for visit in site.visits_to("/tides")] == [200, 416, 200]
