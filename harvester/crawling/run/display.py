"""A progress bar on a terminal, and plain log lines elsewhere."""

import logging
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from scrapy.settings import BaseSettings
from scrapy.utils.log import get_scrapy_root_handler

from harvester.summary import summary_line

logger = logging.getLogger(__name__)

Show = Callable[[Mapping[str, Any]], None]
_SECONDS_BETWEEN_LINES = 30


def open_display(spider: str, settings: BaseSettings) -> AbstractContextManager[Show]:
    return _bar(spider) if sys.stderr.isatty() and settings.getbool("LOG_ENABLED") else _lines()


@contextmanager
def _lines() -> Iterator[Show]:
    due_at = time.monotonic() + 5

    def show(figures: Mapping[str, Any]) -> None:
        nonlocal due_at
        if time.monotonic() >= due_at:
            logger.info("So far: %s", summary_line(figures))
            due_at = time.monotonic() + _SECONDS_BETWEEN_LINES

    yield show


@contextmanager
def _bar(spider: str) -> Iterator[Show]:
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn(spider, markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn("{task.fields[detail]}"),
        progress.TimeRemainingColumn(),
    )
    terminal, handler = sys.stderr, get_scrapy_root_handler()
    console = Console(file=terminal)
    with progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(spider, total=None, detail="")

        def show(figures: Mapping[str, Any]) -> None:
            detail = f"{figures['pages']:,} pages, {figures['failed'] + figures['quarantined']:,} to review"
            done = figures["listed"] - figures["pending"]
            bar.update(task, total=figures["listed"] or None, completed=done, detail=detail)

        if not isinstance(handler, logging.StreamHandler) or handler.stream is not terminal:
            yield show
            return
        # Rich has put a stream of its own here, which prints above the bar.
        handler.setStream(sys.stderr)
        try:
            yield show
        finally:
            handler.setStream(terminal)
