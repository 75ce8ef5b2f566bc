"""What the `scotus` spider assumes about the Supreme Court's site."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from harvester.crawling.http.failures import UnwantedStatus
from harvester.sources.court.volumes import LISTING, OLD_LISTING, SITE, volume_at
from harvester.sources.probe import Check, Probe, Undecided, expect


class ScotusProbe(Probe):
    spider = "scotus"
    usual_url = SITE

    _volume_path: str | None = None

    def checks(self) -> Mapping[str, Check]:
        return {"the listing links to volumes": self._listing, "a volume comes as a PDF": self._volume}

    async def _listing(self) -> str:
        try:
            page = await self.get(self.base_url + LISTING)
        except UnwantedStatus as error:
            if error.response.status not in (404, 410):
                raise
            page = await self.get(self.base_url + OLD_LISTING)
        links = (link.strip() for link in page.css("a::attr(href)").getall() if ".pdf" in link.lower())
        volumes = {
            each.metadata["volume"]: each.url for link in links if (each := volume_at(page.urljoin(link)))
        }
        expect(volumes, "No link has the name of a volume's file.")
        self._volume_path = urlsplit(volumes[min(volumes)]).path.removeprefix(urlsplit(self.base_url).path)
        return f"{len(volumes)} volumes, from {min(volumes)} to {max(volumes)}, at {urlsplit(page.url).path}."

    async def _volume(self) -> str:
        if self._volume_path is None:
            raise Undecided("Not tried, as the listing gave no volume.")
        start = (await self.get(self.base_url + self._volume_path, only_start=True)).body
        expect(b"%PDF-" in start[:1024], f"The answer starts with {start[:40]!r}.")
        return f"{self._volume_path} starts as one."


PROBE = ScotusProbe
