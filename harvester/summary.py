"""Runs in words, for the end of a crawl, `status` and the console."""

import time
from collections.abc import Mapping
from typing import Any

from harvester.archive.db.catalog import Db
from harvester.archive.ledger import runs
from harvester.clock import epoch_seconds
from harvester.plural import counted

_A_DAY = 24 * 3600
_LONGEST_SILENCE = 1800


def summary_line(figures: Mapping[str, Any]) -> str:
    """Accounts for every top-level document of a run."""
    terms = (f"{figures.get(name, 0)} {name.replace('pending', 'still pending')}" for name in runs.OUTCOMES)
    return f"{figures.get('listed', 0)} listed = {' + '.join(terms)}"


def readable_size(size: float) -> str:
    for unit in ("bytes", "kB", "MB", "GB"):
        if size < 1000:
            return f"{size:.{0 if unit == 'bytes' else 1}f} {unit}"
        size /= 1000
    return f"{size:,.1f} TB"


def readable_duration(seconds: float) -> str:
    for unit, length in (("days", _A_DAY), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.0f} s"


def pace_lines(figures: Mapping[str, Any], free_bytes: int | None) -> list[str]:
    """What a run has added; and while it lasts, how fast it goes and what stands in its way."""
    lines = []
    if figures.get("bytes"):
        text = f"{counted(figures['pages'], 'page')}, {counted(figures['words'], 'word')}"
        lines.append(
            f"Read {text}, {readable_size(figures['bytes'])} in {readable_duration(figures['seconds'])}"
        )
    if "pace" not in figures:
        return lines
    hourly, left = figures["pace"]["per_hour"], figures["pace"]["seconds_left"]
    rate = f"{hourly['documents']:,} documents, {hourly['words']:,} words, {readable_size(hourly['bytes'])}"
    lines.append(f"Lately {rate} an hour" + (f"; about {readable_duration(left)} left" if left else ""))
    if left and free_bytes is not None and hourly["bytes"] * left / 3600 > free_bytes:
        full_in = readable_duration(3600 * free_bytes / hourly["bytes"])
        lines.append(f"At this rate the disk is full in {full_in} or less, before the crawl ends.")
    if figures["pace"]["waits_for_ocr"]:
        lines.append(
            "OCR holds this crawl back. Give it more HARVESTER_WORKERS, or crawl with HARVESTER_OCR=never "
            "and run `harvester crawl reprocess -a method=none` later."
        )
    return lines


def _stalled_seconds(run: runs.RunRecord, age: float) -> float:
    """Its downloads only drip, or its process hangs and reports no more."""
    return age if age > _LONGEST_SILENCE else float(run.progress.get("pace", {}).get("stalled_seconds", 0))


def problems_of_runs(db: Db, spiders: tuple[str, ...], max_age: float | None) -> list[str]:
    """Judges each spider's latest run, and the latest with each other selection if that is recent.

    So a good run does not hide another job's failure, and an old one-off is not held against the archive.
    """
    problems, seen = [], set()
    for run in runs.latest_of_each_scope(db):
        if spiders and run.spider not in spiders:
            continue
        age = time.time() - epoch_seconds(run.seen_at)
        is_latest = run.spider not in seen
        seen.add(run.spider)
        name = f"Run {run.pk} of {run.spider}" + (f" (job {run.job})" if run.job else "")
        # Nobody repeats a command that was refused, so any later run of the spider settles it.
        counts = is_latest or (age <= (max_age or _A_DAY) and run.scope != runs.refused_scope(run.spider))
        if counts and run.state == "died":
            problems.append(f"{name} died; its last sign of life was at {run.seen_at}.")
        elif counts and run.exit_status:
            reason = next(iter(runs.alarms_of(db, run.pk)), summary_line(run.progress))
            problems.append(f"{name} {run.state} with status {run.exit_status}: {reason}")
        elif counts and 2 * run.progress.get("failed", 0) > run.progress.get("listed", 0):
            # A run that only lists what earlier runs gave up has the status 0.
            problems.append(
                f"{name} left most of its documents failed: {summary_line(run.progress)}. "
                "`harvester review list` has the reasons, and `harvester review retry` tries them again."
            )
        elif run.state == "running" and (stalled := _stalled_seconds(run, age)):
            problems.append(f"{name} has made no progress for {readable_duration(stalled)}. See its log.")
        if is_latest and max_age is not None and age < -runs.CLOCK_SLACK_SECONDS:
            problems.append(
                f"{run.spider} may be overdue: a wrong clock has dated its last run {run.seen_at}."
            )
        if is_latest and max_age is not None and age > max_age:
            problems.append(f"{run.spider} is overdue: it last ran at {run.seen_at}.")
    problems += [f"{spider} has never run." for spider in spiders if spider not in seen]
    return problems if seen or spiders else ["No crawl has run."]
