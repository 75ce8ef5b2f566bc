"""Signing in and out behind HTTPS, and forms that outlive the console."""

import pytest
from playwright.sync_api import expect

from tests.services.nginx import Nginx
from tests.services.processes import free_port
from tests.web.serving import served, visiting
from tests.web.test_browser import PATIENCE, browser  # noqa: F401

PASSWORD = "a long pass phrase"
# Chromium itself takes any such name for this machine.
NAME = "library.localhost"


@pytest.fixture
def page(browser):  # noqa: F811
    with browser.new_context(
        ignore_https_errors=True, permissions=["clipboard-read", "clipboard-write"]
    ) as context:
        context.set_default_timeout(PATIENCE)
        yield context.new_page()


def sign_in(page, password=PASSWORD):
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()


def test_sign_in_copy_a_restart_and_sign_out_behind_nginx(page, archive, tmp_path):
    port = free_port()
    flags = ("--port", str(port), "--allow-host", NAME, "--title", "Mill Library")
    with Nginx(tmp_path / "nginx", NAME, f"http://127.0.0.1:{port}") as proxy:
        with served(archive, *flags, HARVESTER_PASSWORD=PASSWORD):
            page.goto(case := f"{proxy.url}/cases/900.US.1")
            sign_in(page)
            expect(page).to_have_url(case)
            assert [each["secure"] for each in page.context.cookies()] == [True]
            expect(page.locator("meta[name=citation_public_url]")).to_have_attribute("content", case)
            page.get_by_role("button", name="Copy the citation").click()
            expect(page.get_by_role("button", name="Copied")).to_be_visible()
            assert page.evaluate("navigator.clipboard.readText()") == "Abel v. Baker, 900 U.S. 1 (2031)"
            page.get_by_role("link", name="Correct").click()
            page.get_by_label("Docket", exact=True).fill("91-111")
            watching = page.context.new_page()
            watching.goto(f"{proxy.url}/watch")
        expect(watching.locator("#stale")).to_contain_text("Updates have stopped")
        with served(archive, *flags, HARVESTER_PASSWORD=PASSWORD):
            expect(watching.locator("#stale")).to_contain_text("sign in again")
            page.get_by_role("button", name="Save").click()
            sign_in(page, "a wrong guess")
            expect(page.get_by_role("alert")).to_contain_text("not the password")
            expect(page.get_by_label("Docket")).to_have_value("91-111")
            sign_in(page)
            expect(page.get_by_role("status")).to_contain_text("Corrected 900 U.S. 1.")
            expect(page.get_by_text("Corrected (docket: 91-111)")).to_be_visible()
            expect(watching.locator("#stale")).to_be_hidden()

            copied = page.context.cookies()
            page.get_by_role("button", name="Sign out").click()
            expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
            page.context.add_cookies(copied)
            page.goto(case)
            expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_a_form_sent_after_a_restart_keeps_what_was_typed(archive):
    with visiting(archive) as before:
        before.go("/feeds")
    with visiting(archive) as after:
        after.page = before.page
        assert "nothing was changed" in after.press("Add", 403, url="news.example/feed.xml")
        assert after.page.xpath("//input[@name='url']/@value") == ["news.example/feed.xml"]
        assert "Added https://news.example/feed.xml." in after.press("Send it again")


def test_a_stranger_who_sends_a_form_is_not_given_the_token(archive):
    with visiting(archive, password=PASSWORD) as stranger:
        answer = stranger.client.post("/feeds/add", data={"url": "news.example/feed.xml"})
        assert answer.status_code == 403
        assert stranger.client.application.extensions["console"].token not in answer.text
