"""Prints how far the citations that Harvester finds in the real volumes agree with eyecite's.

python -m benchmarks.citations [--data FOLDER] [--differences]

eyecite gets each opinion, and each volume's orders, as two texts: the bodies joined, and the notes joined,
on one line and with plain hyphens. A citation agrees if its volume, first page and pin do.
"""

import logging
import re
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import click
from eyecite import get_citations
from eyecite.models import FullCaseCitation

from extractors.options import Limits
from extractors.usreports.model import Case, Leaf, by_printed_page
from extractors.usreports.pages.loading import read_pages
from extractors.usreports.volume import split_leaves
from extractors.workers.pool import LocalPool
from harvester.derived.cases.citing.mentions import citations_in

_VOLUMES = (502, 557)
# The volumes of the U.S. Reports before each reporter's first.
_BEFORE = {"U.S.": 0, "Dall.": 0, "Cranch": 4, "Wheat.": 13, "Pet.": 25, "How.": 41, "Black": 65, "Wall.": 67}

_Cited = tuple[int, int, int | None]
_Pages = Mapping[int, Sequence[Leaf]]


def _ours(cases: Sequence[Case], pages: _Pages) -> Iterator[_Cited]:
    return (each.mention[:3] for each in citations_in(cases, pages) if each.is_full)


def _eyecites(cases: Sequence[Case], pages: _Pages) -> Iterator[_Cited]:
    numbers = range(cases[0].first_page, max(case.last_page for case in cases) + 1)
    leaves = [leaf for number in numbers for leaf in pages.get(number, ())]
    for texts in ([leaf.body for leaf in leaves], [leaf.notes for leaf in leaves]):
        text = re.sub(r"–\s*", "-", " ".join(" ".join(texts).split()))
        for found in get_citations(text) if text else ():
            is_ours = isinstance(found, FullCaseCitation) and found.corrected_reporter() in _BEFORE
            # A case that has no page yet is cited with a blank.
            if is_ours and (found.groups["page"] or "").isdecimal():
                volume = _BEFORE[found.corrected_reporter()] + int(found.groups["volume"])
                pin = re.match(r"(?:at )?(\d+)", found.metadata.pin_cite or "")
                yield volume, int(found.groups["page"]), int(pin[1]) if pin else None


@click.command(help=__doc__.splitlines()[0])
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=Path(__file__).resolve().parents[2] / "shared/data",
    help="The folder of real files.",
)
@click.option("--differences", is_flag=True, help="Also list the citations that only one of them has.")
def main(data: Path, differences: bool) -> None:
    logging.getLogger("eyecite").setLevel(logging.ERROR)
    counts: dict[str, Counter[str]] = {"Opinions": Counter(), "Orders": Counter()}
    seconds = {_ours: 0.0, _eyecites: 0.0}
    for number in _VOLUMES:
        with LocalPool(1, Limits()) as pool:
            volume = split_leaves(read_pages(data / f"scotus/volumes/{number}bv.pdf", pool, Limits()))
        pages = by_printed_page(volume.leaves)
        opinions = [[case] for case in volume.cases if not case.is_among_orders]
        for cases in [*opinions, [case for case in volume.cases if case.is_among_orders]]:
            found = []
            for finder in seconds:
                start = time.process_time()
                found.append(Counter(finder(cases, pages)))
                seconds[finder] += time.process_time() - start
            ours, theirs = found
            counts["Orders" if cases[0].is_among_orders else "Opinions"].update(
                ours=ours.total(), theirs=theirs.total(), both=(ours & theirs).total()
            )
            if differences and ours != theirs:
                click.echo(f"{cases[0].id}: ours {[*ours - theirs]}, eyecite's {[*theirs - ours]}", err=True)
    click.echo("| Volumes 502 and 557 | Harvester | eyecite | Both | Agreement |\n|---|---|---|---|---|")
    for name, count in [*counts.items(), ("All", sum(counts.values(), Counter[str]()))]:
        share = count["both"] / max(count["ours"], count["theirs"])
        click.echo(f"| {name} | {count['ours']:,} | {count['theirs']:,} | {count['both']:,} | {share:.2%} |")
    click.echo(f"\nCPU seconds: Harvester {seconds[_ours]:.2f}, eyecite {seconds[_eyecites]:.1f}.")


if __name__ == "__main__":
    main()
