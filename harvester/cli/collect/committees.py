"""`harvester committees`."""

import click

from harvester import values
from harvester.cli._options import Parsed, json_option
from harvester.cli._output import print_json, print_table
from harvester.config import load_config
from harvester.errors import HarvesterError


@click.command()
@click.option("--base-url", type=Parsed("url", values.web_address), help="A mirror of govinfo.")
@json_option
def command(base_url: str | None, as_json: bool) -> None:
    """List the committees that the gpo spider can collect, from govinfo's own index."""
    from harvester.crawling.standalone import with_client
    from harvester.items import Postponed
    from harvester.sources.govinfo.addresses import BASE_URL
    from harvester.sources.govinfo.answers import Trouble
    from harvester.sources.govinfo.index import fetch_index
    from harvester.sources.govinfo.packages import SOURCE

    site = base_url or load_config(SOURCE).arguments.get("base_url", BASE_URL)
    try:
        committees = with_client(lambda client: fetch_index(client, str(site)), SOURCE)
    except (Trouble, Postponed) as error:
        raise HarvesterError(f"The index of committees could not be read. {error}") from None
    rows = [{"committee": each.key, "name": each.name} for each in committees]
    if as_json:
        print_json(rows)
    else:
        print_table(["Committee", "Name"], (row.values() for row in rows))
