"""What `status --check` reports: runs that failed, died, stall or are overdue."""

import time

from harvester.archive.db.catalog import Db
from harvester.archive.ledger import runs
from harvester.clock import epoch_seconds
from harvester.summary import readable_duration, summary_line

_A_DAY = 24 * 3600
_LONGEST_SILENCE = 1800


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


def _stalled_seconds(run: runs.RunRecord, age: float) -> float:
    """Its downloads only drip, or its process hangs and reports no more."""
    return age if age > _LONGEST_SILENCE else float(run.progress.get("pace", {}).get("stalled_seconds", 0))
