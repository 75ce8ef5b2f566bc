import contextlib
import csv
import json
import lzma
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.govinfo.mods import CommitteeMention, read_mods
from harvester.errors import UsageError
from harvester.sources.govinfo.addresses import collection_of, congress_of, congress_on, package_id, zip_url
from harvester.sources.govinfo.committees import Committee, choose, parse_index
from harvester.sources.govinfo.listings import Entry, ShapeError, iso_date, parse_listing, parse_sitemap
from harvester.sources.govinfo.routes.committee_page import parse_committee_page
from tests.sites.govinfo import ERROR_PAGE, saved_rows

BUTTONS = ("PDF", "Text", "XML", "Details")


def saved_page(data, committee):
    return lzma.decompress((data / f"gpo/committee_pages/{committee}.html.xz").read_bytes()).decode()


@pytest.fixture
def index(data):
    """A built index page with the Senate's real links."""
    with (data / "gpo/committees/slugs.tsv").open(encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["chamber"] == "senate"]
    links = "".join(f'<a href="/committee/senate-{row["slug"]}"> {row["link_text"]}</a>' for row in rows)
    house = '<div id="house-col"><a href="/committee/house-rules">Rules</a></div>'
    page = f'<a href="/committee/joint-featured">x</a><div id="senate-col">{links}</div>{house}'
    return parse_index(page.encode())


@pytest.mark.parametrize("slug", ["aging", "budget", "drugcaucus", "rules", "y2k"])
def test_saved_pages_give_their_rows(data, slug):
    panels = parse_committee_page(saved_page(data, f"senate-{slug}"))
    found = [
        [panel.collection, str(panel.congress or ""), row.package, row.heading, row.dateline]
        + [row.links.get(button, "") for button in BUTTONS]
        for panel in panels
        for row in panel.rows
    ]
    columns = ["panel_collection", "panel_congress", "package_id", "line1", "line2"]
    columns += [button.lower() for button in BUTTONS]
    assert found == [[row[column] for column in columns] for row in saved_rows(data, f"senate-{slug}")]
    assert all(row.entry.date for panel in panels for row in panel.rows if row.dateline)


def test_the_page_saved_before_its_scripts_ran_is_not_taken_for_an_empty_committee(data):
    assert saved_rows(data, "senate-ethics") == []
    with pytest.raises(ShapeError, match="no panels"):
        parse_committee_page(saved_page(data, "senate-ethics"))


def test_empty_panels_count_as_loaded(data):
    panels = parse_committee_page(saved_page(data, "senate-drugcaucus"))
    hearings = [panel for panel in panels if panel.collection == "CHRG" and panel.congress]
    assert (len(hearings), sum(panel.loaded and not panel.rows for panel in hearings)) == (35, 30)


@pytest.mark.parametrize(
    "path",
    [
        "/content/pkg/CHRG-96shrg71015Op2.zip",
        "/content/pkg/CHRG-96shrg71015Op2/pdf/CHRG-96shrg71015Op2-err.pdf#page=3",
        "/app/details/CHRG-96shrg71015Op2",
        "/app/details/CHRG-96shrg71015Op2/CHRG-96shrg71015Op2-pt1/summary?x=1",
        "/metadata/granule/CHRG-96shrg71015Op2/CHRG-96shrg71015Op2-pt1/mods.xml",
        "/fdsys/pkg/CHRG-96shrg71015Op2/content-detail.html",
        "/fdsys/pkg/CHRG-96shrg71015Op2.zip",
        "/fdsys/search/pagedetails.action?granuleId=x&packageId=CHRG-96shrg71015Op2",
        "/fdsys/delivery/getpackage.action?packageId=CHRG-96shrg71015Op2",
    ],
)
def test_addresses_of_one_package(path):
    assert package_id(f"http://www.gpo.gov{path}") == "CHRG-96shrg71015Op2"


@pytest.mark.parametrize("url", ["/app/details/", "/rss/chrg.xml", "/app/details/about-us", "http://[", ""])
def test_other_addresses(url):
    assert package_id(url) is None


@given(st.text())
def test_whatever_id_is_found_makes_an_address_of_the_same_package(text):
    if package := package_id(f"/app/details/CHRG-1{text}"):
        assert package_id(zip_url("", package)) == package


