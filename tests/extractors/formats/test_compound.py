"""Our reader and writer of Microsoft's compound files."""

from contextlib import suppress

import magic
from hypothesis import given
from hypothesis import strategies as st

from extractors.errors import ExtractionError
from extractors.formats.office.compound import open_compound
from extractors.formats.office.compound_writer import write_compound
from extractors.formats.office.properties import summary_facts
from extractors.formats.office.word97 import WordHeader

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
damage = st.lists(st.tuples(st.integers(0, 25_000), st.sampled_from([0, 1, 2, 3, 254, 255])), max_size=300)


@given(trees)
def test_what_is_written_is_read_back(tree):
    assert open_compound(write_compound(tree)).tree() == tree


def test_a_stream_may_need_several_sectors_of_the_table():
    tree = {"big": bytes(range(251)) * 40_000, "small": b"x"}
    assert open_compound(write_compound(tree)).tree() == tree


def test_libmagic_understands_what_is_written(data):
    tree = open_compound((data / "extract/doc/tika-testWORD.doc").read_bytes()).tree()
    assert "Author: Keith Bennett" in magic.from_buffer(write_compound(tree))


@given(damage, st.integers(0, 40_000))
def test_damage_gives_no_other_error_and_no_more_than_the_file_holds(changes, length):
    tree = {"\x05SummaryInformation": bytes(300), "WordDocument": bytes(5000), "pool": {"a": b"x"}}
    file = bytearray(write_compound(tree))
    for place, value in changes:
        file[place % len(file)] = value
    with suppress(ExtractionError):
        storage = open_compound(bytes(file[:length]))
        storage.tree()
        summary_facts(storage)
        WordHeader(storage).numbers_headings()
        assert len(storage.read("worddocument")) <= len(file)
