"""Who cites whom: finding citations, linking them, and listing them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from parsel import Selector

from extractors.usreports.citations import find_citations
from extractors.usreports.model import Case, Leaf, Writing
from harvester.demo.volume import typeset, volume_pages
from harvester.derived.cases.citing.links import Links
from harvester.derived.cases.citing.mentions import citations_in
from harvester.derived.cases.citing.targets import Target
from harvester.derived.cases.query import parse_case_query
from tests.archive.db.test_frozen import thaw
from tests.derived.cases.built import slip, write_volume
from tests.sites.scotus import serve_opinions, serve_volumes
from tests.sites.server import Reply
from tests.support import harvester, json_lines
from tests.web.serving import visiting


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("See 502 U. S. 9, 12–13, n. 4 (1991).", [(502, 9, 12, "full")]),
        (
            "502 U. S. 9, 112 S. Ct. 286; 1 U.S. 2, 3 U. S.4",
            [(502, 9, None, "full"), (1, 2, None, "full"), (3, 4, None, "full")],
        ),
        ("1 Cranch 137, 177; 5 U. S. (1 Cranch) 137, at 177", [(5, 137, 177, "full")] * 2),
        ("2 Black 635 and 12 Wall., at 213", [(67, 635, None, "full"), (79, 213, None, "short")]),
        (
            "4 Dallas, 1; 4 Wheat. R. 2; 7 Peters’s Rep. 3; 19 How. 4",
            [(v, p, None, "full") for p, v in enumerate((4, 17, 32, 60), 1)],
        ),
        ("Ante, at 4; post, p. 801.", [(900, 4, None, "short"), (900, 801, None, "same volume")]),
        ("18 U. S. C. 2; 557 U. S. ___; an outpost, at 5; 290 U. S. App. D. C. 405", []),
        ("App. to Pet. 12; 1 Black. 137; 1 Cranch C. C. 5; 40 How. 1; in 1989 U. S. 5", []),
    ],
)
def test_citations(text, cited):
    found = find_citations(text, 900)
    assert [(each.volume, each.page, each.pin and each.pin.page, each.form) for each in found] == cited


@pytest.mark.parametrize(("typed", "citation"), [("Marbury, 1 cranch 137", (5, 137)), ("40 How. 1", None)])
def test_an_early_citation_can_be_searched_for(typed, citation):
    assert parse_case_query(typed).citation == citation


def case(first, last, name="Abel v. Baker", volume=900, docket="", **others):
    is_order = first > 800
    id_ = f"{volume}.US.{first}" + (f".{docket}" if is_order else "")
    kind = "TABLE" if is_order else "opinion"
    pages = {"first_page": first, "last_page": last}
    return Case(id=id_, volume=volume, kind=kind, caption=name, docket=docket, **pages, **others)


def made(cases, pages):
    leaves = {page: [Leaf(page, number=page, **texts)] for page, texts in pages.items()}
    return [(each.case.id, each.page, *each.mention[:3]) for each in citations_in(cases, leaves)]


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from([" ", "\n", "\n        ", "\f"]), min_size=5, max_size=5),
    st.sampled_from(["body", "notes"]),
)
def test_a_citation_may_break_anywhere(gaps, part):
    text = "See 410{}U.{}S.{}113,{}120{}(1973).".format(*gaps)
    pages = {
        page: {"head": "Cite as: 900 U. S. 1", "body": "7", "notes": "8", part: piece}
        for page, piece in enumerate(text.split("\f"), 1)
    }
    assert made([case(1, 6)], pages) == [("900.US.1", 1, 410, 113, 120)]


def test_a_citation_belongs_to_the_case_whose_words_it_is_in():
    shared = "as 1 Wall. 1 said.\n\n SAGE v. UNITED STATES.\n\n No. 3. Decided May 2, 1919.\n\nSee 2 Wall. 2."
    assert made([case(30, 30, "Sage v. United States")], {30: {"body": shared}}) == [
        ("900.US.30", 30, 69, 2, None)
    ]

    body = """  No. 30–1. Dunn v. Roe, 899 U. S. 901. Rehearing denied.¹
  No. 30–2. Kerr v. Lowe, ante, p. 5. Denied.
