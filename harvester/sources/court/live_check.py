"""What the `scotus` spider assumes about the Supreme Court's site."""

from collections.abc import Mapping
from datetime import date
from functools import partial
from urllib.parse import urlsplit

from parsel import Selector
from scrapy.http import Response, TextResponse

from extractors.usreports.singles.slips import term_of
from harvester.crawling.http.failures import UnwantedStatus
from harvester.sources.court import opinions
from harvester.sources.court.volumes import LISTING, OLD_LISTING, SITE, pdf_links, volume_at
from harvester.sources.probe import Check, Disproved, Probe, Undecided, expect


class ScotusProbe(Probe):
    spider = "scotus"
    usual_url = SITE

    _volume_path: str | None = None

    def checks(self) -> Mapping[str, Check]:
        return {
            "the listing links to volumes": self._listing,
            "a volume comes as a PDF": self._volume,
            "last Term's slip opinions are listed": partial(self._opinions, "slip"),
            "opinions relating to orders are listed": partial(self._opinions, "orders"),
            "opinions in chambers are listed": partial(self._opinions, "in-chambers"),
        }

    async def _listing(self) -> str:
        try:
            page = await self.get(self.base_url + LISTING)
        except UnwantedStatus as error:
            if not error.is_absent:
                raise
            page = await self.get(self.base_url + OLD_LISTING)
        listed = (volume_at(page.urljoin(link), text) for link, text in pdf_links(_html(page)))
        volumes = {each.metadata["volume"]: each.url for each in listed if each}
        expect(volumes, "No link has the name of a volume's file.")
        self._volume_path = urlsplit(volumes[min(volumes)]).path.removeprefix(urlsplit(self.base_url).path)
        return f"{len(volumes)} volumes, from {min(volumes)} to {max(volumes)}, at {urlsplit(page.url).path}."

    async def _volume(self) -> str:
        if self._volume_path is None:
            raise Undecided("Not tried, as the listing gave no volume.")
        start = (await self.get(self.base_url + self._volume_path, only_start=True)).body
        expect(b"%PDF-" in start[:1024], f"The answer starts with {start[:40]!r}.")
        return f"{self._volume_path} starts as one."

    async def _opinions(self, kind: str) -> str:
        term = term_of(date.today()) - 1
        page = _html(await self.get_unless_unmirrored(self.base_url + opinions.list_path(kind, term)))
        expect(opinions.is_list(page), "It has no table with Date, Docket and Name.")
        rows, stated = list(opinions.read_rows(page)), opinions.stated_term(page)
        if kind != "in-chambers":
            expect(stated in (None, term), f"It shows the {stated} Term instead of {term}.")
            expect(rows, "Its table is empty.")
        whole = [row for row in rows if row.link and row.dockets and row.decided]
        expect(whole or not rows, "No row has a date, a docket and a link to a PDF.")
        return f"{len(whole)} of {len(rows)} rows have a date, a docket and a link."


def _html(response: Response) -> Selector:
    if not isinstance(response, TextResponse):
        raise Disproved("The answer is no web page.")
    return response.selector


PROBE = ScotusProbe
