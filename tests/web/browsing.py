"""Pages in real Chromium, and what a person does on them."""

from contextlib import contextmanager

from playwright.sync_api import expect

PATIENCE = 90_000

expect.set_options(timeout=PATIENCE)


@contextmanager
def browsing(browser, address=None):
    """A page with its own cookies. It may not raise errors, break the content policy or leave the site."""
    faults, own = [], address or "http://127.0.0.1:"
    with browser.new_context(
        base_url=address, ignore_https_errors=True, permissions=["clipboard-read", "clipboard-write"]
    ) as context:
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        yield page
    assert not faults


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name, expected):
    with page.expect_navigation():
        button(page, name).first.click()
    expect(page.get_by_role("status")).to_contain_text(expected)


def follow(page, words):
    """Gives the text of the page that the link leads to."""
    with page.expect_navigation():
        page.get_by_role("link", name=words).first.click()
    return page.inner_text("main")


def go(page, address, status=200):
    """Gives the page's text."""
    assert page.goto(address).status == status, address
    return page.inner_text("main")
