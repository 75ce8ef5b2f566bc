"""Titles, dates and dockets, on the ways in which listings are laid out."""

from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import listings as benchmark
from extractors.listings.captions import find_captions
from extractors.listings.links import find_links
from extractors.listings.model import Selectors, WebPage

CASES = [
    ("Ames v. Town of Brill", "2024-03-05", "23-101", "March 5, 2024"),
    ("In re Cole", "2024-03-12", "23-102", "March 12, 2024"),
    ("Dunn v. Eddy", "2024-04-19", "23-103", "April 19, 2024"),
]
LAYOUTS = {
    "table": "<table><tr><th>Argued<th>Decided<th>Lower court no.<th>Docket<th>Name<th></tr>"
    "[<tr><td>1/2/2024<td>{day}<td>19-7777<td>{docket}<td>{name}<td><a href={href}>PDF</a></tr>]</table>",
    "list": "<ul>[<li><a href={href}>{docket}</a> - {name} ({day})</li>]</ul>",
    "lines": "<p>[{day}: <a href={href}>{name}</a>, No. {docket}<br>]</p>",
    "all in the link": "[<p><a href={href}>{docket} {name}, filed {day} (PDF, 120 KB)</a></p>]",
    "heading above": "[<h3>Opinions of {day}</h3><ul><li><a href={href}>{name}</a> No. {docket}</ul>]",
    "bold date above": "[<p><b>{day}</b></p><p><a href={href}>{name}</a> No. {docket}</p>]<p>Thank you.",
    "date's own row": "<table>[<tr><td colspan=2>{day}<tr><td>{docket}<td><a href={href}>{name}</a>]</table>",
    "text below": "<h1>Opinions</h1>[<h2><a href={href}>{name}</a></h2><p>Docket: {docket}<p>Filed {day}]",
    "text above": "[<h2>{name}</h2><p>No. {docket}<p>{day}<p><a href={href}>Download</a></p>]<p>The end.",
    "terms": "<dl>[<dt><a href={href}>{name}</a><dd>Case No. {docket}<dd>Decided {day}]</dl>",
    "card in a link": "[<a href={href}><h3>{name}</h3><div>{docket}</div><div>{day}</div></a>]",
    "article": "[<article><h2>{name}</h2><time datetime={iso}>Lately</time><p>No. {docket}</p>"
    "<p>It follows the rule laid down long before in Roe v. Doe.<ul><li><a href={href}>Opinion</a>"
    "<li><a href=other-{href}>Dissent</a></ul></article>]",
    "labelled": "[<div><div>Judge: Lee V. Moss</div><div><b>Title:</b> {name}</div><div>Posted: 6/30/2024"
    "</div><div>Case #: {docket}</div><div>Date: {day}</div><a href={href}><img src=i.png></a></div>]",
    "two tr each": "<table>[<tr><td>{docket}<td>{name}<tr><td>{day}<td><a href={href}>View</a>]</table>",
}


def captions(html, selectors=None, url="http://court.test/list", language=None):
    page, selectors = WebPage(url, html.encode(), "utf-8", language), selectors or Selectors()
    files = [link.url for link in find_links(page, selectors).links if link.kind == "file" and link.is_chosen]
    found = find_captions(page, files, selectors)
    return {url.rpartition("/")[2]: each for url, each in found.items()}


def values(caption):
    return caption.title, caption.date, caption.metadata.get("docket")


