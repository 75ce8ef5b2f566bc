"""Real volumes of the U.S. Reports, and a real record of a hearing, searched with the command."""

import pytest
from click.testing import CliRunner

from harvester import Archive
from harvester.cli.read import search
from tests.crawling.harness import Harvest
from tests.sites.govinfo import Govinfo, Package
from tests.sites.scotus import serve_volumes
from tests.sites.server import Site
from tests.support import json_lines

HEARING = "CHRG-112shrg90773"


@pytest.fixture(scope="module")
def folder(data, tmp_path_factory):
    harvest = Harvest(tmp_path_factory.mktemp("real"))
    with Site() as site:
        serve_volumes(site, {502: (data / "scotus/volumes/502bv.pdf").read_bytes()})
        harvest.crawl("scotus", base_url=site.url)
    with Govinfo([Package(HEARING, mods=(data / f"hearings/mods/{HEARING}.mods.xml").read_bytes())]) as site:
        harvest.crawl("gpo", base_url=site.url, committees="senate-finance", congresses=112)
    return harvest.archive


@pytest.fixture
def printed(folder):
    def run(*arguments):
        done = CliRunner().invoke(search.command, [*arguments, "--archive", str(folder)])
        assert (done.exit_code, done.stderr) == (0, "")
        return done.stdout

    return run


@pytest.fixture
def found(printed):
    return lambda *arguments: json_lines(printed(*arguments, "--json"))


@pytest.mark.parametrize(
    ("typed", "docket"),
    [
        ("Lechmere, Inc. v. NLRB", "90-970"),
        ("Conn. Nat'l Bank v. Germain", "90-1791"),
        ("U.S. v. Ibarra", "90-1713"),
        ("Dep't of Commerce v. Montana", "91-860"),
        ("INS v. Elias–Zacarias", "90-1342"),
        ("SIMON AND SCHUSTER v. CRIME VICTIMS BOARD", "90-1059"),
        ("Mireles 1991", "91-311"),
        ("22O112", "112, Orig."),
    ],
)
def test_a_case_is_found_as_lawyers_name_it(found, folder, typed, docket):
    first = found(typed)[0]
    assert first["docket"] == docket
    with Archive(folder) as archive:
        assert archive.look_up(typed, limit=1) == [first]


@pytest.mark.parametrize(
    "typed",
    ["502 U.S. 9, 13", "502 U.S., at 13", "Mireles v. Waco, 502 U.S. 9, 13, 112 S. Ct. 286, 289 (1991)"],
)
def test_a_pin_citation_opens_at_its_page(found, typed):
    first = found(typed)[0]
    assert (first["case_id"], first["label"], first["page"]) == ("502.US.9", "13", 171)


def test_a_page_is_headed_by_its_case(printed):
    assert printed('"complete judicial immunity"').splitlines()[:2] == [
        "Mireles v. Waco, 502 U.S. 9, at 9",
        "  scotus/502bv, page 167 (printed as 9)",
    ]


def test_a_page_has_the_date_and_the_author_of_its_case(found):
    def labels(*filters):
        return sorted(int(hit["label"]) for hit in found('"judicial immunity"', *filters))

    assert labels("--until", "1991") == [9, 11, 12, 14]
    assert labels("--where", "author=Justice Stevens") == [14]
    assert labels("--where", "kind=order") == []
    assert found("estoppel OR immunity", "--where", "author=O'Connor")


@pytest.mark.parametrize("typed", ["S. Hrg. 112-335", "Y 4.L 11/4:S.HRG.112-335", HEARING, "Karen Amato"])
def test_a_hearing_is_found_by_its_record(found, typed):
    assert [hit["id"].partition("!/")[0] for hit in found(typed)] == [f"gpo/{HEARING}"]
