"""Random queries give exactly the pages that a plain scan of the text gives."""

import random
from itertools import product
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harvester.archive.search.passages import CHARACTERS
from tests.archive.search.stocking import stock

# The words of a row are forms of each other.
FAMILIES = [
    ["tax", "taxes", "taxed"],
    ["levy", "levies"],
    ["secure", "securities", "security"],
    ["legislature"],
    ["blackstone"],
    ["blackstnoe"],
    ["blockstane"],
    ["cafe"],
    ["1983"],
    ["and"],
]
FORMS = {word: set(family) for family in FAMILIES for word in family}
SPELLINGS = {"cafe": ["Café", "cafe\u0301"], "tax": ["TAX"], "levy": ["Levy"]}


def drawn_pages():
    draw = random.Random(16)
    pages = [draw.choices([*FORMS, *["x"] * 12], k=draw.randint(0, 14)) for _ in range(120)]
    # Long pages, whose words lie in different passages, or around the cut between two.
    for shift in range(8):
        first, middle, last = (draw.choices(list(FORMS), k=count) for count in (1, 6, 1))
        pages.append([*first, *["y" * 60] * (CHARACTERS // 61 - 1), *["z"] * (8 + 2 * shift), *middle])
        pages[-1] += [*["y" * 60] * 400, *last]
    return pages


PAGES = drawn_pages()


@pytest.fixture(scope="module")
def archive(empty_archive):
    draw = random.Random(16)

    def written(word):
        gap = draw.choice([" ", ", ", "\n", "—", "’ ("]) if word in FORMS else " "
        return draw.choice([word, *SPELLINGS.get(word, [])]) + gap

    with empty_archive.catalog.write() as db:
        stock(db, "files/book", ["".join(map(written, page)) for page in PAGES])
    return empty_archive


def slips(a, b):
    table = {(i, j): i + j for i in range(len(a) + 1) for j in range(len(b) + 1) if not i * j}
    for i, j in product(range(1, len(a) + 1), range(1, len(b) + 1)):
        changed = table[i - 1, j - 1] + (a[i - 1] != b[j - 1])
        table[i, j] = min(table[i - 1, j] + 1, table[i, j - 1] + 1, changed)
        if min(i, j) > 1 and a[i - 2 : i] == b[j - 2 : j][::-1]:
            table[i, j] = min(table[i, j], table[i - 2, j - 2] + 1)
    return table[len(a), len(b)]


def places(slots, page):
    return [
        range(start, start + len(slots))
        for start in range(len(page) - len(slots) + 1)
        if page[start] in slots[0] and all(page[start + step] in slot for step, slot in enumerate(slots))
    ]


def holding(typed, slots):
    return typed, lambda page: bool(places(slots, page))


def near(left, operator, distance, right):
    def holds(page):
        pairs = product(places(left[1], page), places(right[1], page))
        return any(1 <= max(b[0] - a[-1], a[0] - b[-1]) <= distance for a, b in pairs)

    return f"{left[0]} {operator}{distance} {right[0]}", holds


def joined(left, operator, right):
    combine = {" OR ": lambda a, b: a or b, " AND ": lambda a, b: a and b, " ": lambda a, b: a and b}
    both = combine.get(operator, lambda a, b: a and not b)
    return f"({left[0]}){operator}({right[0]})", lambda page: both(left[1](page), right[1](page))


words = st.sampled_from(list(FORMS))
runs = st.one_of(
    words.map(lambda word: (word, [FORMS[word]])),
    st.lists(words, min_size=1, max_size=3).map(lambda run: (f'"{" ".join(run)}"', [{word} for word in run])),
    st.builds(
        lambda word, length, sign: (
            word[:length] + sign,
            [{w for w in FORMS if w.startswith(word[:length])}],
        ),
        words,
        st.integers(2, 8),
        st.sampled_from("*!"),
    ),
    words.map(lambda word: (f"{word}~", [{w for w in FORMS if slips(word, w) <= 1 + (len(word) > 4)}])),
)
queries = st.recursive(
    runs.map(lambda run: holding(*run))
    | st.builds(near, runs, st.sampled_from(["/", "NEAR/"]), st.integers(1, 6), runs),
    lambda inner: st.builds(
        joined, inner, st.sampled_from([" ", " AND ", " OR ", " NOT ", " -", " AND NOT "]), inner
    ),
    max_leaves=5,
)


@settings(max_examples=80)
@given(queries, st.sampled_from([1, 1000]))
def test_a_query_finds_the_pages_that_a_scan_finds(archive, query, most_spellings):
    typed, holds = query
    expected = [number for number, page in enumerate(PAGES, 1) if holds(page)]
    with patch("harvester.archive.search.fts5._MOST_SPELLINGS", most_spellings):
        hits = archive.search(typed, limit=1000)
    assert sorted(hit.page for hit in hits) == expected
    assert all(hit.highlights for hit in hits)
