import hashlib
import io
import shutil
from urllib.parse import quote, unquote

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from harvester.archive import Archive
from harvester.archive.search.words import placed_words
from harvester.web.display import marking
from harvester.web.display.typesetting import printed_lines
from harvester.web.parameters import IdConverter
from tests.web.serving import visiting
from tests.web.shelves import ODD_NAME

TITLES = "//a[contains(@class, 'title')]"


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ("", {"Hearing on lights", "lamps.txt"}),
        ("committee=senate-finance", {"Hearing on lights"}),
        ("congress=116", {"lamps.txt"}),
        ("type=application/pdf", {"Hearing on lights"}),
        ("since=2000", {"lamps.txt"}),
        ("until=1999-04", {"Hearing on lights"}),
        ("source=scotus", set()),
    ],
)
def test_filters_narrow_a_search(reader, filters, found):
    reader.go(f"/search?q=lighthouse&{filters}")
    assert set(reader.texts(TITLES)) == found


def test_filters_alone_list_documents_and_a_bad_one_is_explained(reader):
    reader.go("/search?congress=106")
    assert reader.texts(TITLES) == ["Hearing on lights"]
    assert "since='yesterday' makes no sense" in reader.go("/search?q=a&since=yesterday", 400)


@pytest.mark.parametrize("typed", ["900 U.S. 3", "No. 08-6", "abel v. baker"])
def test_one_box_finds_a_case_by_citation_docket_or_party(reader, typed):
    reader.go(f"/search?q={quote(typed)}")
    assert reader.texts(TITLES)[0] == "Abel v. Baker"
    assert reader.link("Abel v. Baker").endswith("/cases/900.US.1" + "#p3" * typed.startswith("900"))


def test_a_citation_is_not_found_as_scattered_words(reader):
    assert "Cite as: 900 U. S. 1" in reader.go("/search?q=900+U.S.+1")
    assert "no case at 1 U.S. 900" in reader.go("/search?q=1+U.S.+900")


def test_the_page_marks_what_the_index_matched(reader):
    reader.go("/search?q=cafe+immunity")
    reader.follow("lamps.txt")
    assert reader.texts("//mark") == ["café", "immune"]


def test_a_long_page_opens_at_the_part_that_matches(reader):
    reader.go("/search?q=needle")
    assert "Part 3 of 3" in reader.follow("long.txt")
    assert reader.texts("//mark") == ["needle"]
    assert "needle" not in reader.follow("Earlier")


def test_a_printed_number_leads_to_its_page(reader):
    assert "Printed as 801" in reader.go("/documents/scotus/900bv?go=801")
    assert "No page of this document is numbered “xx”" in reader.go("/documents/scotus/900bv?go=xx", 404)


def test_provenance_leads_to_members_and_to_the_very_bytes(reader, files):
    shown = reader.go(f"/documents/{files}/box.zip")
    original = reader.client.get(reader.link("Download")).data
    for fact in (hashlib.sha256(original).hexdigest(), hashlib.md5(original).hexdigest(), "Version 1"):
        assert fact in shown
    assert "Minutes of the harbour board." in reader.follow("inner/minutes.txt")


def test_an_odd_name_has_an_address(reader):
    reader.go("/search?q=oddly")
    assert "An oddly named file." in reader.follow(ODD_NAME)


def test_pictures_are_trimmed_for_reading_and_whole_on_request(reader):
    def picture(size):
        return Image.open(io.BytesIO(reader.client.get(f"/pictures/scotus/900bv?page=5&size={size}").data))

    assert picture("whole").width == 2000
    assert 800 < picture("reading").width < 1600


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("/documents/nothing", 404),
        ("/documents/scotus/900bv?page=0", 404),
        ("/documents/scotus/900bv?page=99999999999999999999", 400),
        ("/pictures/scotus/900bv?page=999", 404),
        ("/pictures/scotus/900bv?size=huge", 404),
        ("/originals/scotus/900bv?sha256=../../catalog.sqlite", 404),
        ("/cases/900.US.999", 404),
        ("/volumes/99999999999999999999", 404),
        ("/search?q=a%00b", 400),
        ("/search?q=a&start=-1", 400),
        ("/watch/999", 404),
        ("/feeds/999", 404),
    ],
)
def test_a_senseless_address_gets_an_explanation(reader, address, status):
    assert "Go to the front page" in reader.go(address, status)


