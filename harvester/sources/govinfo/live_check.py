"""What the `gpo` spider assumes about govinfo."""

from collections import Counter
from collections.abc import Mapping
from datetime import date
from itertools import product

from parsel import Selector

from extractors.feeds.parsing import parse_feed
from extractors.govinfo.mods import read_mods
from extractors.govinfo.premis import MODS, PREMIS, read_digests
from harvester.crawling.http.failures import ErrorPage, ForbiddenByRobots, UnwantedStatus, reason_for
from harvester.items import Failed
from harvester.sources.govinfo import addresses
from harvester.sources.govinfo.committees import CHAMBERS, parse_index
from harvester.sources.govinfo.contents.download import says_generating
from harvester.sources.govinfo.listings import ShapeError, parse_listing, parse_sitemap
from harvester.sources.govinfo.packages import SOURCE
from harvester.sources.probe import Check, Disproved, Probe, Undecided, expect

_NO_SUCH_FILE = "pdf/harvester-doctor-no-such-file.pdf"


class GovinfoProbe(Probe):
    spider = SOURCE
    usual_url = addresses.BASE_URL

    # A busy committee, unless the index lacks it.
    _committee = "senate-finance"
    _package: str | None = None

    def checks(self) -> Mapping[str, Check]:
        return {
            "the index lists committees": self._index,
            "the JSON lists a Congress's packages": self._listing,
            "the JSON lists a committee's panels": self._panels,
            "a committee's page has room for panels": self._page,
            "sitemaps list packages": self._sitemaps,
            "the RSS feed links to packages": self._feed,
            "MODS names committees and files": self._mods,
            "PREMIS gives SHA-256 digests": self._premis,
            "a package comes as a ZIP": self._zip,
            "a missing file is told from a good one": self._missing,
        }

    async def _index(self) -> str:
        index = parse_index((await self.get(self.base_url + addresses.COMMITTEE_INDEX)).body)
        if self._committee not in (each.key for each in index):
            self._committee = index[0].key
        counts = Counter(each.chamber for each in index)
        told = ", ".join(f"{counts[chamber]} {chamber}" for chamber in CHAMBERS)
        expect(len(counts) == len(CHAMBERS), f"A chamber is missing: {told}.")
        return f"{told}."

    async def _listing(self) -> str:
        current = addresses.congress_on(date.today())
        why = "They are empty."
        for congress, collection in product((current - 1, current), ("CHRG", "CRPT")):
            try:
                page = await self.get(
                    addresses.listing_url(self.base_url, self._committee, collection, congress)
                )
            except (ErrorPage, UnwantedStatus) as error:
                why = str(error)
                continue
            if entries := parse_listing(page.body).entries:
                self._package = entries[0].package
                return f"{len(entries)} in {self._committee}, {collection}/{congress}."
        raise Disproved(f"Four listings of {self._committee} gave no package. {why}")

    async def _panels(self) -> str:
        try:
            page = await self.get(addresses.listing_url(self.base_url, self._committee))
            panels = parse_listing(page.body).panels
            expect(panels, "The answer names none.")
        except (Failed, ForbiddenByRobots, ShapeError, Disproved) as error:
            raise Undecided(f"No, and the spider does without. {reason_for(error)}") from None
        return f"{', '.join(panels)}."

    async def _page(self) -> str:
        page = await self.get(addresses.committee_url(self.base_url, self._committee))
        expect(Selector(page.text).css("#ind-com-browse"), "It has no element #ind-com-browse.")
        return f"{self._committee} has #ind-com-browse. Its scripts were not run."

    async def _sitemaps(self) -> str:
        index = await self.get(addresses.sitemap_index_url(self.base_url, "CHRG"))
        years = parse_sitemap(index.body, "sitemapindex")
        expect(years, "The index is empty.")
        newest = await self.get(addresses.sitemap_url(self.base_url, max(years)))
        packages = self._packages_at(list(parse_sitemap(newest.body, "urlset")))
        return f"{len(years)} sitemaps of hearings; {packages} packages in the newest."

    async def _feed(self) -> str:
        page = await self.get(f"{self.base_url}/rss/chrg.xml")
        entries = parse_feed(page.body, page.url).entries
        if not entries:
            raise Undecided("It is empty. GPO pauses its feeds at times.")
        return f"{self._packages_at([entry.link or '' for entry in entries])} in the feed of hearings."

    async def _mods(self) -> str:
        said = read_mods(
            (await self.get(addresses.record_url(self.base_url, self._known, MODS))).body
        ).package
        lacking = [name for name in ("title", "committees", "files") if not getattr(said, name)]
        expect(not lacking, f"It has no {' and no '.join(lacking)}.")
        return f"{self._known} has {len(said.files)} files."

    async def _premis(self) -> str:
        digests = read_digests(
            (await self.get(addresses.record_url(self.base_url, self._known, PREMIS))).body
        )
        expect(digests, "It gives none.")
        return f"{self._known} has {len(digests)}."

    async def _zip(self) -> str:
        try:
            start = (await self.get(addresses.zip_url(self.base_url, self._known), only_start=True)).body
        except UnwantedStatus as error:
            if error.response.status != 503:
                raise
            raise Undecided("It answered 503, as it does while it makes one. A crawl waits.") from None
        if says_generating(start):
            raise Undecided("It is generating one. A crawl waits.")
        expect(start.startswith(b"PK\x03\x04"), f"The answer starts with {start[:40]!r}.")
        return f"{self._known}.zip starts as one."

    async def _missing(self) -> str:
        try:
            await self.get(addresses.file_url(self.base_url, self._known, _NO_SUCH_FILE), only_start=True)
        except ErrorPage:
            return "It redirects to /error."
        except UnwantedStatus as error:
            expect(error.is_absent, str(error))
            return str(error)
        raise Disproved("It answered 200.")

    def _packages_at(self, links: list[str]) -> int:
        packages = list(filter(None, map(addresses.package_id, links)))
        expect(packages, "No address in it is a package's.")
        self._package = self._package or packages[0]
        return len(packages)

    @property
    def _known(self) -> str:
        if self._package is None:
            raise Undecided("Not tried, as no listing gave a package.")
        return self._package


PROBE = GovinfoProbe
