"""Runs in words, for the end of a crawl, `status` and the console."""

from collections.abc import Mapping
from typing import Any

from harvester.archive.ledger import runs
from harvester.plural import counted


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
    for unit, length in (("days", 24 * 3600), ("hours", 3600), ("minutes", 60)):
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