@pytest.mark.parametrize("count", [3, 30])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_document_gets_the_values_of_its_own_row(layout, count):
    head, _, rest = LAYOUTS[layout].partition("[")
    row, _, foot = rest.partition("]")
    cases = [(f"{name}{'s' * (n // 3)}", *more) for n, (name, *more) in enumerate(CASES * (count // 3))]
    rows = (
        row.format(name=name, iso=iso, docket=docket, day=day, href=f"{n}.pdf")
        for n, (name, iso, docket, day) in enumerate(cases)
    )
    found = captions(f"<nav><a href=/>Home</a></nav>{head}{''.join(rows)}{foot}")
    assert [values(found[f"{n}.pdf"]) for n in range(count)] == [case[:3] for case in cases]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p><a href=a.pdf>1:20-cv-01234 - Doe v. USA</a> 05-Jan-2024",
         ("Doe v. USA", "2024-01-05", "1:20-cv-01234")),
        ("<p><a href=a.pdf>Ames v. Cole (C.A. No. 2023-0123)</a>", ("Ames v. Cole", None, "2023-0123")),
        ("<p><a href=a.pdf>Ames v. Cole, 2024-Ohio-123</a>", ("Ames v. Cole", None, None)),
        ("<table><tr><td>SC 20345<td><a href=a.pdf>Opinion by Justice Moss</a><td>Ames v. Cole",
         ("Ames v. Cole", None, "SC 20345")),
        ("<table><tr><th>Aktenzeichen<th>Titel<tr><td>VI ZR 10/24<td><a href=a.pdf>Haftung des Halters</a>",
         ("Haftung des Halters", None, "VI ZR 10/24")),
        ("<table><tr><th>Case No.<th>Name<tr><td>2024 CA 000123<td><a href=a.pdf>Ames v. Cole</a>",
         ("Ames v. Cole", None, "2024 CA 000123")),
        ("<table><tr><th>Appellant<th>Appellee<th><tr><td>Ames<td>Cole<td><a href=a.pdf>Opinion</a>",
         ("Ames v. Cole", None, None)),
        ("<p><a href=a.pdf>Ames v. Cole</a> (1/2/2020), <a href=b.pdf>Dunn v. Eddy</a> (1/3/2020)",
         ("Dunn v. Eddy", "2020-01-03", None)),
        ("<h3>March 5, 2024</h3><p><a href=a.pdf>Ames v. Cole</a><br>Appeal from an order of June 2, 2022.",
         ("Ames v. Cole", "2024-03-05", None)),
    ],
)  # fmt: skip
def test_fields_are_told_from_what_looks_like_them(html, expected):
    *_, last = captions(html).values()
    assert values(last) == expected


def test_a_meetings_documents_share_its_date_and_keep_their_labels():
    found = captions(
        "<table><tr><td>May 7, 2024<td>Planning Board<td><a href=a.pdf>Agenda</a>"
        "<td><a href=m.pdf>Minutes</a>"
        "<tr><td>June 4, 2024<td>Parks Board<td><td>"
        "<tr><td rowspan=2>July 2, 2024<td>Council<td><a href=b.pdf>Agenda</a>"
        "<tr><td>Harbour Trust<td><a href=c.pdf>Agenda</a></table>"
    )
    assert {name: values(each)[:2] for name, each in found.items()} == {
        "a.pdf": ("Planning Board: Agenda", "2024-05-07"),
        "m.pdf": ("Planning Board: Minutes", "2024-05-07"),
        "b.pdf": ("Council: Agenda", "2024-07-02"),
        "c.pdf": ("Harbour Trust: Agenda", "2024-07-02"),
    }
    assert found["m.pdf"].metadata["row"] == "May 7, 2024 Planning Board Minutes"


def test_a_day_takes_its_year_from_the_heading():
    found = captions("<h2>2019</h2><ul><li>June 17 <a href=a.pdf>Minutes</a></ul><h2>Forms</h2><ul><li>"
                     "<a href=b.pdf>Due on May 1</a></ul>")  # fmt: skip
    assert [each.date for each in found.values()] == ["2019-06-17", None]


def test_a_stray_file_borrows_nothing():
    found = captions(
        "<h2>May 7, 2024</h2><ul><li><a href=a.pdf>Ames v. Brill</a> 23-101</ul>"
        "<h2>Forms</h2><p><a href=form.pdf>Fee waiver</a></p>"
        "<footer>Updated June 1, 2024. Brill, TX 78711-2248, (512) 463-1312"
        " <a href=p.pdf>Privacy</a></footer>"
    )
    assert values(found["form.pdf"]) == ("Fee waiver", None, None)
    assert values(found["p.pdf"])[2] is None