def test_a_missing_original_says_what_to_do(archive, visitor):
    shutil.rmtree(archive / "originals")
    for kind in ("originals", "pictures"):
        assert "harvester audit" in visitor.go(f"/{kind}/scotus/900bv", 404)


def test_empty_views_say_what_to_do(tmp_path, either_database):
    Archive(tmp_path, create=True).close()
    advice = {
        "/": "harvester crawl files",
        "/search?q=anything": "Try fewer words",
        "/search?q=503+U.S.+1": "scotus -a volumes=503",
        "/review": "after the next crawl",
        "/review/decisions": "harvester review",
        "/watch": "harvester crawl --help",
        "/feeds": "Add the address",
    }
    with visiting(tmp_path) as visitor:
        for address, words in advice.items():
            assert words in visitor.go(address)


@pytest.mark.parametrize(
    ("printed", "narrow"),
    [
        ("prin-\n  ciple", "principle"),
        ("well-\npleaded", "well-pleaded"),
        ("FAA-\napproved", "FAA-approved"),
        ("pages 12–\n14", "pages 12–14"),
        ("Stump v.\nSparkman", "Stump v. Sparkman"),
        (
            "end\nof this line, which is a full one too.\nNext",
            "end of this line, which is a full one too. Next",
        ),
        ("end.\n  Next", "end.\n  Next"),
    ],
)
def test_a_narrow_screen_joins_the_printed_lines(printed, narrow):
    start = "This is a full line of the opinion, up to the "
    html = printed_lines(marking.marked(start + printed, []), indents=True)
    page = lxml.html.fromstring(f"<pre>{html}</pre>")
    assert page.text_content() == start + printed
    for name, shown in (("broken", ""), ("soft", " ")):
        for span in page.find_class(name):
            span[:], span.text = [], shown
    assert page.text_content() == start + narrow


def test_a_list_that_has_shrunk_shows_what_is_left(reader):
    assert "lost-1.pdf" in reader.go("/review/failed?start=24")


def test_only_the_line_ends_within_a_paragraph_may_be_ignored():
    text = (
        "A line that is long enough to have been\nwrapped, and is long enough as well, so ends.\nShort\nline"
    )
    html = printed_lines(marking.marked(text, []))
    assert html.count("<span") == 1
    assert 'been<span class="soft">\n</span>wrapped' in html


@given(st.text(), st.text())
def test_marking_changes_no_text_and_adds_no_markup_but_marks(typed, text):
    html = marking.marked(
        text, [(start, stop) for word, start, stop in placed_words(text) if word in typed][:1]
    )
    bare = html.replace(type(html)("<mark>"), "").replace(type(html)("</mark>"), "")
    assert str(bare) == str(marking.marked(text, []))
    assert "<" not in bare


@given(st.lists(st.sampled_from(["", ".", "..", "a b", "%2F", "?", "#", "\n", "\\"]), min_size=1))
def test_an_address_has_no_part_that_a_browser_would_tidy_away(parts):
    record_id = "/".join(["urls", *parts])
    written = IdConverter(None).to_url(record_id)
    assert unquote(written) == record_id
    assert not {"", ".", ".."} & set(written.split("/"))


@pytest.mark.parametrize("asked", ["the", "the&source=files", "the&congress=106", "the&source=none", "abel"])
def test_the_plans_for_common_words_find_the_same(reader, monkeypatch, asked):
    expected = reader.go(f"/search?q={asked}")
    monkeypatch.setattr("harvester.archive.results.placing._FEW_HITS", 0)
    monkeypatch.setattr("harvester.derived.cases.store.lookup._COMMON", 0)
    assert reader.go(f"/search?q={asked}") == expected
