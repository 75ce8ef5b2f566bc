from functools import partial

import pytest

from tests.faults.forked import ForkedHarvest
from tests.sites.govinfo import Govinfo


@pytest.fixture
def harvest(tmp_path):
    """These crawls are many and short, so imports would be most of their cost."""
    return ForkedHarvest(tmp_path)


@pytest.fixture
def govinfo():
    with Govinfo() as site:
        yield site


@pytest.fixture
def gpo(harvest, govinfo):
    """Crawls the imitation; one committee and one Congress, unless told otherwise."""
    return partial(harvest.crawl, "gpo", base_url=govinfo.url, committees="senate-finance", congresses=118)
