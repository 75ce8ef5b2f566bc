"""Breaks a crawl, runs the same command again, and compares the archive with that of an unbroken run."""

import os
import shutil
import signal
import time
from contextlib import suppress

import psutil

from harvester.errors import Exit
from tests import forked
from tests.crawling.harness import wait_until
from tests.faults.databases import Snapshot
from tests.faults.injection import SIGNALS, Fault
from tests.faults.state import holdings, survey


class Trial:
    def __init__(self, scene, site, folder):
        self._site, self._folder, self.archive = site, folder, folder / "archive"
        self.archive.mkdir(exist_ok=True)
        self._command = scene(site, folder)
        self._beginning = shutil.copytree(self.archive, folder / "beginning")
        self._database = Snapshot()
        self._is_first_crawl = not any(self._beginning.iterdir())
        _, self._faults_before = self._survey()
        forked.warm_up()
        began = time.monotonic()
        self._unbroken = self.run()
        self._seconds = time.monotonic() - began
        self._wanted = holdings(self.archive)
        assert self._wanted["records"] and not self._wanted["findings"], self._unbroken.log

    def reset(self):
        for each in self.archive.iterdir():
            shutil.rmtree(each) if each.is_dir() else each.unlink()
        shutil.copytree(self._beginning, self.archive, dirs_exist_ok=True)
        self._database.restore()

    def run(self, fault=None):
        return forked.run(self._folder, self._command, fault)

    def break_every_step(self, manner):
        """Gives the steps."""
        report, steps = self._folder / "hit", []
        while True:
            number = len(steps) + 1
            self.reset()
            report.unlink(missing_ok=True)
            ending = self.run(Fault(number, manner))
            if not report.exists():
                return steps
            steps.append(report.read_text())
            try:
                self.check_ending(ending, manner)
                self.check_recovery()
            except AssertionError as error:
                error.add_note(f"At step {number}, {steps[-1]}, the run said:\n{ending.log}")
                raise

    def signal_at_random(self, manner, times, chance):
        """Up to three runs in a row are hit, so that recovery is too. One that ends first does not count."""
        while times:
            self.reset()
            for hits in range(min(chance.randint(1, 3), times)):
                began = time.monotonic()
                with forked.started(self._folder, self._command) as process:
                    process.join(chance.random() * self._seconds)
                    with suppress(ProcessLookupError):
                        os.killpg(process.pid, SIGNALS[manner])
                    ending = forked.ending_of(process, self._folder)
                if ending.status in (Exit.OK, self._unbroken.status):
                    if not hits:
                        # The machine has become less busy.
                        self._seconds = time.monotonic() - began
                    break
                self.check_ending(ending, manner)
                times -= 1
            self.check_recovery()

    def check_ending(self, ending, manner):
        assert "Traceback" not in ending.log
        if manner == "kill":
            assert ending.status == -signal.SIGKILL
        elif manner == "ctrl-c":
            # It may have had nothing left to do.
            assert ending.status in (Exit.COULD_NOT_RUN, self._unbroken.status)
        else:
            assert ending.status == Exit.COULD_NOT_RUN
            assert ending.log.splitlines()[-1].endswith("run the command again.")
        wait_until(lambda: not self._survivors())

    def check_recovery(self):
        stored, faults = self._survey()
        assert faults <= self._faults_before
        self._site.visits.clear()
        ending = self.run()
        # A document that always fails may have used up its attempts, and is then no news.
        assert ending.status in (Exit.OK, self._unbroken.status), ending.log
        assert holdings(self.archive) == self._wanted
        if self._is_first_crawl:
            assert not stored & {f"shelf{visit.path}" for visit in self._site.visits}

    def _survey(self):
        # On a copy, because to open the catalog is to recover it, which is for the crawl to do.
        shutil.rmtree(self._folder / "copy", ignore_errors=True)
        return survey(shutil.copytree(self.archive, self._folder / "copy"))

    def _survivors(self):
        others = (each for each in psutil.process_iter(["cwd"]) if each.pid != os.getpid())
        return [each for each in others if each.info["cwd"] == str(self._folder)]
