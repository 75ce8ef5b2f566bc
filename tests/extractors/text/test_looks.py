"""Marking how text looks."""

from hypothesis import given
from hypothesis import strategies as st

from extractors.text.looks import Look, spell_out


@given(st.lists(st.tuples(st.text("a1 \n", max_size=4), st.booleans())))
def test_exactly_the_struck_characters_are_marked(runs):
    stretches = spell_out("".join(Look(struck).mark(text) for text, struck in runs), "|", "|").split("|")
    for is_struck in (False, True):
        wanted = "".join(text for text, struck in runs if struck == is_struck)
        assert "".join("".join(stretches[is_struck::2]).split()) == "".join(wanted.split())
