"""Our writer of Microsoft's compound files, read back by olefile."""

import magic
from hypothesis import given
from hypothesis import strategies as st

from extractors.formats.office.compound_writer import write_compound
from extractors.formats.office.ole import open_compound

# The sizes lie about the borders of mini sectors, of the mini stream and of sectors.
streams = st.builds(
    lambda pattern, size: (pattern * size)[:size],
    st.binary(min_size=1, max_size=7),
    st.sampled_from([0, 1, 63, 64, 65, 4095, 4096, 4097, 20_000]),
)
names = st.text("abcé_1", min_size=1, max_size=31)
trees = st.dictionaries(
    names, st.recursive(streams, lambda inner: st.dictionaries(names, inner, max_size=4)), max_size=5
)


@given(trees)
def test_what_is_written_is_read_back(tree):
    assert open_compound(write_compound(tree)).tree() == tree


def test_a_stream_may_need_several_sectors_of_the_table():
    tree = {"big": bytes(range(251)) * 40_000, "small": b"x"}
    assert open_compound(write_compound(tree)).tree() == tree


def test_libmagic_understands_what_is_written(data):
    tree = open_compound((data / "extract/doc/tika-testWORD.doc").read_bytes()).tree()
    assert "Author: Keith Bennett" in magic.from_buffer(write_compound(tree))