@pytest.mark.parametrize(
    ("written", "other", "language", "date"),
    [
        ("03/04/2024", "25/04/2024", "en-US", "2024-04-03"),
        ("03/04/2024", "04/25/2024", "fr", "2024-03-04"),
        ("03/04/2024", "", "en-GB", "2024-04-03"),
        ("03/04/2024", "", "de", "2024-04-03"),
        ("03/04/2024", "", "en", "2024-03-04"),
        ("03/04/2024", "7 May 2024", "en", "2024-04-03"),
        ("03/04/24", "Séance de la commission des finances", "", "2024-04-03"),
        ("3.4.2024", "", "", "2024-04-03"),
        ("3 de abril de 2024", "", "es", "2024-04-03"),
        ("1er août 2024", "", "fr", "2024-08-01"),
        ("3. März 2024", "", "de", "2024-03-03"),
        ("2024-04-03T10:00", "", "", "2024-04-03"),
        ("376-7-01", "", "en", None),
    ],
)
def test_the_pages_own_dates_and_then_its_language_give_the_order(written, other, language, date):
    html = (
        f'<html lang="{language}"><ul><li><a href=a.pdf>Budget</a> {written}<li><a href=b.pdf>x</a> {other}'
    )
    assert captions(html)["a.pdf"].date == date


def test_selectors_replace_the_guess():
    selectors = Selectors(row=".r", link=".get", title="i", date="b::attr(data-on)", fields={"judge": "u"})
    row = '<p class=r>A v. B, May 1, 2020 <i>Tolls</i> <b data-on="25/3/2021"></b> {} <a href=no.pdf>x</a> {}'
    html = row.format("<u>Moss</u>", "<a class=get href=a.pdf>y</a>") + "<p><a class=get href=out.pdf>z</a>"
    found = captions(html, selectors)
    assert {name: (each.title, each.date, each.metadata["judge"]) for name, each in found.items()} == {
        "a.pdf": ("Tolls", "2021-03-25", "Moss")
    }


def test_a_selector_keeps_the_lines_of_its_match_apart():
    html = (
        "<table><tr><td><a href=a.pdf>x</a><td><b>A</b>mes<!-- c --> v. Brill<br><i>Maine</i><p>Bar</table>"
    )
    found = captions(html, Selectors(row="tr", title="td:last-child"))
    assert found["a.pdf"].title == "Ames v. Brill Maine Bar"


SCRAPS = (
    "<a href=1.pdf> <a href=2.pdf> <a href=3.pdf> </a> <i> </i> <b> <table> <tr> <td> <li> <ul> </ul> <p>"
)


@given(st.lists(st.sampled_from([
    *SCRAPS.replace("> ", ">|").split("|"), "<br>", "<h2>", "</h2>", "<svg>", "<div class=sr-only>", "</div>",
    "<td rowspan=3>", "<embed src=4.pdf>", "A v. B", "v.", "1/2/2020", "No. 20-123", "2019", "Title:", "PDF",
]), max_size=40))  # fmt: skip
def test_any_markup_gives_a_caption_for_each_file(scraps):
    assert all(each.date in (None, "2020-01-02") for each in captions(" ".join(scraps)).values())


def test_saved_listings_are_read_rightly(data):
    shares = {"found": [], "title": [], "date": [], "docket": []}
    for listing in benchmark.read_listings(data / "sites/listings"):
        page = WebPage(listing["address"], listing["body"])
        files = {benchmark.plain(each["url"]) for each in listing["documents"]}
        urls = [
            link.url
            for link in find_links(page, Selectors()).links
            if link.kind == "file" or (link.kind == "doubtful" and benchmark.plain(link.url) in files)
        ]
        found = {
            benchmark.plain(url): values(each) for url, each in find_captions(page, urls, Selectors()).items()
        }
        for field, is_right, _ in benchmark.judge(listing, found):
            shares[field].append(is_right)
    assert {field: share for field, each in shares.items() if (share := mean(each)) < 0.97} == {}
