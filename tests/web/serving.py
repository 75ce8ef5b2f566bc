"""The console, as a real server or behind a test client."""

import re
import shutil
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

import lxml.html

from harvester.archive import Archive
from harvester.web.access import Access
from harvester.web.app import open_console
from tests import forked
from tests.crawling.harness import wait_until


@contextmanager
def served(archive, *flags):
    """Runs `harvester serve`, and gives its address. What it prints goes to files beside the archive."""
    outputs = Path(mkdtemp(prefix="serve-", dir=archive.parent))
    (printed := outputs / "output").touch()
    with forked.started(outputs, ["serve", "--port", "0", "--archive", str(archive), *flags]) as server:
        wait_until(lambda: printed.read_text().endswith("\n") or not server.is_alive())
        assert server.is_alive(), (outputs / "log").read_text()
        try:
            yield re.search(r"http://[^/]+", printed.read_text())[0]
        finally:
            server.terminate()
            server.join()


def said_at_start(archive):
    """By the consoles that have served it."""
    return "".join(log.read_text() for log in archive.parent.glob("serve-*/log"))


@contextmanager
def visiting(archive, **access):
    with Archive(archive) as opened, open_console(opened, Access(**access)) as app:
        yield Visitor(app.test_client())


def copy_of(archive, folder):
    return shutil.copytree(archive, folder / "archive")


class Visitor:
    """Someone whose browser runs no JavaScript. `page` is what it shows."""

    def __init__(self, client):
        self.client = client

    def go(self, address, status=200):
        return self._show(self.client.get(address, follow_redirects=True), status)

    def follow(self, words):
        return self.go(self.link(words))

    def link(self, words):
        return next(link for link in self.page.iter("a") if words in link.text_content()).get("href")

    def press(self, name, status=200, **typed):
        """The first button whose label, or else whose text, starts so."""
        buttons = self.page.iter("button")
        button = next(each for each in buttons if each.get("aria-label", each.text).startswith(name))
        form = self.page.get_element_by_id(button.get("form", ""), None)
        form = next(button.iterancestors("form")) if form is None else form
        own = {button.get("name"): button.get("value")} if button.get("name") else {}
        fields = dict(form.form_values()) | own | typed
        address = button.get("formaction") or form.action or self.address
        return self._show(self.client.post(address, data=fields, follow_redirects=True), status)

    def texts(self, xpath):
        return [" ".join(each.text_content().split()) for each in self.page.xpath(xpath)]

    def _show(self, response, status):
        assert response.status_code == status, response.text[-1500:]
        self.address = response.request.url
        self.page = lxml.html.fromstring(response.text, base_url=self.address)
        self.page.make_links_absolute()
        (self.text,) = self.texts("//main")
        return self.text
