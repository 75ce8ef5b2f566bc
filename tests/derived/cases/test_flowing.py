"""Italics and small capitals, the flowing form, and what a copied citation is made from."""

import json
import random
import re

import lxml.html
import pytest

from extractors.usreports.line_ends import LineEnds
from extractors.usreports.model import Leaf
from extractors.usreports.pages.heads import Head
from extractors.usreports.rulings.official_names import official_name, running_title
from extractors.usreports.rulings.writings import find_parentheticals
from harvester.derived.cases.marked import Anchor, Marked
from harvester.derived.cases.typography.flowing import render_flowing
from harvester.derived.cases.typography.markup import mark_up
from tests.derived.cases.built import write_volume
from tests.derived.cases.justified import justified
from tests.support import harvester


@pytest.fixture
def split(tmp_path):
    (tmp_path / "elm.pdf").write_bytes(justified())

    def run(*arguments, status=0):
        run.said = harvester(
            "split", *arguments, "--out", tmp_path / "out", "--workers", 1, status=status
        ).stderr
        return lxml.html.parse(tmp_path / "out/US/900/900.US.7_1.html").find(".//main")

    return run


def texts(element, path):
    return [each.text_content() for each in element.xpath(path)]


def test_the_printed_form_has_the_printed_type(split, tmp_path):
    main = split(tmp_path / "elm.pdf")

    italics = [
        "v.",
        "never lit,",
        "Abel",
        "Baker,",
        "shall\n     burn",
        "expla-",
        "nation",
        "It is so ordered.",
    ]
    assert texts(main, ".//pre//i") == italics
    assert texts(main, ".//pre/*[@class='sc']")[::2] == ["et al.", "Justice North"]
    assert texts(main, ".//*[@class='head']/*[@class='sc']") == ["South, J.,"]
    assert texts(main, ".//small") == ["USTICE", "OUTH"]


def test_the_flowing_form(split, tmp_path):
    main = split(tmp_path / "elm.pdf", "--flowing")

    assert [
        f"{each.getparent().tag} {each.tag}: {each.text_content()}" for each in main[0].iter("h2", "p")
    ] == [
        "section h2: *7 COUNTY OF ELM et al. v. DESOTO & SONS",
        "section h2: certiorari to the supreme court of erewhon",
        "section p: No. 30–6. Decided January 7, 2031",
        "section p: Justice North delivered the opinion of the Court.",
        "section p: The lamp of DeSoto was never lit,1 as in Abel v. Baker, 900 U. S. 7, 8 (2031). "
        "A lamplighter must be punctual, and the well-known rule for pre- and post-dawn work says so in "
        "these words:",
        "blockquote p: “Every lamp shall be lit at dusk, and shall burn until the morning comes.”",
        "section p: The county, when it was asked, gave no explanation *8 for the dark street, "
        "and it has none.",
        "section h2: II",
        "section p: The lamps that were counted are these:",
        "section p: It is so ordered.",
        "div p: *7 1 Nobody disputes this, though the whole of the record is silent about the wick, the oil, "
        "the glass and the intervals *8 at which either was renewed.",
        "div p: The keeper has since died.",
        "section p: *8 JUSTICE SOUTH, dissenting.",
        "section p: I would leave the matter to the county,1 which *9 knows its own streets.",
        "div p: *8 1 It owns the lamps.",
    ]
    assert texts(main, ".//pre")[0].split("\n")[1].split() == ["High", "Street", "30"]
    assert {"shall burn", "explanation"} < set(texts(main, ".//i"))
    assert main[0].xpath(".//@id") == ["p7", "w1", "p7n1-mark", "p8", "p7n1", "w2", "p8n1-mark", "p9", "p8n1"]
    assert main.xpath("//ul[@class='writings']//@href") == ["#w1", "#w2"]
    assert main.xpath(".//a[@class='mark' or @class='note']/@href") == [
        "#p7n1",
        "#p7n1-mark",
        "#p8n1",
        "#p8n1-mark",
    ]


def test_a_folder_keeps_its_form_until_it_is_told_another(split, tmp_path):
    split(tmp_path / "elm.pdf")
    assert split("--flowing").find_class("flowing")
    assert split(tmp_path / "elm.pdf").find_class("flowing")
    assert len(split("--printed").find_class("page")) == 3


def test_pages_that_an_older_harvester_read_stay_as_printed_and_say_so(split, tmp_path):
    split(tmp_path / "elm.pdf")
    [kept] = tmp_path.glob("out/.harvester/pages-*.json")
    version, leaves = json.loads(kept.read_text())
    older = [{key: leaf[key] for key in leaf if not key.endswith(("_styles", "measures"))} for leaf in leaves]
    kept.write_text(json.dumps([version, older]))

    assert len(split("--flowing", status=3).find_class("page")) == 3
    assert "1 document could not flow" in split.said


