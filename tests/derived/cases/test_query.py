"""Whatever is typed into a search for cases."""

import re

from hypothesis import example, given

from harvester.derived.cases.query import parse_case_query
from tests.properties import jumbles


@given(jumbles(*" -/(),5٣", "502", " U.S. ", "No. ", "1991", "Sept. ", "ſep ", "Aprıl ", "Orig", " v. "))
@example("ſep 1991")
def test_no_search_for_cases_is_an_error(typed):
    assert re.fullmatch(r"[0-9]+(-[0-9]{2}){0,2}|", parse_case_query(typed).decided or "")
