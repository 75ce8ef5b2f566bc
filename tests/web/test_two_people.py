"""Two browsers on one queue, and slips of the hand."""

import io

import pypdfium2
import pytest
from playwright.sync_api import expect

from harvester.demo.pdf import build_pdf
from tests.crawling.harness import Harvest, wait_until
from tests.sites.scotus import serve_volumes
from tests.web.browsing import browsing, button, press
from tests.web.serving import copy_of, served


@pytest.fixture(scope="module")
def harvest(shelves, tmp_path_factory):
    """One archive for all these tests, each of which has its own documents."""
    shared = Harvest(tmp_path_factory.mktemp("two"))
    copy_of(shelves, shared.folder)
    return shared


@pytest.fixture(scope="module")
def people(browser, harvest):
    with (
        served(harvest.archive) as address,
        browsing(browser, address) as one,
        browsing(browser, address) as other,
    ):
        yield one, other


def both_open(people, address):
    for page in people:
        page.goto(address)
    return people


def press_twice(page, name, expected):
    """The first click reaches the server, and the browser drops its answer for that of the second."""
    button(page, name).evaluate(
        "it => fetch(it.getAttribute('formaction') || it.form.action,"
        "{method: 'POST', body: new URLSearchParams(new FormData(it.form))}).then(answer => answer.text())"
    )
    press(page, name, expected)


def test_a_double_click_rejects_once_and_a_colleague_is_told(people):
    ann, ben = both_open(people, "/review/quarantined")
    press_twice(ann, "Reject: notice.pdf", "Rejected notice.pdf.")
    press(ben, "Release: notice.pdf", "settled meanwhile, so nothing was done: “Rejected”")
    ben.goto("/review/decisions")
    expect(ben.locator("tbody tr", has_text="notice.pdf")).to_have_count(1)
    ben.get_by_role("button", name="Undo").first.click()
    expect(ben.get_by_role("status")).to_contain_text("Undid 1 decision.")
    press(ann, "Undo", "has been undone already")
    expect(ann.locator("tbody tr").first).to_contain_text("Undone")


def test_the_second_click_of_two_does_nothing_on_the_page_that_the_first_has_brought(people):
    ann, _ = both_open(people, "/review/failed")
    ann.get_by_role("button", name="Reject: lost-1.pdf").dblclick()
    expect(ann.get_by_role("status")).to_contain_text("Rejected lost-1.pdf.")
    ann.get_by_role("button", name="Reject: lost-2.pdf").hover()
    ann.mouse.down(click_count=2)
    ann.mouse.up(click_count=2)
    press(ann, "Undo", "Undid 1 decision.")
    ann.goto("/review/decisions")
    expect(ann.locator("tbody")).not_to_contain_text("lost-2.pdf")


def test_reject_all_leaves_failures_that_came_later(people, harvest, site):
    ann, _ = both_open(people, "/review/failed")
    (harvest.folder / "urls.txt").write_text(f"{site.url}/lost-3.pdf\n")
    harvest.crawl("urls", urls="urls.txt", status=3)
    name = ann.get_by_role("button", name="Reject all").get_attribute("aria-label")
    press_twice(ann, name, "Rejected 2 documents.")
    assert [each.url for each in harvest.records(status="failed").values()] == [f"{site.url}/lost-3.pdf"]
    press(ann, "Undo", "Undid 2 decisions.")


def test_a_document_is_removed_once_after_a_question_and_comes_back(people, harvest, files):
    ann, ben = both_open(people, f"/provenance/{files}/box.zip")
    ann.get_by_role("link", name="Remove this document").click()
    expect(ann.get_by_role("heading", name="Remove this document?")).to_be_visible()
    assert harvest.search("minutes")
    press_twice(ann, "Remove", "Withdrew box.zip.")
    expect(ann.locator("tbody tr", has_text="Withdrawn")).to_have_count(1)
    assert not harvest.search("minutes")
    ben.get_by_role("link", name="inner/minutes.txt").click()
    expect(ben.get_by_role("heading", name="This document was withdrawn")).to_be_visible()
    press(ann, "Undo", "Undid 1 decision.")
    expect(ann.get_by_role("link", name="inner/minutes.txt")).to_be_visible()
    press(ben, "Undo", "has been undone already")


def test_a_stale_remove_or_undo_of_a_case_shows_the_colleagues_work(people):
    ann, ben = both_open(people, "/cases/900.US.5/correct")
    ann.get_by_label("Docket", exact=True).fill("91-111")
    ann.get_by_role("button", name="Save").last.click()
    expect(ann.get_by_role("status")).to_contain_text("Corrected")
    press(ben, "Remove this case", "not removed: Corrected (docket: 91-111)")
    press_twice(ben, "Remove this case", "Removed the case 900.US.5.")
    press(ann, "Undo", "there is a newer decision about 900.US.5: “Removed”")
    ann.goto("/cases/900.US.5")
    expect(ann.get_by_role("heading", name="This case was removed")).to_be_visible()
    expect(button(ann, "Undo the removal")).to_be_visible()
    press(ben, "Undo", "Undid 1 decision.")


