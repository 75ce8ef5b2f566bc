import io

import pytest

from harvester.demo.pdf import build_pdf
from harvester.demo.volume import sample_volume
from tests.sites.scotus import serve_volumes
from tests.web.serving import visiting


def statuses(harvest, source):
    return sorted(record.status for record in harvest.records(source=source).values())


def test_a_rejection_is_in_the_log_that_commands_share(visitor, harvest):
    visitor.go("/review/quarantined")
    assert "Rejected notice.pdf." in visitor.press("Reject: notice.pdf")
    assert "Nothing awaits you here" in visitor.text
    harvest.run("review", "undo", "1")
    assert "notice.pdf" in visitor.go("/review/quarantined")
    assert "Undone" in visitor.go("/review/decisions")


def test_failures_of_one_cause_are_retried_and_undone_together(visitor, harvest):
    assert "404 Not Found" in visitor.go("/review/failed")
    assert "harvester crawl worker" in visitor.press("Retry all")
    assert statuses(harvest, "urls") == ["pending"] * 2
    assert "Undid 2 decisions." in visitor.press("Undo")
    assert statuses(harvest, "urls") == ["failed"] * 2


def test_a_form_about_other_bytes_decides_nothing(visitor, harvest):
    visitor.go("/review/quarantined")
    assert "nothing was done" in visitor.press("Release", sha256="0" * 64)
    assert "quarantined" in statuses(harvest, "files")


def test_a_page_waits_while_ocr_is_asked_for(visitor):
    assert "Needs OCR" in visitor.go("/review/pages")
    assert "OCR is waiting" in visitor.press("Ask for OCR: scan.png")
    assert "Needs OCR" not in visitor.text
    assert "1 document waits" in visitor.text
    assert "Needs OCR" in visitor.press("Undo")


def test_a_senseless_correction_is_refused_and_what_was_typed_stays(visitor):
    visitor.go("/cases/900.US.5/correct")
    assert "has no page 700" in visitor.press("Save", 400, last_page="700", caption="ONE v. TWO")
    assert visitor.page.get_element_by_id("case").fields["caption"] == "ONE v. TWO"
    assert "Nothing has been decided" in visitor.go("/review/decisions")


def test_a_date_may_be_typed_as_it_is_printed(visitor):
    visitor.go("/cases/900.US.5/correct")
    assert "Decided 21 October 1991" in visitor.press("Save", decided="October 21, 1991")
    assert "expected a date" in visitor.press("Save", 400, decided="October 1991")


def test_an_old_form_does_not_undo_a_newer_correction(visitor):
    visitor.go("/cases/900.US.5/correct")
    old_form = visitor.page
    visitor.press("Save", docket="30-77")
    visitor.page = old_form
    visitor.press("Save", short_name="One v. Two")
    assert visitor.texts("//h1") == ["One v. Two"]
    assert "No. 30-77" in visitor.text


def test_a_case_can_be_removed_and_added(visitor):
    visitor.go("/cases/900.US.5/correct")
    visitor.press("Remove this case")
    visitor.go("/cases/900.US.5", 404)
    visitor.go("/volumes/900/add")
    assert "Added the case 900.US.5." in visitor.press("Add the case", first_page="5", caption="NEW v. OLD")
    assert "New v. Old" not in visitor.press("Undo")


def test_a_volume_that_cannot_be_split_is_kept_whole(visitor, harvest, site):
    serve_volumes(site, {901: build_pdf(["No case is reported here."])})
    harvest.crawl("scotus", base_url=site.url, status=None)
    assert "not from the U.S. Reports" in visitor.go("/review/unsplit")
    assert "Nothing awaits" in visitor.press("Keep it whole")
    assert "not from the U.S. Reports" in visitor.press("Undo")
    harvest.run("review", "release", "scotus/901bv")
    assert "Nothing awaits" in visitor.go("/review/unsplit")


def test_an_import_reports_bad_lines_and_can_be_undone(visitor, site):
    visitor.go("/feeds")
    listed = f"{site.url}/a.xml\nftp://nowhere.invalid/b\n{site.url}/c.xml\n".encode("utf-16")
    said = visitor.press("Import", list=(io.BytesIO(listed), "mine.txt"))
    assert "Added 2 feeds" in said
    assert "line 2" in said
    assert visitor.texts("//h2")[0] == "4 feeds"
    visitor.press("Undo")
    assert visitor.texts("//h2")[0] == "2 feeds"
    assert "The file lists no feed" in visitor.press("Import", list=(io.BytesIO(b"<opml/>"), "empty.opml"))
    assert not site.visits


@pytest.mark.parametrize("address", ["javascript:alert(1)", "file:///etc/hosts", "words"])
def test_only_a_web_address_is_a_feed(visitor, address):
    visitor.go("/feeds")
    assert "is no feed's address" in visitor.press("Add", url=address)
    assert visitor.texts("//h2")[0] == "2 feeds"


def test_past_crawls_show_their_outcomes_and_alarms(reader):
    shown = reader.go("/watch")
    assert "2 failed" in shown
    assert "1 page needs OCR" in shown
    assert "down.xml could not be polled" in reader.follow("feeds 3")


def test_every_view_and_a_decision_work_on_postgresql_and_s3(database, bucket, harvest, site):
    serve_volumes(site, {900: sample_volume()})
    harvest.crawl("scotus", base_url=site.url)
    with visiting(harvest.archive) as visitor:
        visitor.go("/search?q=Abel")
        assert visitor.texts("//mark")
        visitor.go("/documents/scotus/900bv?go=1&q=Abel")
        assert visitor.client.get(visitor.page.xpath("//img[@class='sheet']/@src")[0]).mimetype == "image/png"
        assert "Asked for OCR" in visitor.press("Ask for OCR")
        visitor.go("/cases/900.US.1/correct")
        assert "Corrected 900 U.S. 1." in visitor.press("Save", docket="30-77")
        for address in (
            "/",
            "/volumes/900",
            "/provenance/scotus/900bv",
            "/review",
            "/review/failed",
            "/watch",
        ):
            assert visitor.go(address)
