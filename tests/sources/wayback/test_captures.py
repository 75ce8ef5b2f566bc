"""The Wayback Machine's addresses and dates, and the choice among captures."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvester.sources.wayback import captures as wayback
from harvester.sources.wayback.captures import Snapshot


@pytest.mark.parametrize(
    ("written", "first", "last"),
    [
        ("2020", "20200101000000", "20201231235959"),
        ("2020-02", "20200201000000", "20200229235959"),
        ("20200612", "20200612000000", "20200612235959"),
        ("2020061214", "20200612140000", "20200612145959"),
    ],
)
def test_a_period_is_taken_whole(written, first, last):
    assert (wayback.first_moment(written), wayback.last_moment(written)) == (first, last)


@pytest.mark.parametrize("written", ["2020-13", "20200230", "last year", ""])
def test_what_is_no_date_is_refused(written):
    with pytest.raises(ValueError):
        wayback.first_moment(written)


def test_spellings_of_one_address_are_one_document():
    spellings = ["http://www.cnn.com:80/", "https://CNN.com", "https://ann@cnn.com.:443/#top"]
    assert set(map(wayback.document_key, spellings)) == {"http://cnn.com/"}
    assert wayback.document_key("http://cnn.com:8080?Q=1") == "http://cnn.com:8080/?Q=1"


@pytest.mark.parametrize(
    ("location", "target"),
    [
        ("/web/20110101000000/http://a.org/b?c", "20110101000000id_/http://a.org/b?c"),
        ("https://web.archive.org/web/20110101000000im_/http://a.org/", "20110101000000id_/http://a.org/"),
        ("http://a.org/", None),
        ("http://a.org/web/20110101000000id_/http://a.org/", None),
        ("/account/login", None),
    ],
)
def test_a_redirect_stays_raw_and_in_the_archive(location, target):
    found = wayback.redirect_within("http://127.0.0.1/web/20100101000000id_/http://a.org/", location)
    assert found == (target and f"http://127.0.0.1/web/{target}")


def test_recorded_revisits_and_redirects_give_one_capture(data):
    body = (data / "sources/wayback/search_does_not_repeat_results.0.body").read_text()
    snapshots, resume_key = wayback.parse_index(body)
    assert (len(snapshots), resume_key) == (15, None)
    assert [each.snapshot.time for each in wayback.choose(snapshots, every=True)] == ["20200612014014"]
    assert [each.snapshot.time for each in wayback.choose(snapshots, every=False)] == ["20200612232310"]


@given(st.lists(st.tuples(st.sampled_from(["200", "301", "404"]), st.sampled_from("ABC")), max_size=12))
def test_every_change_is_chosen_once(captures):
    snapshots = [
        Snapshot("key", f"{2000 + year}0101000000", "http://a.org/", *capture)
        for year, capture in enumerate(captures)
    ]
    good = [digest for status, digest in captures if status == "200"]
    changes = [digest for digest, before in zip(good, [None, *good], strict=False) if digest != before]
    assert [each.snapshot.digest for each in wayback.choose(snapshots[::-1] * 2, every=True)] == changes
    assert [each.snapshot.digest for each in wayback.choose(snapshots, every=False)] == changes[-1:]