def test_a_watching_worker_takes_up_each_request_and_the_page_shows_the_outcome(people, harvest, files):
    ann, ben = people
    (file := harvest.folder / "sound.pdf").write_bytes(build_pdf(["The committee met at dawn."]))
    harvest.crawl("files", path=file)
    ann.goto(f"/documents/files{file}")
    press(ann, "Ask for OCR", "Asked for OCR")
    expect(ann.locator("#ocr")).to_contain_text("OCR is waiting")
    ben.goto("/review/pages")
    expect(ben.locator("#ocr")).to_contain_text("OCR is waiting")
    expect(ben.locator("#for-worker")).to_contain_text("1 document waits")
    with harvest.start("worker", watch=1, source="files", stderr=None):
        expect(ben.locator("#for-worker")).to_contain_text("No document waits")
        for page in people:
            expect(page.locator("#ocr")).to_contain_text("OCR gave nothing better")
        ben.goto("/review/quarantined")
        press(ben, "Release: notice.pdf", "Released")
        wait_until(lambda: harvest.statuses()[f"{files}/notice.pdf"] == "stored")


def save(page, **typed):
    for label, text in typed.items():
        page.get_by_label(label.replace("_", " "), exact=label != "Caption").fill(text)
    button(page, "Save").click()


def test_the_second_to_save_a_field_sees_the_conflict_and_keeps_her_typing(people):
    ann, ben = both_open(people, "/cases/900.US.801.30-103/correct")
    save(ann, Docket="91-111", Court_below="Ann's court")
    expect(ann.get_by_role("status")).to_contain_text("Corrected")
    save(ben, Docket="91-222", Short_name="Ben's name")
    expect(ben.get_by_role("alert")).to_contain_text("Docket is now 91-111.")
    for label, text in {"Docket": "91-222", "Short name": "Ben's name", "Court below": "Ann's court"}.items():
        expect(ben.get_by_label(label, exact=True)).to_have_value(text)
    press_twice(ben, "Save", "Corrected")
    expect(ben.locator("tbody tr")).to_have_count(2)
    expect(ben.locator("tbody tr").first).to_contain_text(
        "Corrected (short name: Ben's name; docket: 91-222)"
    )

    press(ben, "Remove this case", "Removed")
    save(ann, Docket="91-333")
    expect(ann.get_by_role("heading", name="This case was removed")).to_be_visible()
    expect(ann.get_by_text("Not saved: Docket 91-333")).to_be_visible()
    press(ann, "Undo the removal", "Undid 1 decision.")
    expect(ann.get_by_label("Docket", exact=True)).to_have_value("91-222")


def test_slips_of_the_hand_in_a_cases_form(people):
    ann, _ = both_open(people, "/cases/900.US.1/correct")
    save(ann, Decided="2091-01-08")
    expect(ann.get_by_role("alert")).to_contain_text("Decided “2091-01-08”: expected a year from 1754 to")
    save(ann, Decided="", Caption=" ")
    expect(ann.get_by_role("alert")).to_contain_text("Caption: every case needs one.")
    save(ann, Caption="A", First_page="one")
    expect(ann.get_by_role("alert")).to_contain_text("First page “one”")

    ann.goto("/cases/900.US.1/correct")
    ann.get_by_label("I have checked this case").check()
    save(ann, Caption="ABEL AND SONS v. BAKER AND DAUGHTERS")
    expect(ann.get_by_role("status")).to_contain_text("Corrected")
    expect(ann.get_by_label("Short name")).to_have_value("Abel v. Baker")
    expect(ann.get_by_text("To be checked")).to_have_count(0)
    save(ann, Last_page="5")
    expect(ann.get_by_text("To be checked: page 5 also belongs to 900.US.5.")).to_be_visible()
    ann.get_by_label("I have checked this case").check()
    save(ann, First_page="3", Last_page="4")
    expect(ann.get_by_text("first page: 3")).to_be_visible()

    ann.goto("/volumes/900/add")
    ann.get_by_label("Caption").fill("LAMP v. POST")
    ann.get_by_label("First page").fill("1")
    press_twice(ann, "Add the case", "Added the case 900.US.1.2.")
    expect(ann.locator("#citation")).to_contain_text("Lamp v. Post, 900 U.S. 1")


def test_deleting_the_full_stop_of_a_real_caption_leaves_the_citation(people, harvest, data, site):
    ann, _ = people
    with (
        pypdfium2.PdfDocument(data / "scotus/volumes/502bv.pdf") as whole,
        pypdfium2.PdfDocument.new() as case,
    ):
        case.import_pages(whole, "1,341-354")
        case.save(file := io.BytesIO())
    serve_volumes(site, {502: file.getvalue()})
    harvest.crawl("scotus", base_url=site.url, status=None)
    ann.goto("/cases/502.US.183/correct")
    caption = ann.get_by_label("Caption").input_value()
    save(ann, Caption=caption.removesuffix("."))
    expect(ann.locator("tbody tr")).to_contain_text([f"Corrected (caption: {caption[:-1]})"])
    ann.goto("/cases/502.US.183")
    expect(ann.locator("#citation")).to_have_text(
        "INS v. National Center for Immigrants’ Rights, Inc., 502 U.S. 183 (1991)"
    )


def test_a_removed_feed_comes_back_with_its_entries_and_health(people):
    ann, ben = both_open(people, "/feeds")
    press(ann, "Pause: Harbour News", "Paused")
    before = ann.locator("#feeds a, #feeds .badge, #feeds .alarm").all_inner_texts()
    ben.get_by_role("link", name="Harbour News").click()
    press_twice(ann, "Remove: Harbour News", "Its documents stay.")
    expect(ben.locator("#stale")).to_contain_text("Updates have stopped")
    press(ben, "Resume: Harbour News", "taken off the list meanwhile")
    expect(ben.locator("tbody tr", has_text="Removed a feed")).to_have_count(1)
    press(ann, "Undo", "Undid 1 decision.")
    expect(ann.locator("#feeds a, #feeds .badge, #feeds .alarm")).to_have_text(before)
    assert {"Paused", "Failing", "the new pier"} < set(before)
