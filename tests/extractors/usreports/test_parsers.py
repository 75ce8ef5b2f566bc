from datetime import date

from hypothesis import given
from hypothesis import strategies as st

from extractors.usreports.dockets import argued_and_decided, normal_docket
from extractors.usreports.model import Leaf
from extractors.usreports.table import read_table
from harvester.derived.cases.query import parse_case_query

days = st.dates(date(1790, 1, 1), date(2099, 12, 31))
parties = st.sampled_from(["Abel", "O’Neil", "Acme Co.", "T. A.", "Local 71", "U. S. Postal Service"])


def spelled(day):
    return f"{day:%B} {day.day}, {day.year}"


@given(
    st.lists(st.tuples(parties, parties, st.lists(st.integers(1, 1501), min_size=1, max_size=4)), min_size=1),
    st.sampled_from([" . . . . . ", " ........ ", " ", "\n    . . . . "]),
    st.sampled_from([",", ", ", ",\n      "]),
)
def test_table_entries_whatever_their_leaders_and_wrapping(cases, leader, comma):
    entries = [(f"{first}; {second} v.", tuple(pages)) for first, second, pages in cases]
    lines = [name + leader + comma.join(map(str, pages)) for name, pages in entries]

    read = read_table([Leaf(7, body="\n".join(["      Page", *lines, "City. See name of city."]))])

    assert [(each.name, each.pages) for each in read] == [*entries, ("City. See name of city.", ())]


@given(days, days, days)
def test_the_first_argument_and_the_decision(argued, reargued, decided):
    line = f"Argued {spelled(argued)}—Reargued {spelled(reargued)}—Decided {spelled(decided)}*"

    assert argued_and_decided(line) == (argued.isoformat(), decided.isoformat())


@given(st.integers(0, 99), st.integers(1, 11000), st.sampled_from(["-", "–", "– ", " –"]), days)
def test_a_docket_and_a_date_in_a_query(term, number, dash, day):
    docket = f"No. {term:02}{dash}{number}"

    query = parse_case_query(f"Abel v. Baker, {docket}, {spelled(day)}")

    assert query.dockets == [normal_docket(docket)] == [f"{term:02}-{number}"]
    assert (query.words, query.decided) == (["abel", "baker"], day.isoformat())


@given(st.text())
def test_no_query_is_an_error(typed):
    assert all(word.isalnum() for word in parse_case_query(typed).words)
