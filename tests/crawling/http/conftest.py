import pytest

from tests.faults.forked import ForkedHarvest


@pytest.fixture
def harvest(tmp_path):
    return ForkedHarvest(tmp_path)
