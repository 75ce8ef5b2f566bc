"""What the checks of every site share."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from typing import ClassVar

from scrapy.http import Response

from harvester.crawling.http.client import Client
from harvester.crawling.http.failures import ErrorPage, UnwantedStatus, reason_for
from harvester.sources.findings import Finding, Result

_FIRST_BYTES = 16 * 1024

# Gives the evidence that its assumption holds, or raises.
Check = Callable[[], Awaitable[str]]


class Disproved(Exception):  # noqa: N818
    """The site does not do what Harvester assumes."""


class Undecided(Exception):  # noqa: N818
    """The check could not be made, or Harvester does not depend on it."""


class Probe(ABC):
    spider: ClassVar[str]
    usual_url: ClassVar[str]
    # Another spider of the same site, whose mirror is checked if this one names none.
    same_site_as: ClassVar[str | None] = None

    def __init__(self, client: Client, base_url: str) -> None:
        self._client = client
        self.base_url = base_url.rstrip("/")
        self._last_url = ""

    @abstractmethod
    def checks(self) -> Mapping[str, Check]:
        """By the assumption, in order. A later one may use what an earlier one found."""

    async def findings(self) -> AsyncIterator[Finding]:
        for assumption, check in self.checks().items():
            result: Result
            self._last_url = ""
            try:
                result, detail = "ok", await check()
            except Undecided as error:
                result, detail = "note", str(error)
            except Exception as error:
                reason = str(error) if isinstance(error, Disproved) else reason_for(error)
                result, detail = "failed", f"{reason} ({self._last_url})"
            yield Finding(self.spider, assumption, result, detail)

    async def get(self, url: str, *, only_start: bool = False) -> Response:
        """One try, and no more: this is a check, not a crawl."""
        self._last_url = url
        meta = {"source": self.spider, "dont_retry": True, "keep_first": _FIRST_BYTES if only_start else None}
        headers = {"Accept-Encoding": "identity"} if only_start else {}
        response = await self._client.get(url, headers, **meta)
        if response.status != 200:
            raise UnwantedStatus(response)
        return response

    async def get_unless_unmirrored(self, url: str) -> Response:
        """A mirror need not hold every part of its site."""
        try:
            return await self.get(url)
        except (UnwantedStatus, ErrorPage) as error:
            if error.is_absent and self.base_url != self.usual_url:
                raise Undecided(f"This mirror does not have {url}.") from None
            raise


def expect(condition: object, otherwise: str) -> None:
    if not condition:
        raise Disproved(otherwise)
