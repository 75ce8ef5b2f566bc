"""Tries again within a run, after a pause. Scrapy's own tries again at once."""

import time

from scrapy import Request
from scrapy.http import Response

from harvester.crawling.http.client import Client, ClientComponent, step_aside
from harvester.crawling.http.failures import ConnectionFailed, NoConnection
from harvester.crawling.http.gate import REFUSALS
from harvester.crawling.http.headers import is_replay


class RetryMiddleware(ClientComponent):
    """`meta["patience"]` is for how many seconds to go on asking a busy host, however many tries it takes."""

    def __init__(self, client: Client) -> None:
        super().__init__(client)
        settings = client.crawler.settings
        self._times = settings.getint("RETRY_TIMES") if settings.getbool("RETRY_ENABLED") else 0
        self._statuses = {int(status) for status in settings.getlist("RETRY_HTTP_CODES")}

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        if response.status not in self._statuses or is_replay(response.headers):
            return response
        if response.status not in REFUSALS:
            return await self._again(request, back_off=True) or response
        # The gate has paused the whole host already, or else says how long this request is to wait.
        self._client.gate.refuse_if_closed(request)
        pause = request.meta.pop("own_pause", 0)
        waited = time.monotonic() - request.meta.setdefault("refused_at", time.monotonic())
        is_patient = waited < request.meta.get("patience", 0)
        again = (
            request.replace(dont_filter=True) if is_patient else await self._again(request, back_off=False)
        )
        if again and pause:
            step_aside(request)
            await self._client.control.sleep(pause)
        return again or response

    async def process_exception(self, request: Request, exception: Exception) -> Request | None:
        may_retry = self._times and not request.meta.get("dont_retry")
        if isinstance(exception, NoConnection) and may_retry and self._client.gate.pause_for_outage(request):
            return request.replace(dont_filter=True)
        return await self._again(request, back_off=True) if isinstance(exception, ConnectionFailed) else None

    async def _again(self, request: Request, *, back_off: bool) -> Request | None:
        failures = request.meta.get("retry_times", 0) + 1
        if request.meta.get("dont_retry") or failures > request.meta.get("max_retry_times", self._times):
            return None
        if back_off:
            await self._client.control.sleep(self._client.gate.backoff(request, failures))
        return request.replace(meta=request.meta | {"retry_times": failures}, dont_filter=True)
