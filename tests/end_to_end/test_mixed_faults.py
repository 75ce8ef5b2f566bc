"""`python -m benchmarks.faults web` tries many seeds."""

import sys

import pytest

from tests.faults.mixed import run_trial

pytestmark = [pytest.mark.skipif(sys.platform != "linux", reason="forks"), pytest.mark.timeout(900)]


def test_a_site_with_every_fault_gives_the_same_archive_or_names_the_difference(tmp_path, either_database):
    assert "the same" in run_trial(tmp_path, seed=2 if either_database else 1)