def test_pictures_and_unjustified_lines_flow_too(tmp_path):
    harvester("split", write_volume(tmp_path / "v.pdf"), "--out", tmp_path, "--flowing", "--workers", 1)

    abel = lxml.html.parse(tmp_path / "US/900/900.US.1_1.html").getroot()
    assert abel.xpath("//a[@class='turn']/@id") == ["p1", "p2", "p3", "p4"]
    assert texts(abel, "//p[@class='pnum']") == ["Unnumbered page: see PDF page 7"]
    assert any(
        text.endswith("joins, concurring in part and dissenting in part.") for text in texts(abel, "//p")
    )


@pytest.mark.parametrize("seed", range(40))
def test_whatever_the_layout_no_letter_is_lost_or_doubled_and_each_page_has_its_anchor(seed):
    dice = random.Random(seed)
    words = ["lamp", "lit.", "WICK", "oil-", "dusk—", "<b>", "&", "No.¹", "a    b", "²", "and"]

    def some_lines():
        count = dice.choice([0, 0, 1, 3, 8])
        lines = [
            " " * dice.randrange(3) + " ".join(dice.choices(words, k=dice.randint(1, 4)))
            for _ in range(count)
        ]
        return "".join(line + dice.choice(["\n", "\n", "\n\n"]) for line in lines).rstrip("\n")

    leaves = [Leaf(page, body=some_lines(), notes=some_lines(), number=page) for page in range(1, 6)]
    for leaf in leaves:
        leaf.measures = [
            measure
            for _ in re.findall(r"\S.*", f"{leaf.body}\n{leaf.notes}")
            for measure in (
                dice.choice([0, 0, 110, 220, 1400]),
                dice.choice([1500, 2950]),
                dice.choice([90, 110]),
            )
        ]
    flowing = lxml.html.fromstring(render_flowing(mark_up(leaves, lambda _: ([], []))))

    assert flowing.xpath("//a[@class='turn']/@id") == ["p1", "p2", "p3", "p4", "p5"]
    for added in flowing.xpath("//*[@class='star' or @class='pnum']"):
        added.drop_tree()
    for path, part in (("//section/*[not(self::div)]", "body"), ("//section/div", "notes")):
        printed = "".join(getattr(leaf, part) for leaf in leaves)
        assert re.findall(r"[A-Za-z<&]", "".join(texts(flowing, path))) == re.findall(r"[A-Za-z<&]", printed)


@pytest.mark.parametrize(
    "printed",
    ["to pre-|empt it", "by De|Stefano", "a 5-| to 6-week trial", "in|to non-use", "pp. 3–|5", "and so—|on"],
)
def test_a_line_is_joined_as_the_case_spells_its_words(printed):
    line, following = printed.split("|")
    line += "-" * line[-1].isalpha()
    cut, gap = LineEnds("They pre-empt DeStefano, and go into it.").join(line, following.strip())
    assert line[: len(line) - cut] + gap + following.strip() == printed.replace("|", "")


def test_a_style_is_closed_at_the_edge_of_a_link():
    text = Marked("See ante, at 5 & on", [(0, 9, "italic")], [Anchor(4, 14, 'href="#p5"'), Anchor(5, 6, "x")])
    assert text.html() == '<i>See </i><a href="#p5"><i>ante,</i> at 5</a> &amp; on'


@pytest.mark.parametrize(
    ("head", "names", "text", "name"),
    [
        ("LECHMERE, INC. v. NLRB", [], "as found by the NLRB in", "Lechmere, Inc. v. NLRB"),
        ("WEST VIRGINIA v. EPA", [], "The department told the EPA so", "West Virginia v. EPA"),
        ("RICCI v. DESTEFANO", ["DeStefano; Ricci v."], "", "Ricci v. DeStefano"),
        ("THOMAS v. ARN", [], "in which THOMAS, J., joined", "Thomas v. Arn"),
        ("PTO v. BOOKING.COM B. V.", [], "the PTO and Booking.com", "PTO v. Booking.com B. V."),
        ("IN RE McDONALD", [], "", "In re McDonald"),
        ("ABEL v. THE FEDERAL RE-SERVE BANK", ["Federal Reserve"], "", "Abel v. The Federal Reserve Bank"),
    ],
)
def test_the_official_name_is_the_running_head_in_its_own_spelling(head, names, text, name):
    heads = [Head("1", "OCTOBER TERM, 2030"), Head("2", head), Head("3", "Cite as: 900 U. S. 1 (2031)")]
    assert official_name(running_title(heads), "", names, text) == name


@pytest.mark.parametrize(
    ("opening", "added"),
    [
        ("Justice Scalia, Circuit Justice.", "Scalia, J., in chambers"),
        ("Chief Justice Rehnquist, Circuit Justice.", "Rehnquist, C.J., in chambers"),
        ("The Chief Justice, with whom Justice White joins,\ndissenting.", "Burger, C.J., dissenting"),
        ("JUSTICE ALITO and JUSTICE KAGAN, concurring in part.", "Alito & Kagan, JJ., concurring in part"),
        ("Opinion of Justice Breyer.", "opinion of Breyer, J."),
        ("Justice Souter delivered the opinion of the Court.", ""),
    ],
)
def test_what_a_citation_adds_for_a_writing(opening, added):
    assert list(find_parentheticals(f"  {opening}", "Burger, C. J., dissenting")) == [(2, added)]
