"""The real server in real Chromium."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.web.serving import copy_of, served
from tests.web.shelves import SCRIPT

VIEWS = (
    "/",
    "/search?q=Abel&source=scotus",
    "/documents/scotus/900bv?go=1&q=Abel",
    "/provenance/{files}/box.zip",
    "/volumes/900",
    "/cases/900.US.1",
    "/cases/900.US.1/correct",
    "/review",
    "/review/failed",
    "/review/decisions",
    "/changes",
    "/watch",
    "/watch/3",
    "/feeds",
    "/feeds/1",
    "/nothing",
)


@pytest.fixture(scope="module")
def unchanging(shelves, tmp_path_factory):
    with served(copy_of(shelves, tmp_path_factory.mktemp("unchanging"))) as address:
        yield address


@pytest.fixture
def own(archive):
    with served(archive) as address:
        yield address


def tab_to(page, target):
    for _ in range(40):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail("the keyboard cannot reach it")


def test_search_and_read_by_keyboard(page, unchanging):
    page.goto(unchanging)
    page.keyboard.type('/"lighthouse keeper"\n')
    page.wait_for_url("**/search?q=%22lighthouse+keeper%22")
    tab_to(page, page.get_by_role("link", name="Hearing on lights"))
    page.keyboard.press("Enter")
    page.wait_for_url("**page=2*")
    expect(page.locator(".text mark")).to_have_text("lighthouse keeper")
    assert page.get_by_alt_text("Picture of page 2").evaluate("picture => picture.naturalWidth") > 500
    page.keyboard.press("ArrowRight")
    expect(page.locator(".text")).to_have_text("It adjourned.")


def test_a_citation_is_copied(page, unchanging):
    page.goto(f"{unchanging}/cases/900.US.1")
    page.get_by_role("button", name="Copy the citation").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "Abel v. Baker, 900 U.S. 1 (2031)"


@pytest.mark.parametrize(("width", "form"), [(1200, ""), (390, ""), (1200, "?form=printed")])
def test_a_citation_has_the_pin_and_the_writing_in_view(page, unchanging, width, form):
    page.set_viewport_size({"width": width, "height": 300})
    page.goto(f"{unchanging}/cases/900.US.1{form}#p4")
    assert page.locator(".flowing").count() == (not form)
    cited = "Abel v. Baker, 900 U.S. 1, 4 (2031) (South, J., concurring in part and dissenting in part)"
    expect(page.locator("#citation")).to_have_text(cited)
    page.get_by_role("button", name="Copy the citation").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == cited
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator("#citation")).to_have_text("Abel v. Baker, 900 U.S. 1 (2031)")
    page.goto(f"{unchanging}/cases/900.US.1301{form}")
    expect(page.locator("#citation")).to_have_text(
        "Gray v. Hale, 900 U.S. 1301 (2031) (North, J., in chambers)"
    )


def test_harvested_markup_is_shown_as_text_and_never_runs(page, unchanging):
    page.goto(f"{unchanging}/search?q=trap")
    page.get_by_role("link", name=SCRIPT).click()
    expect(page.locator(".text")).to_contain_text(SCRIPT)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert SCRIPT in download.value.path().read_text()
    assert page.evaluate("window.ran") is None


def test_a_corrected_case_outlives_reprocessing_and_can_be_undone(page, own, harvest):
    page.goto(f"{own}/review")
    page.get_by_role("link", name="Proofread: Abel v. Baker").click()
    page.get_by_label("Docket", exact=True).fill("30-999")
    page.get_by_role("button", name="Last page").click()
    expect(page.get_by_alt_text("Picture of page 4")).to_be_visible()
    page.get_by_label("I have checked this case").check()
    page.get_by_label("Last page").press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Corrected 900 U.S. 1.")

    harvest.crawl("reprocess", source="scotus", status=None)
    assert "Abel v. Baker" in harvest.run("search", "No. 30-999").stdout
    page.goto(f"{own}/review/cases")
    expect(page.get_by_text("Abel v. Baker")).to_have_count(0)
    page.get_by_role("link", name="Decisions").click()
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("link", name="Flagged cases").click()
    expect(page.get_by_role("link", name="Proofread: Abel v. Baker")).to_be_visible()


def test_a_file_is_released_by_keyboard(page, own, harvest):
    page.goto(f"{own}/review/quarantined")
    expect(page.locator(".claims b")).to_have_text(["PDF", "Web page"])
    tab_to(page, page.get_by_role("button", name="Release: notice.pdf"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Released notice.pdf.")
    harvest.crawl("worker", source="files")
    page.goto(f"{own}/search?q=ferry")
    expect(page.locator(".snippet")).to_have_text("The ferry is cancelled.")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 320)])
def test_every_view_fits_the_screen_and_passes_axe(page, unchanging, files, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    faults = []
    for view in VIEWS:
        page.goto(unchanging + view.format(files=files))
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append((view, "too wide"))
        found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response
        faults += [(view, each["id"], each["nodes"][0]["html"]) for each in found["violations"]]
    assert not faults
    lightness = page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")
    assert (lightness < 60) == (scheme == "dark")


def test_after_back_the_form_shows_the_search_that_is_on_the_page(page, unchanging):
    page.goto(f"{unchanging}/search?q=lighthouse")
    page.get_by_role("searchbox").fill("needle")
    page.keyboard.press("Enter")
    page.wait_for_url("**q=needle")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("lighthouse")