@pytest.mark.parametrize(
    ("package", "collection", "congress"),
    [
        ("CPRT-118SPRT57664", "CPRT", 118),
        ("CHRG-96shrg66076O", "CHRG", 96),
        ("GPO-CPRT-106sprt10", "CPRT", 106),
        ("GPO-PLUMBOOK-1996", "PLUMBOOK", None),
    ],
)
def test_what_an_id_says(package, collection, congress):
    assert (collection_of(package), congress_of(package)) == (collection, congress)


def test_a_congress_begins_on_the_third_of_january():
    days = [date(2025, 1, 2), date(2025, 1, 3), date(2026, 12, 31)]
    assert [congress_on(day) for day in days] == [118, 119, 119]


def test_a_listing_needs_no_pdf_and_no_granule():
    leaf = {"packageid": "CHRG-117hhrg1", "granuleid": None, "title": "A &amp;\u00a0B", "other1": "v.mp4"}
    listing = parse_listing(json.dumps({"childNodes": [{"nodeValue": leaf}]}).encode())
    assert listing.entries == [Entry("CHRG-117hhrg1", "A & B")]


@pytest.mark.parametrize("body", [b'{"childNodes": []}', b'{"childNodes": null}', b"{}", b"[]", b"null"])
def test_empty_listings(body):
    assert parse_listing(body).entries == []


@pytest.mark.parametrize(
    "body",
    [
        b"",
        ERROR_PAGE.encode(),
        b'{"children": [{"nodeValue": {"packageid": "CHRG-1hhrg1"}}]}',
        b'{"childNodes": [{"nodeValue": {"packageId": "CHRG-1hhrg1"}}]}',
        b'{"childNodes": [{"nodeValue": {"packageid": "../../x"}}]}',
        b'{"error": "no such service"}',
    ],
)
def test_a_changed_listing_is_not_an_empty_one(body):
    with pytest.raises(ShapeError):
        parse_listing(body)


@given(
    st.recursive(
        st.none() | st.integers() | st.text() | st.just("CHRG-1hhrg1"),
        lambda inner: (
            st.lists(inner, max_size=3)
            | st.dictionaries(st.sampled_from(["childNodes", "nodeValue", "packageid", "title"]), inner)
        ),
    )
)
def test_any_json_gives_packages_or_a_shape_error(tree):
    with contextlib.suppress(ShapeError):
        assert all(
            package_id(zip_url("", e.package)) for e in parse_listing(json.dumps(tree).encode()).entries
        )


def test_an_error_page_is_no_sitemap_and_no_index():
    with pytest.raises(ShapeError):
        parse_sitemap(b"<html><body/></html>", "urlset")
    with pytest.raises(ShapeError):
        parse_index(ERROR_PAGE.encode())


def test_dates():
    texts = ["October 23, 2019. ", "March 4, 11, and April 2, 1997.", "2024-02-30", "soon", None]
    assert [iso_date(text) for text in texts] == ["2019-10-23", "1997-03-04", None, None, None]


def test_committees_are_chosen_by_key_or_chamber(index):
    assert len(choose(index, ["all"])) == 24
    assert len(choose(index, ["Senate", "senate-va"])) == 23
    assert choose(index, ["SENATE-VA"]) == [Committee("senate-va", "Veterans' Affairs")]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("senate-finanse", "senate-finance"), ("finance", "senate-finance"), ("senate-veterans", "senate-va")],
)
def test_an_unknown_committee_is_refused_with_the_nearest(index, typed, meant):
    with pytest.raises(UsageError, match=f"nearest: {meant}"):
        choose(index, [typed])


@pytest.mark.parametrize(
    ("record", "key"),
    [("CHRG-113shrg87945", "senate-finance"), ("CPRT-118HPRT57104", "house-rules")],
)
def test_real_records_name_one_committee_of_the_index(data, index, record, key):
    (mention,) = read_mods((data / f"gpo/mods/{record}.mods.xml").read_bytes()).package.committees
    assert [committee.key for committee in index if committee.is_meant_by(mention)] == [key]


def test_a_renamed_committee_is_known_by_its_authority_id(index):
    mention = CommitteeMention("senate", "ssga00", ("Committee on Governmental Affairs",))
    assert [committee.key for committee in index if committee.is_meant_by(mention)] == ["senate-homeland"]


def test_a_committee_is_known_by_its_name_spelt_out(index):
    mention = CommitteeMention("senate", None, ("Special Committee on the Year 2000 Technology Problem",))
    assert [each.key for each in index if each.is_meant_by(mention)] == ["senate-y2k"]