Certiorari Granted. (See No. 30–9, ante, p. 1.)"""
    orders = [case(801, 801, docket="30-1"), case(801, 801, docket="30-2")]
    assert made(orders, {801: {"body": body, "notes": "  ¹ See 1 Pet. 1."}}) == [
        ("900.US.801.30-1", 801, 899, 901, None),
        ("900.US.801.30-2", 801, 900, 5, None),
        ("900.US.801.30-1", 801, 26, 1, None),
    ]


def test_the_note_on_a_syllabus_is_not_the_courts_citation():
    note = "of the reader.\nSee United States v. Detroit Timber & Lumber Co., 200 U. S. 321, 337."
    assert made([case(1, 1)], {1: {"body": f"{note}\nSee 200 U. S. 321."}}) == [
        ("900.US.1", 1, 200, 321, None)
    ]


_HELD = [
    case(113, 178, "Roe v. Wade", 410),
    case(100, 130, "Roe v. Doe", 411),
    case(801, 801, "Moss v. United States", 899, "29-1"),
    case(801, 801, "Nash v. United States", 899, "29-2"),
    case(801, 801, "Nash v. United States", 899, "29-3"),
    case(801, 801, "Abel et al. v. Baker, Warden", 899, "08-6"),
    case(801, 803, "Oak Co. v. National Labor Relations Board", 899, "29-4"),
]


def links(citing, leaves):
    def holding(volume, page):
        held = (each for each in [*_HELD, citing] if each.volume == volume)
        return [Target.of(each) for each in held if each.first_page <= page <= each.last_page]

    def address(volume, page, meant):
        return meant.id if meant else f"{volume}/{page}"

    text = "\n".join(leaf.body for leaf in leaves)
    anchors, _ = Links(citing.volume, [citing], holding, address)(leaves)
    return {text[start:stop]: attributes.split('"')[1] for start, stop, attributes in anchors}


@pytest.mark.parametrize(
    ("text", "linked"),
    [
        ("We granted certiorari, 899 U. S. 801.", "899.US.801.08-6#o801-08-6"),
        ("See Moss v. United States, 899 U. S. 801.", "899.US.801.29-1#o801-29-1"),
        ("United States v. Moss, 1 F. 2d 3 (CA2), cert. denied, 899 U. S. 801.", "899.US.801.29-1#o801-29-1"),
        ("NLRB v. Oak Co., 899 U. S. 801.", "899.US.801.29-4#o801-29-4"),
        ("See No. 29–3, 899 U. S. 801.", "899.US.801.29-3#o801-29-3"),
    ],
)
def test_a_link_goes_to_the_order_that_is_meant(text, linked):
    assert links(case(1, 1, docket="08-6"), [Leaf(1, number=1, body=text)]) == {"899 U. S. 801": linked}


@pytest.mark.parametrize("name", ["Nash v. United States, ", "Pike v. United States, ", "It was denied. "])
def test_or_else_to_the_page(name):
    leaves = [Leaf(1, number=1, body=f"{name}899 U. S. 801.")]
    assert links(case(1, 1), leaves) == {"899 U. S. 801": "899/801#p801"}


@pytest.mark.parametrize(
    ("text", "linked"),
    [
        ("See supra, at 2.", {"supra, at 2": "900.US.1#p2"}),
        (
            "As we said, su-\npra, at 1–2; infra, at 4.",
            {"su-\npra, at 1": "900.US.1#p1", "infra, at 4": "900.US.1#p4"},
        ),
        ("It is so. Pp. 3–4. It is. P. 4.", {"Pp. 3": "900.US.1#p3", "P. 4": "900.US.1#p4"}),
        ("See Wade, supra, at 120.", {"supra, at 120": "410.US.113#p120"}),
        ("See Roe, supra, at 150.", {"supra, at 150": "410.US.113#p150"}),
        ("See Roe, supra, at 120; Wade, supra, at 179; Smith v. Wade, supra, at 120.", {}),
        ("See Wigmore, supra, at 2; Hart et al., supra, at 2; supra, at 4; 12 P. 3.", {}),
    ],
)
def test_supra_and_the_pages_of_a_syllabus(text, linked):
    earlier = Leaf(1, number=1, notes="Roe v. Wade, 410 U. S. 113; Roe v. Doe, 411 U. S. 100.")
    assert links(case(1, 4), [earlier, Leaf(3, number=3, body=text)]) == linked


def test_in_a_slip_each_writing_counts_its_own_pages():
    writings = [
        Writing("syllabus", None, 1),
        Writing("opinion", "North", 2),
        Writing("concurrence", "South", 4),
    ]
    bodies = [
        "Held. Pp. 2–3.\n  JUSTICE SOUTH, joined by\n  JUSTICE NORTH, concluded so. P. 1. Pp. 9–10.",
        "",
        "",
        "",
        "See supra, at 1; ante, at 1.",
    ]
    leaves = [Leaf(at, number=at, label="-11212"[at], body=body) for at, body in enumerate(bodies, 1)]
    assert links(case(1, 5, volume=2030, stage="slip", writings=writings), leaves) == {
        "Pp. 2": "#p3",
        "P. 1": "#p4",
        "supra, at 1": "#p4",
    }


def citing_volume():
    pages = volume_pages(901)
    cited = "See Moss v. Nash, 900 U. S. 801; 900 U. S. 801; 900 U. S. 1, 3."
    return pages | {5: f"{pages[5]}\n  {cited}"}


@pytest.mark.parametrize("form", [[], ["--flowing"]])
def test_a_folder_gains_its_citers(tmp_path, form):
    out = tmp_path / "out"

    def page(name):
        return Selector((out / "US" / name).read_text())

    harvester("split", write_volume(tmp_path / "900.pdf"), "--out", out, "--workers", 1, *form)
    assert "No other case" in page("900/900.US.1_1.html").css("#cited-by").get()
    (tmp_path / "slip.pdf").write_bytes(slip(docket="30–999"))
    files = write_volume(tmp_path / "901.pdf", citing_volume()), tmp_path / "slip.pdf"
    harvester("split", *files, "--out", out, "--workers", 1, *form)

    def citers(name):
        return page(f"900/900.US.{name}_1.html").css("#cited-by a::attr(href)").getall()

    assert citers(1) == ["../901/901.US.5_1.html#p5"]
    assert citers(1301) == ["../../slips/2030/2030.30-999.html#p1"]
    assert citers(801) == ["900.US.802_1.html#p802", "../901/901.US.5_1.html#p5"]
    assert page("901/901.US.5_1.html").css("a[href*='900.US.801']::attr(href)").getall() == [
        "../900/900.US.801_1.html#o801-30-103",
        "../900/900.US.801_1.html#p801",
    ]
    assert page("900/900.US.801_1.html").css("#o801-30-103::text").get() == "No. 30–103."
    assert page("900/index.html").css("a[href='900.US.801_1.html#o801-30-103']::text").get() == "Moss v. Nash"


def test_an_archive_knows_who_cites_whom(harvest, site, either_database):
    def exported(*flags):
        return [
            tuple(each.values()) for each in json_lines(harvest.run("export", "citations", *flags).stdout)
        ]

    serve_volumes(site, {900: typeset(volume_pages().values()), 901: typeset(citing_volume().values())})
    site["/30-999.pdf"] = Reply(slip(docket="30–999"), "application/pdf")
    serve_opinions(site, "slip", 2030, [("1/07/31", "30-999", "Abel v. Baker", "/30-999.pdf")])
    harvest.crawl("scotus", base_url=site.url, kinds="bound,slip", terms=2030)

    assert exported("--since", "2031-01-07", "--where", "kind=opinion") == [
        ("900.US.1", 1, "901 U.S. 1", 3, "901.US.1"),
        ("900.US.1", 2, "900 U.S. 801", None, None),
        ("901.US.1", 1, "901 U.S. 1", 3, "901.US.1"),
        ("901.US.1", 2, "901 U.S. 801", None, None),
        ("901.US.5", 5, "900 U.S. 801", None, "900.US.801.30-103"),
        ("901.US.5", 5, "900 U.S. 801", None, None),
        ("901.US.5", 5, "900 U.S. 1", 3, "900.US.1"),
        ("2030.30-999", None, "900 U.S. 1301", None, "900.US.1301"),
    ]
    assert "901 U.S. 5 (2031)" in harvest.run("show", "900.US.1").stdout.partition("Cited by")[2]
    with visiting(harvest.archive) as visitor:
        visitor.go("/cases/900.US.1")
        visitor.follow("Eastland v. Westland")
        to_order, to_page = (link.get("href") for link in visitor.page.xpath("//a[.='900 U. S. 801']"))
        visitor.go(to_order)
        assert visitor.texts("//h1 | //*[@class='order shown']") == ["Moss v. Nash", "No. 30–103."]
        assert visitor.page.get_element_by_id(to_order.partition("#")[2]).text == "No. 30–103."
        visitor.go(to_page)
        assert visitor.texts("//h1 | //*[@class='order shown']") == ["900 U.S. 801"]
        visitor.go("/volumes/900/700", status=404)

    harvest.run("remove", "scotus/901bv", "--yes")

    assert exported("--where", "volume=900") == [
        ("900.US.1", 1, "901 U.S. 1", 3, None),
        ("900.US.1", 2, "900 U.S. 801", None, None),
    ]
    cited_ante = json_lines(harvest.run("show", "900.US.801.30-101", "--json").stdout)[0]
    assert cited_ante["cited_by"] == ["900.US.802.30-101"]
    with visiting(harvest.archive) as visitor:
        assert "Cited by No other case" in visitor.go("/cases/900.US.1")


def test_a_migrated_archive_has_its_citations(harvest):
    thaw(harvest)
    done = harvest.run("export", "citations")
    assert json_lines(done.stdout)[0] == {
        "from": "900.US.1",
        "page": 1,
        "cited": "901 U.S. 1",
        "pin": 3,
        "to": None,
    }
    assert "harvester crawl reprocess" in done.stderr
