"""The date parser."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.text.dates import find_date, parse_date, parse_moment


@pytest.mark.parametrize(
    ("written", "certain"),
    [
        ("Jul 16, 2024", "2024-07-16"),
        ("Tuesday, Sept. 3rd, 2024 at 2:30 p.m.", "2024-09-03"),
        ("the day after", None),
        ("16th of July 2024", "2024-07-16"),
        ("16-JUL-2024", "2024-07-16"),
        ("2024-07-16T23:30:00-05:00", "2024-07-16"),
        ("July, 2024", "2024-07"),
        ("2024", "2024"),
        ("3/4/2021", "2021"),
        ("4/4/2021", "2021-04-04"),
        ("3.4.2021", "2021-04-03"),
        ("16-Jul-24", None),
        ("February 30, 2024", None),
        ("Decided 2020", None),
        ("43861", None),
        ("", None),
    ],
)
def test_a_date_gives_what_is_certain(written, certain):
    assert parse_date(written) == certain


@given(st.dates(date(1000, 1, 1)))
def test_the_caller_may_say_which_comes_first(day):
    assert parse_date(day.strftime("%d/%m/%Y"), "day") == day.isoformat()
    assert parse_date(day.strftime("%m/%d/%Y"), "month") == day.isoformat()


@pytest.mark.parametrize(
    ("row", "found"),
    [
        ("Report 2023-117, issued\nJul 16, 2024 (PDF, 2 MB)", "2024-07-16"),
        ("Minutes of 16 July 2024.", "2024-07-16"),
        ("Budget, March 2019", "2019-03"),
        ("Posted 3/4/2021", "2021"),
        ("Market 5, 2020; form 1040; version 10.1.2.2020", None),
    ],
)
def test_a_date_is_found_among_words(row, found):
    assert find_date(row) == found


@pytest.mark.parametrize(
    ("written", "moment"),
    [
        ("Fri, 03 Feb 23 12:20:16 EST", "2023-02-03T12:20:16-05:00"),
        ("Mo, 15 Januar 2024 09:00 +0100 (CET)", "2024-01-15T09:00:00+01:00"),
        ("Tue Aug 26 20:40:02 2025", "2025-08-26T20:40:02"),
        ("July 16, 2024 12:05 AM GMT+2", "2024-07-16T00:05:00+02:00"),
        ("3/4/2021 10:00", None),
        ("21-03-24 10:00", None),
    ],
)
def test_a_moment_keeps_its_time_and_zone(written, moment):
    found = parse_moment(written)
    assert (found and found.isoformat()) == moment


@given(st.lists(st.sampled_from([*"0129-/:.,TZ+ ٣", "2024", "31", "Sept", "ſep", "pm", "10:00"])))
def test_nothing_is_an_error(pieces):
    written = "".join(pieces)
    parse_moment(written)
    for found in filter(None, [parse_date(written), find_date(written)]):
        assert parse_date(found) == found


@given(
    st.dates(date(1000, 1, 1), date(2999, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d 12:30", "%d.%m.%Y", "%B %d, %Y", "%d %b %Y", "%Y%m%d"]),
)
def test_a_date_in_a_sheet_is_read_in_any_certain_form(day, form):
    assert parse_date(day.strftime(form)) == day.isoformat()


@given(st.dates(date(1000, 1, 1), date(2999, 12, 31)), st.sampled_from(["%d/%m/%Y", "%m/%d/%Y"]))
def test_a_date_that_may_be_read_two_ways_is_never_guessed(day, form):
    assert parse_date(day.strftime(form)) in (day.isoformat(), str(day.year))
