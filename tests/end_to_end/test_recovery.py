"""However a crawl is broken, the same command ends with the archive that an unbroken run gives.

`python -m benchmarks.faults` tries every scene in every manner.
"""

import random
import sys

import pytest

from tests.faults import full_disk, scenes
from tests.faults.trials import Trial

pytestmark = [pytest.mark.skipif(sys.platform != "linux", reason="needs /proc"), pytest.mark.timeout(900)]


@pytest.mark.parametrize(
    ("scene", "manner"),
    [(scenes.first_crawl, "once"), (scenes.new_version, "kill"), (scenes.repair, "for-good")],
)
def test_every_write_rename_and_commit_may_fail(site, tmp_path, scene, manner):
    steps = Trial(scene, site, tmp_path).break_every_step(manner)
    kinds = [step.split()[0] for step in steps]
    assert {"create", "write", "fsync", "rename", "commit"} <= set(kinds)
    # A power cut must find the bytes on the disk before the name, and the name before the row.
    for at in (at for at, kind in enumerate(kinds) if kind == "rename"):
        assert [kind for kind in kinds[:at] if kind != "commit"][-1] == "fsync"
        assert "commit" in kinds[kinds.index("fsync", at) :]


@pytest.mark.parametrize("manner", ["kill", "ctrl-c"])
def test_a_crawl_may_be_ended_at_any_moment(site, tmp_path, manner, either_database):
    Trial(scenes.mixed_shelf, site, tmp_path).signal_at_random(
        manner, 2 if either_database else 4, random.Random(9)
    )


def test_a_full_disk_stops_the_run_and_costs_nothing(tmp_path):
    if not full_disk.is_possible(tmp_path):
        pytest.skip("this machine allows no private mounts")
    last_words = full_disk.fill(tmp_path, 3)
    assert len(last_words) == 3
    assert all("room" in words for words in last_words)
