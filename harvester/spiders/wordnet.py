"""Princeton's WordNet."""

from collections.abc import AsyncIterator
from pathlib import PurePosixPath
from typing import Any, ClassVar

from extractors.corpora.wordnet import PARTS_OF_SPEECH, read_glosses
from extractors.model import Content
from extractors.types import mimes
from harvester import values
from harvester.crawling.arguments import Argument
from harvester.crawling.source import Services, Source
from harvester.crawling.spider import HarvestSpider
from harvester.items import Failed, Job, ListedDocument, Quarantined

_FILE = "wn3.1.dict.tar.gz"


class WordnetSource(Source):
    async def verify(self, job: Job, services: Services) -> None:
        assert job.capture is not None
        if job.capture.digest.sha256 != job.entry.details["sha256"]:
            raise Quarantined("Its SHA-256 is not that of WordNet 3.1.")

    async def describe(self, job: Job, services: Services) -> None:
        """The indexes are kept as files. As text, they would fill a corpus with offsets."""
        assert job.document is not None
        for member in job.document.members:
            part_of_speech = PARTS_OF_SPEECH.get(PurePosixPath(member.name).name)
            if part_of_speech and member.status == "stored":
                member.content = await services.workers.call(read_glosses, member.file, part_of_speech)
            else:
                member.content = Content()
        if not any(member.content.pages for member in job.document.members):
            raise Failed("It holds none of WordNet's data files.")


class WordnetSpider(HarvestSpider):
    """WordNet 3.1, checked against its digest, with its words and glosses as text."""

    name = "wordnet"
    source = WordnetSource()
    arguments: ClassVar = {
        "base_url": Argument(values.web_address, "The site's address.", "http://wordnetcode.princeton.edu"),
    }
    sha256 = "3f7d8be8ef6ecc7167d39b10d66954ec734280b5bdcd57f7d9eafe429d11c22a"

    async def start(self) -> AsyncIterator[Any]:
        yield ListedDocument(
            key=_FILE,
            url=f"{self.options['base_url'].rstrip('/')}/{_FILE}",
            expected_type=mimes.GZIP,
            title="WordNet 3.1",
            details={"sha256": self.sha256},
        )
