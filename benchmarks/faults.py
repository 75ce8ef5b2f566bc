"""Breaks crawls in every way that the tests know, far more often than they do. Linux only.

After each fault the same command must end with the archive that an unbroken run gives.
"""

import argparse
import os
import random
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.faults import full_disk, mixed, scenes
from tests.faults.injection import MANNERS, SIGNALS
from tests.faults.trials import Trial
from tests.services.postgres import running_postgres
from tests.sites.server import Site


@contextmanager
def _stage() -> Iterator[tuple[Site, Path]]:
    with Site() as site, tempfile.TemporaryDirectory(prefix="harvester-faults-") as folder:
        yield site, Path(folder).resolve()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trial", choices=[*SIGNALS, "disk", "steps", "web"])
    parser.add_argument("--times", type=int, default=100, help="for all but steps (default: 100)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--postgres", action="store_true", help="for kill, ctrl-c and web")
    given = parser.parse_args()
    if given.postgres and given.trial in ("disk", "steps"):
        parser.error(f"{given.trial} breaks SQLite's own files, and so cannot run on PostgreSQL")
    with ExitStack() as resources:
        if given.postgres:
            os.environ["HARVESTER_DATABASE_URL"] = resources.enter_context(running_postgres()).new_database()
        _run(given)


def _run(given: argparse.Namespace) -> None:
    if given.trial == "web":
        for seed in range(given.seed, given.seed + given.times):
            with _stage() as (_, folder):
                outcome = mixed.run_trial(folder, seed)
            print(f"seed {seed}: {outcome}", flush=True)
        return
    if given.trial == "steps":
        for scene in scenes.SMALL_SCENES:
            for manner in MANNERS:
                with _stage() as stage:
                    steps = Trial(scene, *stage).break_every_step(manner)
                print(f"{scene.__name__}, {manner}: recovered at all {len(steps)} steps", flush=True)
        return
    with _stage() as (site, folder):
        if given.trial == "disk":
            full_disk.fill(folder, given.times)
        else:
            trial = Trial(scenes.mixed_shelf, site, folder)
            trial.signal_at_random(given.trial, given.times, random.Random(given.seed))
    print(f"{given.trial}: recovered all {given.times} times")


if __name__ == "__main__":
    main()
