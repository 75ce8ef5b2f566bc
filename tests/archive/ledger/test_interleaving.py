"""A seeded model: decisions, undoing, listings and a watching worker's steps, in any order.

The catalog, the ledger and the recording are real. The site and the stages between claim and record are not.
"""

import random
from collections import Counter
from contextlib import suppress

import pytest

from extractors.digests import digest_file
from extractors.model import Content, Document, Page, TypeClaims
from harvester.archive import Archive, decisions
from harvester.archive.audit import consistency
from harvester.archive.ledger import entries, listing, runs
from harvester.archive.recording import REJECTED, Recording
from harvester.archive.records import retrieval
from harvester.archive.records.filters import Filters
from harvester.archive.removal import withdrawing
from harvester.archive.review import ocr_requests, queue, undoing
from harvester.items import Capture, Failed, Job, ListedDocument, OutOfBounds, Quarantined, Unchanged

ID, PAGES, STEPS = "model/report", (1, 2, 3), 45
PDF = TypeClaims(content="application/pdf")


class Model:
    """One document. What the site gives changes at random, and `doubtful` bytes are quarantined."""

    def __init__(self, db, folder, seed):
        self.db, self.folder, self.random = db, folder, random.Random(seed)
        self.run = runs.begin(db, "worker", "worker ", {}, None, "")
        self.entry, self.story, self.files = None, [], {}
        # The decisions that were made before the last download that counted was claimed.
        self.downloaded_after = 0
        self.list()

    def step(self):
        steps = [self.claim, self.finish] * 3 + [self.list, self.ask_for_ocr, self.undo, self.settle] * 2
        step = self.random.choice([*steps, self.withdraw])
        self.story.append((step.__name__, step()))

    def list(self):
        lister = listing.Lister(run_pk=self.run, scope="model ", tags=[], refresh=True, list_only=False)
        entries.sweep(self.db, self.run)
        listed = ListedDocument(source="model", key="report", url="http://site.invalid/report")
        listing.enter(self.db, lister, [listed], public_only=False)

    def claim(self):
        if self.entry is None:
            entries.sweep(self.db, self.run)
            entries.adopt(self.db, self.run, entries.Backlog(), rested=True)
            lanes = entries.open_lanes(self.db, self.run, None)
            (self.entry,) = entries.claim(self.db, self.run, lanes, lambda lane: 1, 1) or [None]
            self.claimed_after = decisions.last_number(self.db)
        return self.entry and self.entry.action

    def finish(self):
        if self.entry is None:
            return None
        job, self.entry = Job(self.entry, self.folder), None
        try:
            self._work(job)
        except (Failed, OutOfBounds, Quarantined, Unchanged) as verdict:
            job.verdict = verdict
        outcome = Recording(job, max_attempts=3).commit(self.db, self.run)
        if outcome != "pending" and job.entry.action != "reread":
            self.downloaded_after = self.claimed_after
        return outcome

    def _work(self, job):
        entry = job.entry
        if entry.reread_pk:
            file = self.files[retrieval.version(self.db, entry.reread_pk).sha256]
        elif (kind := self.random.choice(["down", "good", "doubtful", "doubtful"])) == "down":
            raise Failed("The site is down.")
        else:
            (file := self.folder / f"{kind} {len(self.files)}").write_text(file.name)
        digest = digest_file(file)
        self.files[digest.sha256] = file
        job.claims = PDF
        job.capture = Capture(file=file, digest=digest, url=entry.url, name="report.pdf")
        job.capture.captured_at = f"2030-01-01T00:00:{file.name.split()[1]:0>2}Z"
        if file.name.startswith("doubtful") and not job.is_released:
            raise OutOfBounds(REJECTED) if digest.sha256 in entry.rulings.rejected else Quarantined("Doubt.")
        asked = entry.rulings.ocr.get(digest.sha256, {})
        pages = [Page(each, file.name, method="ocr" if asked.get(each) else "text") for each in PAGES]
        job.document = Document("report.pdf", file, digest, PDF)
        job.document.content = Content(page_count=len(pages), pages=pages)

    def settle(self):
        for matter in list(queue.matters(self.db, queue.Selection())):
            verdicts = [queue.retry, queue.reject] + [queue.release] * 2 * (matter.status == "quarantined")
            verdict = self.random.choice(verdicts)
            return verdict.__name__, verdict(self.db, matter)
        return None

    def ask_for_ocr(self):
        if self.record().status == "stored":
            return ocr_requests.add(self.db, ID, [self.random.choice(PAGES)])
        return None

    def withdraw(self):
        if self.record().status != "withdrawn":
            return withdrawing.withdraw(self.db, *withdrawing.targets(self.db, [ID], Filters()))
        return self.undo()

    def undo(self):
        if standing := decisions.since(self.db, 0):
            with suppress(decisions.OvertakenError):
                return undoing.undo(self.db, self.random.choice([*standing, *standing[-1:] * 3]).pk).pk
        return None

    def record(self):
        return retrieval.record(self.db, ID, with_pages=True)

    def check_at_once(self):
        """What must hold after every step."""
        record, standing = self.record(), decisions.since(self.db, 0)
        is_withdrawn = any(each.kind == "withdraw" for each in standing)
        assert (record.status == "withdrawn") == is_withdrawn
        if record.status != "stored":
            assert not record.pages
        elif record.pages[0].text.startswith("doubtful"):
            assert any(each.kind == "release" and each.value["sha256"] == record.sha256 for each in standing)
        verdicts = [each for each in standing if each.kind in undoing.VERDICTS]
        if verdicts and verdicts[-1].kind == "reject" and not is_withdrawn:
            has_held = any(each.number for each in retrieval.history(self.db, ID))
            assert has_held or record.status == "skipped"

    def check_in_the_end(self):
        """Without any time passing, the worker does all that people have asked for."""
        for each in [each for each in decisions.since(self.db, 0) if each.kind == "withdraw"]:
            undoing.undo(self.db, each.pk)
        while self.claim():
            self.story.append(("finish", self.finish()))
        self.check_at_once()
        record, standing = self.record(), decisions.since(self.db, 0)
        good = [each for each in retrieval.history(self.db, ID) if each.number]
        for each in standing:
            if each.kind == "retry":
                assert self.downloaded_after >= each.pk
            elif each.kind == "release":
                released = self.files[each.value["sha256"]].name.split()[1]
                assert any(int(self.files[it.sha256].name.split()[1]) >= int(released) for it in good)
        if good:
            assert (record.status, record.sha256) == ("stored", good[-1].sha256)
        asked = (each.value for each in standing if each.kind == "ocr")
        wanted = {each["page"] for each in asked if each["sha256"] == record.sha256 and record.pages}
        assert {page.number for page in record.pages if page.method == "ocr"} == wanted
        assert "waiting" not in {each.outcome for each in ocr_requests.latest(self.db, 99)}
        assert list(consistency.contradictions(self.db)) == []
        return Counter(each.kind for each in standing)


def test_no_decision_is_lost_or_late(either_database, tmp_path):
    kept = Counter()
    with Archive(tmp_path / "archive", create=True) as archive:
        for seed in range(40):
            # PostgreSQL is slower, so it stops once every kind of decision has been tried.
            if either_database and seed >= 8 and len(kept) == 4:
                break
            with archive.catalog.write() as db:
                model = Model(db, tmp_path, seed)
                try:
                    for _ in range(STEPS):
                        model.step()
                        model.check_at_once()
                    kept += model.check_in_the_end()
                except AssertionError as error:
                    pytest.fail(f"Seed {seed}: {error}\n{[each for each in model.story if each[1]]}")
                db.rollback()
    assert kept.keys() == {"release", "reject", "retry", "ocr"}
