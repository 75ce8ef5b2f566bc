"""Lists of paths."""

import os

from hypothesis import given
from hypothesis import strategies as st

from harvester.local.inputs import listed_paths


@given(
    st.lists(st.from_regex(r"absent/[a-zé ]{0,9}\.pdf", fullmatch=True), max_size=5),
    st.sampled_from(["\n", "\r\n", "\0"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_a_list_of_paths_is_read_however_it_was_saved(paths, end, encoding):
    listed = listed_paths("".join(path + end for path in paths).encode(encoding))
    assert [os.fsencode(path).decode() for path in listed] == paths
