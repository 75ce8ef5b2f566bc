"""Making a listed document fit to be stored."""

from hypothesis import given
from hypothesis import strategies as st

from harvester.crawling.frontier.tidying import tidy_key
from tests.properties import jumbles


@given(st.lists(jumbles(*"ab\0\n ", "x" * 600), min_size=2, max_size=2, unique=True))
def test_keys_that_differ_give_ids_that_differ(keys):
    one, other = map(tidy_key, keys)
    assert one != other
    assert "!/" not in one and len(one.encode()) <= 1000
