"""The kinds of pages that other volumes hold, set into the sample volume."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.errors import UnsupportedError
from extractors.usreports.model import Leaf
from extractors.usreports.volume import split_leaves
from harvester.demo.volume import even_page, odd_page, volume_pages
from tests.derived.cases.built import leaves_of, write_volume
from tests.extractors.formats.pdfs import PROSE, pdf_of, typeset

TERM = "OCTOBER TERM, 2030"
TEXT = "  The river belongs to both States, and each shall light the lamps\non its own bank."


@pytest.fixture
def split(tmp_path):
    def split_with(changes=(), pages=None):
        return split_leaves(
            leaves_of(write_volume(tmp_path / "v.pdf", (pages or volume_pages()) | dict(changes)))
        )

    return split_with


def by_id(volume):
    return {case.id: case for case in volume.cases}


def flags(volume):
    return {case.id: case.flags for case in volume.cases if case.flags}


def first_page(docket_line, caption="EASTLAND v. WESTLAND", origin="on bill of complaint", head=TERM):
    heading = f"{'':18}{caption}\n\n{'':12}{origin}\n\n    {docket_line}"
    return f"{'':24}{head}{'':24}5\n\n{'':32}Per Curiam\n\n{heading}\n\n{TEXT}"


def orders(text, days="February 2, 2031"):
    """Page 802, which must go on listing the case that the table has there."""
    dunn = "  No. 30–101. Dunn v. Amalgamated Society of Lamplighters and\nChimney Sweepers. Motion denied."
    return {
        802: even_page(802, TERM, f"{days}{'':20}900 U. S.", f"{'':23}February 2, 2031\n\n{dunn}\n\n{text}")
    }


def test_the_sample_volume(split):
    volume = split()

    assert (volume.number, volume.edition, flags(volume)) == (900, "bound", {})
    assert [(leaf.label, leaf.section) for leaf in volume.leaves if leaf.section != "reporters_note"] == [
        (None, "front_matter"),
        ("iii", "table_of_cases"),
        *((label, "opinions") for label in ("1", "2", "3", "4", None, "5")),
        *[("801", "orders"), ("802", "orders"), ("1001", "rules"), ("1002", "rules")],
        *[("1301", "in_chambers"), ("1302", "in_chambers"), ("1303", "index")],
    ]
    abel = by_id(volume)["900.US.1"]
    assert (abel.caption, abel.short_name) == ("ABEL et al. v. BAKER, SECRETARY OF STATE", "Abel v. Baker")
    assert (abel.last_page, abel.docket, abel.other_dockets) == (4, "08-6", ["30-77"])
    assert (abel.argued, abel.decided, abel.court_below) == (
        "2030-03-26",
        "2031-01-07",
        "Supreme Court of Erewhon",
    )
    assert [(each.kind, each.author, each.first_page) for each in abel.writings] == [
        ("syllabus", None, 1),
        ("opinion", "North", 1),
        ("concurrence and dissent", "South", 3),
    ]
    kerr = by_id(volume)["900.US.801.30-102"]
    assert (kerr.names, kerr.other_dockets, kerr.court_below) == (
        ["Warden; Kerr v."],
        ["30A12"],
        "C. A. 9th Cir.",
    )


@pytest.mark.parametrize(
    ("line", "dockets", "argued"),
    [
        ("No. 141, Orig. Argued January 8, 2030—Decided February 2, 2031", ["141, Orig."], "2030-01-08"),
        ("No. 126, Orig. Decree entered February 2, 2031", ["126, Orig."], ""),
        (
            "No. 9, Orig. Decided May 31, 1960, and March 1, 1988—Final\n\n  Decree Entered February 2, 2031",
            ["9, Orig."],
            "",
        ),
        ("No. 30A244. Argued January 7, 2031—Decided February 2, 2031", ["30A244"], "2031-01-07"),
        ("No. 30–836 (30A504). Decided February 2, 2031*", ["30-836", "30A504"], ""),
        ("No. A–767. Submitted January 9, 2031—Decided February 2, 2031", ["A-767"], ""),
        (
            "Nos. 30–1, 30–2, 30–3 (30A1), and\n  30–4. Decided February 2, 2031",
            ["30-1", "30-2", "30-3", "30A1", "30-4"],
            "",
        ),
        (
            "No. 30–1. Argued April 16, 2030\n  —Decided February 2, 2031; modified October 1, 2031",
            ["30-1"],
            "2030-04-16",
        ),
        ("No. 30M12. Decided February\n      2, 2031", ["30M12"], ""),
    ],
)
def test_docket_lines(split, line, dockets, argued):
    case = by_id(split({5: first_page(line)}))["900.US.5"]

    assert ([case.docket, *case.other_dockets], case.argued) == (dockets, argued)
    assert (case.caption, case.decided, case.flags) == ("EASTLAND v. WESTLAND", "2031-02-02", [])


def test_small_capitals_in_a_caption_are_not_taken_for_the_court_below(split):
    caption = "EASTLAND, a State,\n      on its own behalf v. WESTLAND"
    origin = "certiorari before judgment to the united states court of\n      appeals for the first circuit"

    case = by_id(split({5: first_page("No. 30–9. Decided February 2, 2031", caption, origin)}))["900.US.5"]

    assert case.caption == "EASTLAND, a State, on its own behalf v. WESTLAND"
    assert case.court_below == "United States Court of Appeals for the First Circuit"


def test_the_court_below_is_found_after_unusual_words(split):
    page = first_page(
        "No. 30–9. Decided February 2, 2031", origin="onpetitionfor certiorari to the supreme court"
    )

    assert by_id(split({5: page}))["900.US.5"].court_below == "Supreme Court"


def test_signs_that_come_out_as_letters_of_other_scripts(tmp_path):
    page = pdf_of(typeset("3 x 4 e `12"), unicode_map={"x": "\u2cef", "e": "\u2cf1"})
    (tmp_path / "v.pdf").write_bytes(page)

    assert leaves_of(tmp_path / "v.pdf")[0].body == "3 × 4 = ‘12"


def test_a_typesetters_line_that_is_drawn_last_on_a_trimmed_page(tmp_path):
    (tmp_path / "v.pdf").write_bytes(pdf_of(typeset(PROSE) + typeset("Job: 572ORD 08-05-17 12:26:58", y=230)))

    assert leaves_of(tmp_path / "v.pdf")[0].body == PROSE


@pytest.mark.parametrize("has_table", [True, False])
def test_a_first_page_that_is_set_with_the_wrong_head(split, has_table):
    pages = {name: page for name, page in volume_pages().items() if has_table or name != "table"}

    volume = split({5: first_page("No. 30–9. Decided February 2, 2031", head="EASTLAND v. WESTLAND")}, pages)

    assert [(case.last_page, case.docket) for case in volume.cases[:2]] == [(4, "08-6"), (5, "30-9")]


def test_a_later_page_that_is_headed_like_a_first_one(split):
    volume = split({2: even_page(2, TERM, "Opinion of the Court", "We therefore affirm.")})

    assert by_id(volume)["900.US.1"].last_page == 4
    assert flags(volume) == {"900.US.1": ["page 2 is headed like the first page of a case"]}


def test_two_cases_that_start_on_one_page(split):
    second = "     NORTHLAND v. SOUTHLAND\n\n    on bill of complaint\n\n  No. 9, Orig. Decided March 3, 2031"

    volume = split({5: f"{first_page('No. 8, Orig. Decided February 2, 2031')}\n\n{second}\n\n{TEXT}"})

    shared = [case for case in volume.cases if case.first_page == 5]
    assert [(case.id, case.caption, case.decided) for case in shared] == [
        ("900.US.5", "EASTLAND v. WESTLAND", "2031-02-02"),
        ("900.US.5.2", "NORTHLAND v. SOUTHLAND", "2031-03-03"),
    ]
    assert all("page 5 is shared by two cases" in case.flags for case in shared)


@pytest.mark.parametrize("heading", ["TABLE OF LAMPS", "RULES OF THE ROAD", "INDEX TO THE MAP"])
def test_an_appendix_with_no_head_stays_in_its_case(split, heading):
    volume = split({4: f"{'':20}{heading}\n\n{TEXT}\n\n{'':34}4"})

    assert (by_id(volume)["900.US.1"].last_page, flags(volume)) == (4, {})


def test_a_figure_that_ends_a_page_is_text_and_not_its_number(split):
    volume = split(
        {4: even_page(4, "ABEL v. BAKER", "Appendix to opinion of South, J.", "Lamps lit:\n    77")}
    )

    assert volume.leaves[5].body.split() == ["Lamps", "lit:", "77"]
    assert (volume.leaves[5].number, flags(volume)) == (4, {})


def test_a_map_that_takes_up_a_number(split):
    volume = split({4: ""})

    assert (by_id(volume)["900.US.1"].first_page, flags(volume)) == (1, {})


def test_a_map_that_ends_the_last_opinion_takes_its_number_from_the_note(split):
    pages = list(volume_pages().items())
    pages.insert(list(volume_pages()).index("first note"), (6, ""))
    note = volume_pages()["first note"].replace("5 and", "6 and")

    volume = split({"first note": note}, dict(pages))

    assert (by_id(volume)["900.US.5"].last_page, flags(volume)) == (6, {})


def test_a_writing_that_only_the_heads_name_is_flagged(split):
    volume = split({3: odd_page(900, 1, 3, "South, J., dissenting", TEXT)})

    assert flags(volume) == {"900.US.1": ["the heads name a writing by South, whose opening was not found"]}


@pytest.mark.parametrize(
    ("opening", "kind", "author"),
    [
        (
            "Justice South, concurring in No. 08–6 and dissenting in\nNo. 30–77.",
            "concurrence and dissent",
            "South",
        ),
        ("Justice South, Justice East, and Justice West,\ndissenting.", "dissent", "South, East, West"),
        ("JUSTICE SOUTH, with whom THE CHIEF JUSTICE joins, dissenting.", "dissent", "South"),
        (
            "Justice South, with whom Justice East joins as to Part II–A,\nconcurring in the judgment.*",
            "concurrence",
            "South",
        ),
    ],
)
def test_openings_of_writings(split, opening, kind, author):
    volume = split({3: odd_page(900, 1, 3, "South, J., dissenting", f"  {opening}\n{TEXT}")})

    writing = by_id(volume)["900.US.1"].writings[-1]
    assert (writing.kind, writing.author, writing.first_page) == (kind, author, 3)


@pytest.mark.parametrize(
    ("paragraph", "docket", "caption"),
    [
        (
            "No. D–2700. In re Discipline of Lee. John Q. Lee, of Troy,\nis suspended.",
            "D-2700",
            "In re Discipline of Lee",
        ),
        (
            "No. D–01–2245. In re Disbarment of St. John. Disbarment\nentered.",
            "D-01-2245",
            "In re Disbarment of St. John",
        ),
        (
            "No. 141, Orig. Eastland v. Ohio et al. Ann Roe, of Troy, is\nappointed Special Master.",
            "141, Orig.",
            "Eastland v. Ohio et al.",
        ),
        (
            "No. 30–7. 2,164 Lamps v. United States. C. A. 2d Cir.\nCertiorari denied.",
            "30-7",
            "2,164 Lamps v. United States",
        ),
        (
            "No. 30–7. Roe v. Doe, Inc., 899 U. S. 1234. Petition for\nrehearing denied.",
            "30-7",
            "Roe v. Doe, Inc.",
        ),
        ("No. 30A60 (30–123). Roe v. Doe. Stay granted.", "30A60", "Roe v. Doe"),
        ("No. 30–7 Roe v. Doe. Ct. App. Ohio. Certiorari denied.", "30-7", "Roe v. Doe"),
        ("No. 30–7. Roe v. Doe. Int. Ct. App. Haw. Certiorari denied.", "30-7", "Roe v. Doe"),
        ("No. 30–7. Roe v. Ohio. 232d Jud. Dist. Ct. Tex. Certiorari denied.", "30-7", "Roe v. Ohio"),
        ("No. — – ——. Roe v. Doe. Motion denied.", "", "Roe v. Doe"),
    ],
)
def test_orders(split, paragraph, docket, caption):
    volume = split(orders(f"  {paragraph}"))

    case = [case for case in volume.cases if case.kind == "TABLE"][-1]
    assert (case.docket, case.caption, case.first_page, case.decided) == (docket, caption, 802, "2031-02-02")
    assert flags(volume) == {}


def test_a_number_that_a_dissent_quotes_is_no_order(split):
    dissent = "  Justice South, dissenting.\n  The jury was told:\n    No. 5. You must find the lamp lit.\n"

    volume = split(orders(f"{dissent}    No. 29–123, p. 4, says the same."))

    (case,) = (case for case in volume.cases if case.first_page == 802)
    assert [(each.kind, each.author) for each in case.writings] == [("dissent", "South")]


def test_a_heading_atop_the_next_page_does_not_prolong_an_order(split):
    dunn = orders("")[802].replace(f"{'':23}February 2, 2031\n\n", "Rehearing Denied\n")

    volume = split({802: dunn.replace("February 2, 2031", "October 7, 2030")})

    assert by_id(volume)["900.US.801.30M4"].last_page == 801


def test_an_order_whose_date_line_is_lost_takes_the_heads_date_and_a_flag(split):
    volume = split({802: orders("")[802].replace(f"{'':23}February 2, 2031\n\n", "")})

    case = by_id(volume)["900.US.802.30-101"]
    assert (case.decided, len(case.flags)) == ("2031-02-02", 1)


def test_a_misprinted_date_in_a_head_is_flagged_and_not_followed(split):
    case = by_id(split(orders("", days="Feb. 2, 2030")))["900.US.802.30-101"]

    assert (case.decided, case.flags) == ("2031-02-02", ["the head of the page has another date: 2030-02-02"])


def test_an_entry_that_fits_no_order_is_kept_with_a_flag(split):
    table = volume_pages()["table"].replace("Fox, In re", "Quill v. Rusk")

    assert list(flags(split({"table": table}))) == ["900.US.801.quill-v-rusk"]


def test_a_later_part_of_a_preliminary_print(split):
    whole = volume_pages(cover="PRELIMINARY PRINT")
    pages = {
        "spine": "   900\n2 of 2",
        "title": whole["title"],
        5: whole[5],
        "note": whole["first note"].replace("801", "802"),
        802: f"802\n\n{'':23}February 2, 2031\n\n  No. 30–7. Roe v. Doe. Motion for leave\ndenied.",
        "index": f"{'':26}I N D E X\n\nLAMPS. See p. 5.\n\n{'':34}i",
        "more": f"ii{'':26}INDEX\n\nRIVERS. See p. 5.",
    }

    volume = split(pages=pages)

    assert (volume.edition, list(by_id(volume)), flags(volume)) == (
        "preliminary",
        ["900.US.5", "900.US.802.30-7"],
        {},
    )
    assert [(leaf.label, leaf.section) for leaf in volume.leaves[-2:]] == [("i", "index"), ("ii", "index")]


def test_pages_that_are_cut_with_the_title_page_are_no_bound_volume(split):
    assert split(pages={name: volume_pages()[name] for name in ("title", 801, 802)}).edition == "excerpt"


def test_an_opinion_that_is_cut_after_a_sentence_lacks_its_disposition(split):
    def cut(end):
        page = even_page(2, "ABEL v. BAKER", "Opinion of the Court", "\n".join([TEXT] * 16) + end)
        return flags(split(pages={"title": volume_pages()["title"], 1: volume_pages()[1], 2: page}))

    assert cut("") == {"900.US.1": ["the text breaks off at page 2"]}
    assert cut(f"\n{'':45}It is so ordered.") == {}


def test_a_print_that_stops_short_of_its_cover_is_flagged(split):
    cover = f"{'':9}PRELIMINARY PRINT\n\nVolume 900 U. S. Part 1\n{'':9}Pages 5–7"

    assert flags(split(pages={"cover": cover, 5: volume_pages()[5]})) == {
        "900.US.5": ["pages 6-7 are missing from the file"]
    }


def test_scans_are_flagged_or_refused(tmp_path):
    leaves = leaves_of(write_volume(tmp_path / "v.pdf"))
    for leaf in leaves:
        leaf.scanned = True
    older = [Leaf(leaf.pdf_page, body=leaf.body.replace("Cite as:", ""), scanned=True) for leaf in leaves]

    assert all("read from a scan" in case.flags[-1] for case in split_leaves(leaves).cases)
    with pytest.raises(UnsupportedError, match="It is a scan"):
        split_leaves(older)


_LINES = sorted({line for page in volume_pages().values() for line in page.split("\n")})


@given(
    st.lists(
        st.sampled_from(list(volume_pages().values())) | st.lists(st.sampled_from(_LINES)).map("\n".join)
    )
)
def test_any_pages_in_any_order_give_cases_or_a_reason(pages):
    try:
        volume = split_leaves([Leaf(number, body=page) for number, page in enumerate(pages, 1)])
    except UnsupportedError:
        return
    assert len({case.id for case in volume.cases}) == len(volume.cases)
    assert all(case.first_page <= case.last_page for case in volume.cases)
