"""Properties of the parsers for what people type and what servers say."""

import os
import re
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scrapy.http import Headers

from extractors.text.dates import parse_date
from harvester import values
from harvester.archive import Archive
from harvester.archive.search.words import broken_words, words_of
from harvester.config import load_config
from harvester.crawling.arguments import COMMON, parse_arguments
from harvester.crawling.frontier.tidying import tidy_key
from harvester.crawling.http import headers
from harvester.crawling.http.addresses import without_credentials
from harvester.derived.cases.query import parse_case_query
from harvester.errors import UsageError
from harvester.local.inputs import listed_paths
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


@given(
    st.dates(date(1000, 1, 1), date(2999, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d 12:30", "%d.%m.%Y", "%B %d, %Y", "%d %b %Y", "%Y%m%d"]),
)
def test_a_date_in_a_sheet_is_read_in_any_certain_form(day, form):
    assert parse_date(day.strftime(form)) == day.isoformat()


@given(st.dates(date(1000, 1, 1), date(2999, 12, 31)), st.sampled_from(["%d/%m/%Y", "%m/%d/%Y"]))
def test_a_date_that_may_be_read_two_ways_is_never_guessed(day, form):
    assert parse_date(day.strftime(form)) in (day.isoformat(), str(day.year))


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


@given(st.from_regex("[a-zé]{1,9}", fullmatch=True), st.from_regex("[a-zé]{1,9}", fullmatch=True))
def test_a_word_broken_over_two_lines_is_found_whole_and_in_halves(head, tail):
    text = f"the {head}-\n{tail} end"
    assert words_of(text) == words_of(f"the {head}{tail} end")
    assert [[word for word, _, _ in pieces] for pieces in broken_words(text)] == [words_of(f"{head} {tail}")]


@given(jumbles(*" -/(),5٣", "502", " U.S. ", "No. ", "1991", "Sept. ", "ſep ", "Aprıl ", "Orig", " v. "))
@example("ſep 1991")
def test_no_search_for_cases_is_an_error(typed):
    assert re.fullmatch(r"[0-9]+(-[0-9]{2}){0,2}|", parse_case_query(typed).decided or "")


@given(jumbles(*"019.,:- ²", "9" * 30, "Fri, ", "25 Dec 2026 ", "08:30:00 ", "GMT", "+9999").map(str.encode))
def test_retry_after_is_a_wait_or_nothing(said):
    assert (headers.retry_after(Headers({"Retry-After": said, "Date": said[::-1]})) or 0) >= 0


@given(
    jumbles(*";=\"'*%\\ 0", "; filename", "; charset", "*=", "*0*=", "utf-8''", "%E9", "%00", "idna''", "a")
)
@example("a; filename*=idna''%E9; charset*=a\0''b")
@example("a; filename*=x; filename*0=y; charset*=x; charset*0=y")
def test_any_header_gives_a_name_and_a_charset_or_none(said):
    assert isinstance(headers.file_name_of(said) or "", str)
    assert isinstance(headers.charset_of(said) or "", str)


@given(jumbles(*":@%!é"), jumbles(*"/@:?#"))
def test_no_password_stays_in_an_address(noise, rest):
    user = re.sub(r"[^\w:@%!]", "", noise, flags=re.ASCII)
    assert without_credentials(f"https://{user}:secret@example.org/{rest}").startswith("https://example.org/")


@given(st.lists(jumbles(*"ab\0\n ", "x" * 600), min_size=2, max_size=2, unique=True))
def test_keys_that_differ_give_ids_that_differ(keys):
    one, other = map(tidy_key, keys)
    assert one != other
    assert "!/" not in one and len(one.encode()) <= 1000


@given(
    st.lists(st.from_regex(r"absent/[a-zé ]{0,9}\.pdf", fullmatch=True), max_size=5),
    st.sampled_from(["\n", "\r\n", "\0"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_a_list_of_paths_is_read_however_it_was_saved(paths, end, encoding):
    listed = listed_paths("".join(path + end for path in paths).encode(encoding))
    assert [os.fsencode(path).decode() for path in listed] == paths


def test_a_misplaced_setting_is_told_where_it_belongs(tmp_path):
    (file := tmp_path / "harvester.toml").write_text('HARVESTER_OCR = "never"')
    with pytest.raises(UsageError, match=r"HARVESTER_OCR under a heading \[settings]"):
        load_config(overrides={"HARVESTER_CONFIG": file})
    with pytest.raises(UsageError, match="Give it with -s"):
        parse_arguments(COMMON, {"DOWNLOAD_DELAY": "4"})
