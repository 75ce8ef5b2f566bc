"""Every use of the engine's private parts, which is why Scrapy's minor version is pinned."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from scrapy import Request
from scrapy.core.engine import ExecutionEngine


def is_closing(engine: ExecutionEngine) -> bool:
    """No signal says that a shutdown has begun."""
    return engine._slot is None or engine._slot.closing is not None


def look_for_idleness(engine: ExecutionEngine) -> None:
    """Or the engine would find out only at its next heartbeat, up to five seconds on."""
    if engine._slot and not is_closing(engine):
        engine._slot.nextcall.schedule()


def flush_downloader(engine: ExecutionEngine) -> None:
    """Hand all waiting requests to the handler, which refuses them, instead of one after each delay."""
    for slot in list(engine.downloader.slots.values()):
        slot.close()
        slot.delay = 0
        engine.downloader._process_queue(slot)


@contextmanager
def wider_slot(engine: ExecutionEngine, request: Request) -> Iterator[None]:
    """Meanwhile, the downloader lets one more request go to this one's host."""
    slot = engine.downloader.slots[engine.downloader.get_slot_key(request)]
    slot.concurrency += 1
    engine.downloader._process_queue(slot)
    try:
        yield
    finally:
        slot.concurrency -= 1


async def send_through_pipelines(engine: ExecutionEngine, item: Any) -> None:
    await engine.scraper.start_itemproc_async(item, response=None)


def set_default_errback_of_rules(spider: object, errback: Callable[..., None]) -> None:
    """A CrawlSpider gives each request an errback, which hides the failure if its rule names none."""
    for rule in getattr(spider, "_rules", ()):
        rule.errback = rule.errback or errback


def release_scraper(engine: ExecutionEngine) -> None:
    """A closing scraper waits for its items, but notices their end only if they came with a response."""
    slot = engine.scraper.slot
    if slot and slot.closing and not slot.closing.called:
        engine.scraper._check_if_closing()
