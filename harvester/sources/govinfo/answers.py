"""What it means when govinfo does not give a listing."""

from dataclasses import dataclass
from typing import Literal

from scrapy.http import Response

from harvester.crawling.http.failures import (
    ErrorPage,
    ForbiddenByRobots,
    UnwantedStatus,
    may_pass,
    reason_for,
)


@dataclass
class Trouble(Exception):  # noqa: N818
    # absent: nothing is there, which may be how the site says "empty". lost: it may work another time.
    # refused: this way in is shut or has changed. forbidden: robots.txt says no.
    kind: Literal["absent", "lost", "refused", "forbidden"]
    url: str
    reason: str

    def __str__(self) -> str:
        return f"{self.url}: {self.reason}"

    @property
    def shuts_the_route(self) -> bool:
        return self.kind in ("refused", "forbidden")


def trouble_with(url: str, outcome: Response | Exception | None) -> Trouble | None:
    if isinstance(outcome, ErrorPage):
        return Trouble("absent", url, str(outcome))
    if isinstance(outcome, ForbiddenByRobots):
        return Trouble("forbidden", url, str(outcome))
    if isinstance(outcome, Exception):
        return Trouble("lost", url, reason_for(outcome))
    if outcome is None or outcome.status == 200:
        return None
    reason = str(UnwantedStatus(outcome))
    if outcome.status in (204, 404, 410):
        return Trouble("absent", url, reason)
    return Trouble("lost" if may_pass(outcome.status) else "refused", url, reason)
