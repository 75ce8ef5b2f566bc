"""Files of one case, on invented pages in the old style; and what a volume must not make a case of."""

import pytest

from extractors.usreports.model import Leaf
from extractors.usreports.pages.known import Known, from_file
from extractors.usreports.table import read_table
from extractors.usreports.volume import split_leaves
from harvester.derived.cases.edition import Edition, Print
from tests.derived.cases.built import leaves_of

_SHARED = """30              OCTOBER TERM, 1918.

                 Opinion of the Court.          250 U. S.

and so the Brewing Company must fail.
                                  Decree affirmed.

            COLEMAN v. UNITED STATES.

        APPEAL FROM THE COURT OF CLAIMS.

   No. 343. Argued April 29, 1919.-Decided May 19, 1919.

  MR. JUSTICE CLARKE delivered the opinion of the Court.
  The Judgment is affirmed.

            SAGE v. UNITED STATES.

        ERROR TO THE COURT OF APPEALS.

   No. 344. Argued April 29, 1919.-Decided May 20, 1919.

  MR. JUSTICE HOLMES delivered the opinion of the Court."""


def scan(*pages, **known):
    leaves = [Leaf(number, body=page, scanned=True) for number, page in enumerate(pages, 1)]
    return split_leaves(leaves, Known(volume=250, page="30", **known))


def later_page(folio):
    return f"{folio}          SAGE v. UNITED STATES.\n\n          Opinion of the Court.\n\nThe text goes on."


def test_old_cases_that_share_a_page_are_told_apart_and_flagged():
    files = [scan(_SHARED, name=f"{name} v. United States") for name in ("Sage", "Coleman", "Coleman")]

    cases = Edition([Print.of(each, "", str(place)) for place, each in enumerate(files)]).cases.values()

    assert sorted((case.caption, case.docket, case.decided, case.writings[0].author) for case in cases) == [
        ("COLEMAN v. UNITED STATES.", "343", "1919-05-19", "Clarke"),
        ("SAGE v. UNITED STATES.", "344", "1919-05-20", "Holmes"),
    ]
    assert all(len(case.flags) == 1 and "older than 1959" in case.flags[0] for case in cases)


@pytest.mark.parametrize(("folios", "is_flagged"), [((31, 82, 33), False), ((31, 33, 34), True)])
def test_a_misread_number_is_no_fault_but_a_lost_page_is(folios, is_flagged):
    [case] = scan(_SHARED, *map(later_page, folios), position=2).cases
    assert (case.id, case.docket) == ("250.US.30.2", "344")
    assert ("the page counted as 32 is numbered 33" in case.flags) == is_flagged


@pytest.mark.parametrize(
    ("name", "title", "place"),
    [
        ("USREPORTS-410-113.pdf", "", (410, "113", 1)),
        ("usrep005137a.pdf", "", (5, "137", 2)),
        ("usrep059538.pdf", "U.S. Reports: Arguello v. U.S., 59 U.S. (18 How.) 539 (1856).", (59, "539", 1)),
        ("usrep361801.pdf", "U.S. Reports: Orders, 361 U.S. 801 (1959).", (None, "", 1)),
        ("usrep325statement.pdf", "U.S. Reports: Statement, 325 U.S. 899 (1944).", (None, "", 1)),
        ("kentucky.pdf", "U.S. Reports: Crutcher v. Kentucky, 141 U.S. 47 (1890-1891).", (141, "47", 1)),
        ("USREPORTS-179_PDFA.pdf", "", (None, "", 1)),
    ],
)
def test_a_name_or_a_title_tells_where_a_case_starts(name, title, place):
    known = from_file(name, title, "")
    assert (known.volume, known.page, known.position) == place


def test_a_real_scan_without_name_or_title_is_placed_by_its_heads(data):
    [case] = split_leaves(leaves_of(data / "usreports/cases/usrep361173.pdf")).cases
    assert (case.citation, case.last_page, case.flags) == ("361 U.S. 173", 194, [])


@pytest.mark.parametrize(("name", "last"), [("roman-appendix", 5), ("roman-appendix-after-orders", 1302)])
def test_cases_on_roman_pages_are_named_in_a_flag(data, name, last):
    cases = split_leaves(leaves_of(data / f"reports/{name}.pdf")).cases
    [before] = [case for case in cases if "cases start at cxiii, cxiv" in "".join(case.flags)]
    assert before.last_page == last
    assert not any(case.docket in ("30-900", "30-901") for case in cases)


@pytest.mark.parametrize("after", ["", " . . . . . 12", " 12", "\n Estelle v. Gamble . . . 7"])
def test_a_cross_reference_has_no_page(after):
    first, *others = read_table([Leaf(1, head="TABLE", body=f"Estate. See name of estate.{after}")])
    assert (first.name, first.pages) == ("Estate. See name of estate.", ())
    assert [each.name for each in others] == (["Estelle v. Gamble"] if "Estelle" in after else [])


def test_a_garbled_asterisk_and_a_companion_without_its_sign():
    heading = "  DOE v. ROE\n\n  No. 19-431. Decided July 8, 2020'\n\nIssued on May 4, 2017\nit stands."
    leaf = Leaf(1, body=heading, notes="  *Together with 19–454, Carr v. Baker, also on certiorari.")
    [case] = split_leaves([leaf], Known(volume=591, page="657")).cases
    assert (case.decided, case.other_dockets) == ("2020-07-08", ["19-454"])
