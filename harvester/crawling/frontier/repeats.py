"""Ends the loops of pages that link to each other."""

import hashlib
import io
import logging
import pickle
from types import FunctionType
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

logger = logging.getLogger(__name__)

# What Scrapy and Harvester note in `meta` about the way that a request came. It is none of the spider's data.
_BOOKKEEPING = ("_", "download_", "redirect_", "retry_times", "refused_at", "public_only", "is_start_request")
_ABOUT_THE_LINK = ("depth", "link_text")


class RepeatMiddleware(BaseSpiderMiddleware):
    """Unlike Scrapy's filter, it lets an address be asked for again with another callback or other data."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._seen: set[bytes] = set()
        self._has_warned = False

    def get_processed_request(self, request: Request, response: Response | None) -> Request | None:
        try:
            identity = self._identity(request)
        except (pickle.PicklingError, TypeError, ValueError, AttributeError, RecursionError):
            # Data that cannot be compared may differ.
            return request
        if request.dont_filter or identity not in self._seen:
            self._seen.add(identity)
            return request
        self.crawler.stats.inc_value("dupefilter/filtered")
        if not self._has_warned:
            self._has_warned = True
            logger.warning(
                "%s is asked for again with the same callback and data. This and further repeats are "
                "dropped, unless they have dont_filter=True.",
                request.url,
            )
        return None

    def _identity(self, request: Request) -> bytes:
        meta = {
            name: value
            for name, value in request.meta.items()
            if name not in _ABOUT_THE_LINK and not str(name).startswith(_BOOKKEEPING)
        }
        headers = {name: values for name, values in request.headers.items() if name != b"Referer"}
        callback = request.callback or getattr(self.crawler.spider, "parse", None)
        stream = io.BytesIO()
        pickler = _ValuePickler(stream)
        # Without a memo, equal values give equal bytes, whether or not they are the same object.
        pickler.fast = True
        pickler.dump((callback, request.cb_kwargs, meta, headers, request.cookies))
        return hashlib.sha256(
            self.crawler.request_fingerprinter.fingerprint(request) + stream.getvalue()
        ).digest()


class _ValuePickler(pickle.Pickler):
    """Also takes a spider's methods, and local functions with the values that they hold."""

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, FunctionType):
            held = [cell.cell_contents for cell in value.__closure__ or ()]
            return id(value.__code__), value.__defaults__, value.__kwdefaults__, held
        return id(value) if isinstance(value, Spider) else None
