"""`harvester doctor`."""

import sys
from dataclasses import asdict

import click

from harvester import values
from harvester.cli._archive import archive_flag
from harvester.cli._options import json_option
from harvester.cli._output import print_json
from harvester.clock import timestamp
from harvester.config import Config, load_config, refuse_unknown
from harvester.doctor.machine import check_machine
from harvester.errors import Exit, UsageError
from harvester.sources.findings import Finding

_COLOURS = {"ok": "green", "note": "yellow", "failed": "red"}


@click.command()
@click.option("--live", is_flag=True, help="Also ask the sources' sites a few questions.")
@click.option(
    "--site",
    "sites",
    metavar="SPIDER[=URL]",
    multiple=True,
    help="With --live, ask only this spider's site, or a mirror of it.",
)
@archive_flag
@json_option
def command(live: bool, sites: tuple[str, ...], folder: str | None, as_json: bool) -> None:
    """Check this machine, and with --live what Harvester assumes about the sites.

    The output is meant for a bug report. The exit status is 3 if a check failed.
    """
    if sites and not live:
        raise UsageError("--site only has a meaning with --live.")
    config = load_config(overrides={"HARVESTER_ARCHIVE": folder})
    base_urls = _base_urls(config, sites) if live else {}
    findings: list[Finding] = []

    def report(finding: Finding) -> None:
        if as_json:
            print_json([asdict(finding)])
        else:
            if not findings or findings[-1].subject != finding.subject:
                place = base_urls.get(finding.subject, "this one")
                click.secho(f"{finding.subject}: {place}, {timestamp()}", bold=True)
            result = click.style(finding.result.ljust(6), fg=_COLOURS[finding.result])
            click.echo(f"  {result}  {finding.check}: {' '.join(finding.detail.split())}")
        findings.append(finding)

    for finding in check_machine(config):
        report(finding)
    if live:
        from harvester.doctor.live import check_sites

        check_sites(base_urls, report)
    if any(finding.result == "failed" for finding in findings):
        sys.exit(Exit.NEEDS_ATTENTION)


def _base_urls(config: Config, sites: tuple[str, ...]) -> dict[str, str]:
    from harvester.doctor.live import PROBES

    base_urls = {}
    for site in sites or PROBES:
        spider, equals, given = site.partition("=")
        refuse_unknown("site", [spider], PROBES)
        probe = PROBES[spider]
        mirrors = (
            config.sections.get(name or "", {}).get("base_url") for name in (spider, probe.same_site_as)
        )
        url = given if equals else next(filter(None, mirrors), probe.usual_url)
        try:
            base_urls[spider] = values.web_address(url)
        except ValueError as error:
            raise UsageError(f"The address of {spider}: {error}.") from None
    return base_urls
