"""Web pages, their articles, and the XHTML that we write."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from extractors.model import Page
from extractors.text.blocks import Table, make_page
from extractors.text.markup import parse_html
from extractors.text.web.visible import visible_blocks
from harvester.exports.documents.xhtml import render_xhtml
from tests.extractors.formats.files import texts

STORY = [
    f"On day {day} the water in the harbour rose higher than anyone there had seen." * 3 for day in "123"
]
ARTICLE = f"""<html><head><title>High water | The Post</title><meta property="og:title" content="High water">
<meta name="author" content="Ann Marsh">
<meta property="article:published_time" content="2020-01-02T03:04:05Z">
</head><body><nav><a href="/">Home</a></nav>
<article><h1>High water</h1><p>{"</p><p>".join(STORY)}</p></article>
<div id="comments"><p>What a story this is, and well told.</p></div><footer>© 2019</footer></body></html>"""
TAGS = ["table", "tr", "td", "td colspan=2", "caption", "p", "ol", "li", "pre", "b", "br", "div", "html"]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<p>Hi<b>gh</b>\n water<br>now</p><p>Low", "High water\nnow\n\nLow"),
        ("a<script>b</script><style>c</style><i hidden>d</i><i style='display: none'>e</i><!-- f -->", "a"),
        ("<pre>  two\n    four</pre>", "  two\n    four"),
        ("<ol start=3><li>a<li>b</ol>", "3. a\n4. b"),
        ("<table><tr><td rowspan=2>a<td>b<tr><td>c</table>", "a\tb\n\tc"),
        ("a</body></html><p>b", "a\n\nb"),
        ("<font>" * 1000 + "deep", "deep"),
    ],
    ids=["inline", "unseen", "pre", "list", "spans", "early end", "deep"],
)
def test_a_page_gives_what_a_browser_shows(read, body, text):
    assert texts(read(f"<html><body>{body}")) == [text]


def test_links_are_absolute_and_only_those_that_lead_out(read):
    targets = ("a.pdf", "#top", "javascript:x()", "file:///a", "a.pdf", "http://[", "mailto:a@example.org")
    page = "<html>" + "".join(f'<a href="{target}">link</a>' for target in targets)
    links = read(page, base_url="https://example.org/d/").content.links
    assert links == ["https://example.org/d/a.pdf", "mailto:a@example.org"]


@pytest.mark.parametrize(
    ("meta", "charset"),
    [("<meta content=text/html; charset = koi8-r>", "iso-8859-1"), ("<meta charset=cp1252>", "koi8-r")],
)
def test_a_chosen_charset_outweighs_a_default_one(read, meta, charset):
    assert texts(read(f"<html>{meta}Да".encode("koi8-r"), charset=charset)) == ["Да"]


def test_an_article_comes_without_menus_and_comments(read):
    document = read(ARTICLE, article=True)
    content = document.content
    assert texts(document) == ["\n\n".join(STORY)]
    assert (content.title, content.metadata["author"]) == ("High water", "Ann Marsh")
    assert (content.date, content.metadata["created"]) == ("2020-01-02", "2020-01-02T03:04:05Z")


def test_an_articles_date_is_not_guessed_from_a_copyright_notice(read):
    assert (
        read(ARTICLE.replace("article:published_time", "x").replace("2020-", ""), article=True).content.date
        is None
    )


@given(st.lists(st.sampled_from([f"<{tag}>" for tag in TAGS] + [f"</{tag}>" for tag in TAGS] + ["word"] * 9)))
def test_tag_soup_loses_no_word_and_doubles_none(pieces):
    page = make_page(visible_blocks(parse_html("<body>" + "".join(pieces))), layout=False)
    assert page.text.count("word") == pieces.count("word")


@given(st.text(), st.lists(st.lists(st.text(), max_size=3), max_size=3))
def test_xhtml_is_well_formed_whatever_the_text(text, rows):
    pages = [Page(1, text, label=text), make_page([Table([["first"], *rows])], layout=False, number=2)]
    root = etree.fromstring(render_xhtml(text, {text: text}, [text], pages).encode())
    _, second = root.iterfind(".//{*}div[@class='page']")
    assert second.findtext("{*}table/{*}tr/{*}td") == "first"


def test_xhtml_carries_no_script_from_a_stored_page_or_a_link():
    page = Page(1, "a", html='<p onclick="x()">a<script>x()</script></p>')
    root = etree.fromstring(render_xhtml("t", {}, ["javascript:x()"], [page]).encode())
    assert not root.xpath("//*[local-name()='script'] | //@onclick | //@href")


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("is <del>five</del> <s>six</s> seven", "is ~~five six~~ seven"),
        ("<strike><p>one<p>two</p></strike>", "~~one~~\n\n~~two~~"),
        ("<table><tr style='text-decoration: line-through'><td>a<td>b</table>", "~~a~~\t~~b~~"),
        ("5 <font face=Symbol>m<font face=Arial>g</font></font> in 10<sup>6</sup>", "5 μg in 10^6"),
        ("<ruby>京都<rt>きょうと</rt></ruby>へ", "京都へ"),
        ("<math><mn>3</mn><mfrac><mn>1</mn><mn>2</mn></mfrac><mi>sin</mi><mi>x</mi></math>", "3 1/2 sin x"),
    ],
)
def test_html_text_means_what_the_page_shows(read, body, text):
    assert texts(read(f"<html><meta charset=utf-8><body>{body}")) == [text]


@pytest.mark.parametrize("article", [False, True])
@pytest.mark.parametrize("tag", ["font size=2", "div"])
def test_unclosed_tags_lose_no_line(read, tag, article):
    page = "<html><body>" + "".join(f"<{tag}>Line {number}<br>\n" for number in range(3000))
    assert texts(read(page, article=article))[0].split()[1::2] == [str(number) for number in range(3000)]
