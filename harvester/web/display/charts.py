"""The shapes of small charts, in a box of 100 by 100. The templates draw them."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from harvester.archive.ledger.runs import OUTCOMES
from harvester.clock import epoch_seconds, timestamp


@dataclass(frozen=True, slots=True)
class Curve:
    path: str
    since: str
    total: int


@dataclass(frozen=True, slots=True)
class Segment:
    name: str
    count: int
    start: float
    length: float


@dataclass(frozen=True, slots=True)
class YearBar:
    year: int
    count: int
    start: float
    width: float
    height: float


def rising(additions: Sequence[tuple[str, int]]) -> Curve | None:
    """A running total until now, in steps, from times and what was added at each."""
    totals = list(accumulate(added for _, added in additions))
    if not totals or not totals[-1]:
        return None
    times = [epoch_seconds(stamp) for stamp, _ in additions]
    span = max(time.time() - times[0], times[-1] - times[0], 60)
    # The margins let the first and the last step show.
    steps = {round(2 + 96 * (at - times[0]) / span): total for at, total in zip(times, totals, strict=True)}
    path = "".join(f"H{x}V{100 - 100 * total / totals[-1]:.1f}" for x, total in steps.items())
    return Curve(f"M0 100{path}H100", timestamp(times[0]), totals[-1])


def heights(counts: Sequence[int]) -> list[float]:
    """A bar that stands for anything at all can be seen."""
    most = max(counts, default=0)
    return [max(round(100 * count / most, 1), 1.5) if count else 0 for count in counts]


def outcomes(progress: Mapping[str, Any]) -> list[Segment]:
    """A run's documents, side by side."""
    counts = {name: progress[name] for name in OUTCOMES if progress.get(name)}
    whole = sum(counts.values())
    return [
        Segment(name, count, round(100 * (end - count) / whole, 2), round(100 * count / whole, 2))
        for (name, count), end in zip(counts.items(), accumulate(counts.values()), strict=True)
    ]


def by_year(counts: Mapping[int, int]) -> list[YearBar]:
    """A year without any leaves a gap."""
    if not counts:
        return []
    step = 100 / (max(counts) - min(counts) + 1)
    width = min(max(step * 0.8, 0.6), 12)
    return [
        YearBar(year, count, round((year - min(counts) + 0.5) * step - width / 2, 2), round(width, 2), height)
        for (year, count), height in zip(counts.items(), heights(list(counts.values())), strict=True)
    ]
