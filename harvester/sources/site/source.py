"""How the documents of any site are checked."""

from extractors.types import mimes
from harvester.crawling.source import Services, Source
from harvester.items import Job, Quarantined, Skipped
from harvester.sources.site import known_links

SOURCE = "site"
# In a document's details, where its address has no ending: its link was `probed`, or `presumed` to lead to a
# file as its like do.
FILE = "file"


class SiteSource(Source):
    def __init__(self, delay: float | None = None) -> None:
        self.delay = Source.delay if delay is None else delay

    async def verify(self, job: Job, services: Services) -> None:
        known_as = job.entry.details.get(FILE)
        if known_as and job.claims.content in (mimes.HTML, mimes.XHTML):
            if known_as == "presumed" and job.entry.held_fingerprint is None:
                await services.catalog.write(known_links.remember, job.entry.url, "dead")
                raise Skipped("It is a web page, though links like it lead to files.")
            raise Quarantined("The content is an HTML page, but the link led to a file before.")
