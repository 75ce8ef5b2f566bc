"""Runs the checks of the sites, with a crawl's delays and its respect for robots.txt."""

from collections.abc import Callable, Mapping

from harvester.crawling.http.client import Client
from harvester.crawling.standalone import with_client
from harvester.doctor.findings import Finding
from harvester.doctor.probe import Probe
from harvester.sources.court.live_check import ScotusProbe
from harvester.sources.govinfo.live_check import GovinfoProbe

PROBES: dict[str, type[Probe]] = {"gpo": GovinfoProbe, "scotus": ScotusProbe}


def check_sites(base_urls: Mapping[str, str], report: Callable[[Finding], None]) -> None:
    """`base_urls` is by the name of the spider."""

    async def check(client: Client) -> None:
        for spider, base_url in base_urls.items():
            async for finding in PROBES[spider](client, base_url).findings():
                report(finding)

    with_client(check)
