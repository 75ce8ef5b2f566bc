"""Runs the checks of the sites, with a crawl's delays and its respect for robots.txt."""

from collections.abc import Callable, Mapping

from harvester.archive.db.subjects import subject_modules
from harvester.crawling.http.client import Client
from harvester.crawling.standalone import with_client
from harvester.sources.findings import Finding
from harvester.sources.probe import Probe

# Each source's `live_check.py` names its `PROBE`.
_FOUND: dict[str, type[Probe]] = {each.PROBE.spider: each.PROBE for each in subject_modules("live_check")}
PROBES = dict(sorted(_FOUND.items()))


def check_sites(base_urls: Mapping[str, str], report: Callable[[Finding], None]) -> None:
    """`base_urls` is by the name of the spider."""

    async def check(client: Client) -> None:
        for spider, base_url in base_urls.items():
            async for finding in PROBES[spider](client, base_url).findings():
                report(finding)

    with_client(check)
