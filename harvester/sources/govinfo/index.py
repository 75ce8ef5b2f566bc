"""Fetches the index of committees."""

from harvester.crawling.http.client import Client
from harvester.sources.govinfo.addresses import COMMITTEE_INDEX
from harvester.sources.govinfo.committees import Committee, parse_index
from harvester.sources.govinfo.routes.route import read_listing


async def fetch_index(client: Client, base_url: str) -> list[Committee]:
    """Raises Trouble if it cannot be read."""
    return await read_listing(
        client, base_url.rstrip("/") + COMMITTEE_INDEX, lambda page: parse_index(page.body)
    )
