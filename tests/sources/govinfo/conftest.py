from functools import partial

import pytest

from tests.sites.govinfo import Govinfo


@pytest.fixture
def govinfo():
    with Govinfo() as site:
        yield site


@pytest.fixture
def gpo(harvest, govinfo):
    """Crawls the imitation; one committee and one Congress, unless told otherwise."""
    return partial(harvest.crawl, "gpo", base_url=govinfo.url, committees="senate-finance", congresses=118)
