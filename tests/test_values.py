"""Properties of the parsers for what operators type."""

from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from harvester import values
from tests.properties import jumbles

PARSERS = [
    *(values.text, values.words, values.flag, values.positive, values.count, values.fraction, values.numbers),
    *(values.size, values.duration, values.period, values.moment, values.path, values.web_address),
]
TYPED = jumbles(*"019-,.:/~[@ TZdk", "9" * 20, "9" * 400, "2024", "-10", "GiB", "http://", "²", "٣", most=6)
FROM_TOML = st.integers() | st.floats() | st.booleans() | st.dates() | st.lists(TYPED | st.integers())


@pytest.mark.parametrize("parse", PARSERS)
@given(typed=TYPED | FROM_TOML)
@example(typed="9" * 400)
@example(typed="9" * 20 + "d")
@example(typed="~no-such-user/archive")
def test_any_value_is_read_or_refused_in_words(parse, typed):
    with suppress(ValueError):
        assert parse(typed) is not None


@given(st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 20)), min_size=1), st.sampled_from("-–"))
def test_ranges_give_each_number_once_and_in_order(spans, dash):
    typed = ", ".join(f"{first}{dash}{first + more}" if more else str(first) for first, more in spans)
    assert values.numbers(typed) == sorted({first + n for first, more in spans for n in range(more + 1)})


@given(st.integers(0, 10**6), st.sampled_from([("", 1), ("kB", 1000), (" MiB", 2**20), ("g", 10**9)]))
def test_sizes_are_exact(hundredths, unit):
    assert values.size(f"{hundredths // 100}.{hundredths % 100:02}{unit[0]}") == hundredths * unit[1] // 100
