"""`harvester status`, beside crawls that are still going."""

import io

from PIL import Image, ImageDraw

from harvester.archive import Archive
from harvester.archive.ledger import runs
from harvester.crawling.run.pace import Pace
from harvester.summary import pace_lines
from tests.crawling.harness import shelve, wait_until
from tests.sites.server import Reply
from tests.support import json_lines


def pace_of(harvest):
    with Archive(harvest.archive) as archive, archive.catalog.read() as db:
        return runs.latest(db, 1)[0].progress.get("pace", {})


def test_a_running_crawl_shows_its_rate_and_time_left_and_a_dead_one_does_not(harvest, site):
    shelve(site, {f"/{number}.txt": f"Three words {number}." for number in range(2000)})

    with harvest.start("shelf", base_url=site.url, DOWNLOAD_DELAY=0.2):
        wait_until(lambda: site.visits_to("/1.txt") and pace_of(harvest).get("seconds_left"))
        shown = harvest.run("status", "--check").stdout

    assert all(words in shown for words in ("free on its disk", "Words", " an hour; about ", "All is well."))
    assert "OCR" not in shown
    (status,) = json_lines(harvest.run("status", "--check", "--json", status=3).stdout)
    stored = next(total for total in status["totals"] if total["status"] == "stored")
    assert stored["words"] == 3 * stored["documents"]
    assert (status["runs"][0]["state"], "pace" in status["runs"][0]["progress"]) == ("died", False)


def test_it_says_when_ocr_holds_a_crawl_back(harvest, site):
    scan, file = Image.new("1", (1700, 2200), 1), io.BytesIO()
    ImageDraw.Draw(scan).text((100, 100), "The committee met, and heard the report.\n" * 40, font_size=40)
    scan.save(file, "PDF", resolution=200, save_all=True, append_images=[scan] * 200)
    shelve(site, {"/scan.pdf": Reply(file.getvalue(), "application/pdf")})

    with harvest.start("shelf", base_url=site.url):
        wait_until(lambda: site.visits_to("scan") and pace_of(harvest).get("waits_for_ocr"))
        assert "OCR holds this crawl back" in harvest.run("status").stdout


def test_the_pace_is_that_of_the_last_minutes():
    pace, documents = Pace(), 0
    for second in range(1, 3601):
        documents += 100 if second < 1800 else 2
        amounts = {"documents": documents, "words": 10 * documents, "bytes": 1000 * documents}
        pace.note(second, amounts, waits_for_ocr=second < 3500)

    assert pace_lines({"pace": pace.figures(documents_left=36_000)}, free_bytes=21_600_000) == [
        "Lately 7,200 documents, 72,000 words, 7.2 MB an hour; about 5 hours left",
        "At this rate the disk is full in 3 hours or less, before the crawl ends.",
    ]


def test_all_is_not_well_while_most_documents_are_given_up(harvest, site):
    shelve(site, {"/a.txt": "Here.", "/b.txt": None, "/c.txt": None})
    for _ in range(6):
        if harvest.crawl("shelf", base_url=site.url, status=None).returncode == 0:
            break
    else:
        raise AssertionError("The missing documents were never given up.")
    assert "left most of its documents failed" in harvest.run("status", "--check", status=3).stdout
