"""Which pages may be walls, and which addresses are one."""

import pytest

from extractors.feeds.links import canonical
from extractors.screening.walls import suspect

HEADLINES = ["Ferry prices rise again", "School meals will be free"]


@pytest.mark.parametrize(
    "wall",
    [
        "",
        "Please wait while we check your browser. Ray ID: 8c1f2a9d3e4b5c6{number}",
        "Sign in to go on to https://news.example/story/{number}",
        "Sign in to go on to /story/{number}",
        "{headline}\nSubscribe to read this story.",
    ],
)
def test_a_wall_is_alike_behind_every_headline(wall):
    one, two = (
        suspect(f"http://a.example/{n}", headline, "News", wall.format(number=n, headline=headline))
        for n, headline in enumerate(HEADLINES)
    )
    assert one.fingerprint == two.fingerprint and one.headline != two.headline


def test_a_page_that_bears_out_its_headline_is_no_suspect():
    assert not suspect("http://a.example/", HEADLINES[0], None, "Prices of the ferry rise. We use cookies.")
    assert not suspect("http://a.example/", HEADLINES[0], f"{HEADLINES[0]} | News", "A film, with no words.")


def test_reports_that_differ_only_in_figures_are_not_alike():
    one, two = (suspect("http://a.example/", "Tide", None, f"High water: {m} m") for m in (3.1, 3.4))
    assert one.fingerprint != two.fingerprint


def test_an_address_that_is_signed_anew_is_the_same():
    signed = "http://a.example/f?id=1&Expires={0}&Signature=x{0}"
    assert canonical(signed.format(1)) == canonical(signed.format(2)) == "a.example/f?id=1"
    assert canonical("http://a.example/?signature=MS1") != canonical("http://a.example/?signature=MS2")
