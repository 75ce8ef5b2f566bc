import fcntl
import os
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from harvester.crawling.http.chromium import REMEDY, find_chromium
from tests.web.browsing import browsing
from tests.web.serving import copy_of, served, visiting
from tests.web.shelves import fill


@pytest.fixture(scope="session")
def shelves(tmp_path_factory):
    """The filled archive, made once for all of xdist's workers. Only copies of it may be changed."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "shelves"
    folder.mkdir(exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "template").exists():
            fill(folder).rename(folder / "template")
    return folder / "template"


@pytest.fixture
def archive(shelves, tmp_path):
    """A copy of it, where the fixture `harvest` works."""
    return copy_of(shelves, tmp_path)


@pytest.fixture
def visitor(archive):
    with visiting(archive) as someone:
        yield someone


@pytest.fixture(scope="module")
def reader(shelves, tmp_path_factory):
    """A visitor who changes nothing."""
    with visiting(copy_of(shelves, tmp_path_factory.mktemp("reader"))) as someone:
        yield someone


@pytest.fixture(scope="session")
def files(shelves):
    """How the id of each local file starts."""
    return f"files{shelves.parent}/in"


@pytest.fixture(scope="package")
def browser():
    """Not for the whole session, as other tests cannot start an event loop while Playwright has one."""
    program = find_chromium(None)
    assert program, f"Chromium is missing: {REMEDY}"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    with browsing(browser) as opened:
        yield opened


@pytest.fixture(scope="package")
def console(browser):
    """`with console(archive, *flags) as page` runs `harvester serve`, and gives a page at its address."""

    @contextmanager
    def opened(archive, *flags):
        with served(archive, *flags) as address, browsing(browser, address) as its_page:
            yield its_page

    return opened
