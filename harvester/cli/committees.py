"""`harvester committees`."""

import click

from harvester import values
from harvester.cli._options import Parsed, json_option
from harvester.cli._output import print_json, print_table


@click.command()
@click.option("--base-url", type=Parsed("url", values.web_address), help="A mirror of govinfo.")
@json_option
def command(base_url: str | None, as_json: bool) -> None:
    """List the committees that the gpo spider can collect, from govinfo's own index."""
    from harvester.sources.govinfo.index import fetch_index

    rows = [{"committee": each.key, "name": each.name} for each in fetch_index(base_url)]
    if as_json:
        print_json(rows)
    else:
        print_table(["Committee", "Name"], (row.values() for row in rows))
