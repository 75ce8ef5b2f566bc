from hypothesis import given, settings
from hypothesis import strategies as st

from harvester.archive.search.words import broken_words, pieces_of, placed_words, spans_of, words_of

PIECES = ["a", "B", "7", "_", " ", "-\n", "\u2010 \n\t", "-", "\n", "—", "’", "x" * 60]
RARE = ["é", "\u0301", "\u00ad", "½", "京", "ß"]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES)) | st.lists(st.sampled_from(PIECES + RARE)))
def test_the_index_and_the_marks_see_the_same_words(pieces):
    text = "".join(pieces)
    assert words_of(text) == [word for word, _, _ in placed_words(text)]
    assert spans_of(text) == [(start, stop) for _, start, stop in placed_words(text)]
    assert pieces_of(text) == [[word for word, _, _ in each] for each in broken_words(text)]


@given(st.from_regex("[a-zé]{1,9}", fullmatch=True), st.from_regex("[a-zé]{1,9}", fullmatch=True))
def test_a_word_broken_over_two_lines_is_found_whole_and_in_halves(head, tail):
    text = f"the {head}-\n{tail} end"
    assert words_of(text) == words_of(f"the {head}{tail} end")
    assert [[word for word, _, _ in pieces] for pieces in broken_words(text)] == [words_of(f"{head} {tail}")]
