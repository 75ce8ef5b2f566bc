"""What the `usreports` spider assumes about govinfo."""

import asyncio
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from extractors.govinfo.reports import Granule, read_granules
from extractors.options import Limits
from extractors.usreports.model import Case
from extractors.usreports.pages.known import Known
from extractors.usreports.pages.loading import read_pages
from extractors.usreports.volume import split_leaves
from extractors.workers.pool import LocalPool
from harvester.sources.govinfo.addresses import BASE_URL, sitemap_index_url, sitemap_url
from harvester.sources.govinfo.listings import parse_sitemap
from harvester.sources.probe import Check, Probe, Undecided, expect
from harvester.sources.usreports.granules import COLLECTION, listed_granule, mods_url, volumes_in


class UsReportsProbe(Probe):
    spider = "usreports"
    usual_url = BASE_URL
    same_site_as = "gpo"

    _volume: int | None = None
    _case: Granule | None = None

    def checks(self) -> Mapping[str, Check]:
        return {
            "the sitemaps name volumes": self._sitemaps,
            "MODS lists a volume's cases": self._mods,
            "a case's file starts at its first page": self._file,
        }

    async def _sitemaps(self) -> str:
        page = await self.get_unless_unmirrored(sitemap_index_url(self.base_url, COLLECTION))
        index = parse_sitemap(page.body, "sitemapindex")
        expect(index, "The index names no sitemap.")
        latest = await self.get(sitemap_url(self.base_url, max(index)))
        volumes = volumes_in(parse_sitemap(latest.body, "urlset"))
        expect(volumes, f"No address is that of a package such as {COLLECTION}-410.")
        self._volume = max(volumes)
        return f"{len(index)} sitemaps, of which the latest names volume {self._volume}."

    async def _mods(self) -> str:
        if self._volume is None:
            raise Undecided("Not tried, as the sitemaps gave no volume.")
        granules = read_granules((await self.get(mods_url(self.base_url, self._volume))).body)
        cases = [each for each in granules if each.first_page.isdecimal() and each.file]
        expect(cases, "No granule is a CASE with a page and a PDF rendition.")
        self._case = cases[0]
        return f"{len(cases)} cases among the {len(granules)} granules of volume {self._volume}."

    async def _file(self) -> str:
        if self._volume is None or self._case is None:
            raise Undecided("Not tried, as MODS gave no case.")
        pdf = (await self.get(listed_granule(self.base_url, self._volume, self._case).url)).body
        case = await asyncio.to_thread(_read, pdf, Known(volume=self._volume, page=self._case.first_page))
        expect(case.docket and case.decided, f"Its first page has no heading: {'; '.join(case.flags)}.")
        flags = f" It would be flagged: {'; '.join(case.flags)}." if case.flags else ""
        return f"{case.citation} is No. {case.docket}, decided {case.decided}.{flags}"


def _read(pdf: bytes, known: Known) -> Case:
    with TemporaryDirectory() as folder, LocalPool(1, Limits()) as pool:
        file = Path(folder, "case.pdf")
        file.write_bytes(pdf)
        return split_leaves(read_pages(file, pool, Limits()), known).cases[0]


PROBE = UsReportsProbe
