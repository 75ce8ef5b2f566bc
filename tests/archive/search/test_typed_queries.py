"""Whatever is typed into a search."""

import pytest
from hypothesis import given

from harvester.archive import Archive
from harvester.errors import UsageError
from tests.properties import jumbles


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    with Archive(tmp_path_factory.mktemp("empty"), create=True) as empty:
        yield empty


@given(jumbles(*"\"“'*^:()-+ \0\u0301東", "AND", "NOT", " OR ", " /3 ", "~", "NEAR(", "body", "U.S."))
@pytest.mark.filterwarnings("ignore:.*searched as plain text")
def test_no_search_is_an_error_unless_too_broad(archive, typed):
    try:
        found = archive.search(typed)
    except UsageError as error:
        found = [] if "too broad" in str(error) else error
    assert found == []
