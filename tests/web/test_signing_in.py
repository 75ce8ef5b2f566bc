"""Signing in and out behind HTTPS, and forms that outlive the console."""

from playwright.sync_api import expect

from tests.services.nginx import Nginx
from tests.services.processes import free_port
from tests.web.browsing import browsing, button, press
from tests.web.serving import served, visiting

PASSWORD = "a long pass phrase"
# Chromium itself takes any such name for this machine.
NAME = "library.localhost"


def sign_in(page, password=PASSWORD):
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()


def test_sign_in_copy_a_restart_and_sign_out_behind_nginx(browser, archive, tmp_path, monkeypatch):
    monkeypatch.setenv("HARVESTER_PASSWORD", PASSWORD)
    port = free_port()
    flags = ("--port", str(port), "--allow-host", NAME, "--title", "Mill Library")
    with (
        Nginx(tmp_path / "nginx", NAME, f"http://127.0.0.1:{port}") as proxy,
        browsing(browser, proxy.url) as page,
    ):
        with served(archive, *flags):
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
        with served(archive, *flags):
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


def test_a_form_sent_after_a_restart_keeps_what_was_typed(page, archive):
    flags = ("--port", str(free_port()))
    with served(archive, *flags) as address:
        page.goto(f"{address}/feeds")
        page.get_by_label("Address of a feed").fill("news.example/feed.xml")
    with served(archive, *flags):
        button(page, "Add").click()
        expect(page.locator("main")).to_contain_text("nothing was changed")
        expect(page.get_by_label("Address")).to_have_value("news.example/feed.xml")
        press(page, "Send it again", "Added https://news.example/feed.xml.")


def test_a_stranger_who_sends_a_form_is_not_given_the_token(archive):
    with visiting(archive, password=PASSWORD) as stranger:
        answer = stranger.client.post("/feeds/add", data={"url": "news.example/feed.xml"})
        assert answer.status_code == 403
        assert stranger.client.application.extensions["console"].token not in answer.text
