"""How far a run has come: counted for the catalog, and shown to the operator."""

import asyncio
import logging
import time
from collections import Counter, deque
from pathlib import Path
from typing import Any

from scrapy.crawler import Crawler

from extractors.ocr.languages import advice_on
from harvester.archive.db.catalog import Db
from harvester.archive.ledger import entries, runs
from harvester.crawling.frontier.feeder import Feeder
from harvester.crawling.http.client import Client
from harvester.crawling.run.display import open_display
from harvester.crawling.run.pace import MeteredPool, Pace
from harvester.crawling.services.catalog import CatalogAccess
from harvester.items import Job
from harvester.plural import counted
from harvester.summary import summary_line

logger = logging.getLogger(__name__)

_TROUBLES = ("failed", "quarantined")
_ALARMS_SHOWN = 10


class Progress:
    def __init__(self, spider: str, crawler: Crawler, catalog: CatalogAccess) -> None:
        self._spider = spider
        self._crawler = crawler
        self._catalog = catalog
        self.run_pk = 0
        self._began = time.monotonic()
        # `bytes`, `pages` and `words` added, pages left `unread` for want of OCR, and `troubled_members`.
        self._amounts: Counter[str] = Counter()
        self._swept: Counter[str] = Counter()
        self._counts: Counter[str] = Counter()
        self._previewed: set[str] = set()
        self._missing_languages: set[str] = set()
        self._pace = Pace()
        self._alarm_count = 0
        self._first_alarms: list[str] = []
        self._unreported_alarms: deque[str] = deque()
        self.summary = ""

    @property
    def needs_attention(self) -> bool:
        return bool(self._alarm_count or self._counts["troubled"] or self._amounts["troubled_members"])

    def note_alarm(self, message: str) -> None:
        self._alarm_count += 1
        self._unreported_alarms.append(message)
        if len(self._first_alarms) < _ALARMS_SHOWN:
            self._first_alarms.append(message)

    def note_previewed(self, record_id: str) -> bool:
        """False if it was listed before."""
        known = record_id in self._previewed
        self._previewed.add(record_id)
        return not known

    def note_job(self, job: Job, words: int) -> None:
        if job.outcome in _TROUBLES:
            logger.warning("%s: %s. %s", job.entry.id, job.outcome, job.verdict or job.records[0].reason)
        if job.document is None or job.verdict or job.outcome == "pending":
            return
        self._amounts.update(bytes=job.document.digest.size, words=words)
        for record_id, parent, part in job.document.walk(job.entry.id):
            pages = part.content.pages
            self._amounts.update(pages=len(pages), unread=sum(page.method == "none" for page in pages))
            for code in part.content.metadata.get("missing_ocr_languages", ()):
                logger.warning("%s: %s", record_id, advice_on(code))
                self._missing_languages.add(code)
            if parent and part.status in _TROUBLES:
                logger.warning("%s: %s. %s", record_id, part.status, part.reason)
                self._amounts["troubled_members"] += 1

    def sweep(self, db: Db) -> None:
        self._swept += entries.sweep(db, self.run_pk)

    def count(self, db: Db) -> dict[str, Any]:
        self._counts = self._swept + entries.tally(db, self.run_pk)
        return self._figures()

    def report(self, db: Db, figures: dict[str, Any]) -> None:
        alarms = [self._unreported_alarms.popleft() for _ in range(len(self._unreported_alarms))]
        runs.report(db, self.run_pk, figures, alarms)

    def publish(self, figures: dict[str, Any]) -> None:
        for name, value in (figures | {"alarms": self._alarm_count}).items():
            self._crawler.stats.set_value(f"harvester/{name}", value)

    async def follow(self, feeder: Feeder, pool: MeteredPool) -> None:
        with open_display(self._spider, self._crawler.settings) as show:
            pause = 1.0
            while True:
                await asyncio.sleep(pause)
                began = time.monotonic()
                figures = await self._catalog.read(self.count)
                # Counting half a million tasks is slow, and is then done seldom.
                pause = min(max(1.0, 20 * (time.monotonic() - began)), 15)
                await self._catalog.write(
                    self.report, figures | {"pace": self._measure_pace(figures, feeder, pool)}
                )
                self.publish(figures)
                show(figures)

    def sum_up(self, folder: Path | None, error: Exception | None) -> None:
        """`folder` is the archive's. A dry run has none."""
        figures = self._figures()
        lines = [f"{self._spider}: {summary_line(figures)}"]
        if folder is None:
            lines.append("This was a dry run: nothing was fetched or stored.")
        elif figures["pages"]:
            lines.append(f"Read {counted(figures['pages'], 'page')} into {folder}.")
        if figures["unread"]:
            lines.append(
                f"{counted(figures['unread'], 'page')} needed OCR and got none. Once `harvester doctor` "
                "finds OCR in order, `harvester crawl reprocess -a method=none` mends them."
            )
        lines += map(advice_on, sorted(self._missing_languages))
        if self._counts["troubled"] or self._amounts["troubled_members"]:
            lines.append("Some files failed or are in quarantine: see `harvester review list`.")
        lines += [f"Alarm: {alarm}" for alarm in self._first_alarms if alarm != str(error)]
        if self._alarm_count > _ALARMS_SHOWN:
            lines.append(f"The log has {counted(self._alarm_count - _ALARMS_SHOWN, 'more alarm')}.")
        self.summary = "\n".join(lines)

    def _measure_pace(self, figures: dict[str, Any], feeder: Feeder, pool: MeteredPool) -> dict[str, Any]:
        amounts = {"documents": self._counts["worked"], "bytes": figures["bytes"], "words": figures["words"]}
        waits_for_ocr = feeder.waits_for_reading and pool.is_busy_with_ocr
        self._pace.note(figures["seconds"], amounts, waits_for_ocr=waits_for_ocr)
        stalled = {"stalled_seconds": Client.of(self._crawler).flow.stalled_seconds}
        return self._pace.figures(min(figures["pending"], feeder.most_left)) | stalled

    def _figures(self) -> dict[str, Any]:
        outcomes = {outcome: self._counts[outcome] for outcome in runs.OUTCOMES}
        outcomes["pending"] += len(self._previewed)
        amounts = {name: self._amounts[name] for name in ("bytes", "pages", "words", "unread")}
        seconds = round(time.monotonic() - self._began, 1)
        return {"listed": sum(outcomes.values()), **outcomes, **amounts, "seconds": seconds}
