"""Project Gutenberg's books without their licence."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.corpora.gutenberg import read_book, split_book

WALLPAPER = ("the yellow wallpaper", "creep over him every time!")


@pytest.mark.parametrize(
    ("name", "first", "last"),
    [
        ("1952.txt", *WALLPAPER),
        ("1952-0.txt", *WALLPAPER),
        ("ylwlp10.txt", *WALLPAPER),
        ("69030-0.txt", "the girl in the crowd", "of blue book magazine.]"),
    ],
)
def test_a_real_book_runs_from_its_title_to_its_last_word(data, name, first, last):
    text = " ".join(read_book(data / "sources/gutenberg" / name).pages[0].text.lower().split())
    assert (text[: len(first)], text[-len(last) :]) == (first, last)
    assert "gutenberg" not in text


@pytest.mark.parametrize("number", [10026, 33956])
def test_a_real_book_equals_its_published_clean_text(data, number):
    folder = data / "sources/gutenberg"
    clean = (folder / f"{number}.clean.txt").read_text()
    assert read_book(folder / f"{number}.txt").pages[0].text.split() == clean.split()


@given(
    body=st.from_regex(r"[A-Z][a-z *]{0,20}(\n\n?[a-z *]{1,20}){0,5}\.", fullmatch=True),
    opening=st.sampled_from(["*** START OF THE", "***START OF THIS", "***  START OF"]),
    title=st.sampled_from(["A TITLE ***", "A LONG\nTITLE***", "NO STARS"]),
    credit=st.sampled_from(["", "Produced by Ann and\nthe proofreaders\n\n"]),
    farewell=st.sampled_from(["", "End of Project Gutenberg's A Title\n\n"]),
)
def test_any_form_of_the_marks_gives_the_book_alone(body, opening, title, credit, farewell):
    footer = f"{farewell}*** END OF THE PROJECT GUTENBERG EBOOK ***\n*** START: FULL LICENSE ***\nTerms."
    text = f"Header\n{opening} PROJECT GUTENBERG EBOOK {title}\n\n{credit}{body}\n\n{footer}"
    assert split_book(text) == ("Header\n", body)
