"""Web archives on this machine."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar

from extractors.types.detection import detect_type
from extractors.types.registry import format_of
from harvester import values
from harvester.crawling.arguments import TEXT, Argument
from harvester.crawling.spider import HarvestSpider
from harvester.items import ListedDocument
from harvester.local.inputs import find_inputs
from harvester.sources.warc import places
from harvester.sources.warc.listing import Lister
from harvester.sources.warc.source import WarcSource

_NAME = re.compile(r"\.(w?arc(\.gz)?|wacz)(\.open)?$", re.IGNORECASE)
_AT_A_TIME = 100


class WarcSpider(HarvestSpider):
    """The pages and files that WARC, ARC and WACZ files have captured. Later captures are versions."""

    name = "warc"
    source = WarcSource()
    arguments: ClassVar = {
        "path": Argument(values.existing_path, "A file or folder.", required=True),
        "text": TEXT,
    }

    async def start(self) -> AsyncIterator[Any]:
        loop = asyncio.get_running_loop()

        def alarm(message: str) -> None:
            loop.call_soon_threadsafe(self.alarm, message)

        with closing(Lister(self.name, self.run.archive, self._scratch, alarm)) as lister:
            captures = self._captures(lister)
            while not self.control.is_stopping and (some := await asyncio.to_thread(_some_of, captures)):
                for listed in some:
                    yield listed
        for kind, count in lister.passed_over.items():
            self.logger.warning("Not taken as documents: %s (%s).", kind, f"{count:,}")

    def closed(self, reason: str) -> None:
        places.remove_copies(self._scratch)

    @property
    def _scratch(self) -> Path:
        return self.run.archive.folder / "incoming"

    def _captures(self, lister: Lister) -> Iterator[ListedDocument]:
        root, has_any = self.options["path"], False
        for found in find_inputs([str(root)], ignore=[self.run.archive.folder]):
            path = Path(found.path)
            if found.problem:
                lister.alarm(f"{path}: {found.problem}")
            elif _NAME.search(path.name) or format_of(detect_type(path)).family == "a web archive":
                has_any = True
                yield from lister.captures_in(path)
        if not has_any:
            lister.alarm(
                f"There is no WARC, ARC or WACZ file in {root}. The spider `files` takes other files."
            )
        yield from lister.revisits()


def _some_of(captures: Iterator[ListedDocument]) -> list[ListedDocument]:
    return list(islice(captures, _AT_A_TIME))
