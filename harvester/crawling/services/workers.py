"""The worker processes, in which all that strangers wrote is parsed."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from extractors.options import Limits
from extractors.workers.pool import Pool

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Workers:
    pool: Pool
    limits: Limits

    async def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Call a module-level function of `extractors` in a worker process."""
        return await asyncio.wrap_future(self.pool.submit(function, *arguments))
