"""Links, pagers, sitemaps and answers."""

import gzip

import pytest

from extractors.errors import ExtractionError
from extractors.listings.addresses import identity
from extractors.listings.answers import kind_of_answer
from extractors.listings.links import find_links
from extractors.listings.model import Selectors, WebPage
from extractors.listings.sitemaps import is_sitemap, read_sitemap

HERE = "http://court.test/cases/list"


def links(html):
    return find_links(WebPage(HERE, html.encode()), Selectors()).links


@pytest.mark.parametrize(
    ("html", "url", "kind"),
    [
        ("<a href=' ..\\old\\A v B.PDF?v=2#page=3'>x</a>", "/old/A%20v%20B.PDF?v=2", "file"),
        ("<base href=/files/><a href=a.docx>x</a>", "/files/a.docx", "file"),
        ("<a href=# onclick=\"window.open('/a.pdf')\">x</a>", "/a.pdf", "file"),
        ("<iframe src=/a.pdf></iframe>", "/a.pdf", "file"),
        ("<a href=/show?12>Ames</a>", "/show?12", "doubtful"),
        ("<div class=has-menu>Some words about it. <a href=/n/12>x</a></div>", "/n/12", "doubtful"),
        ("<nav><a href=/n/12>About</a></nav>", "/n/12", "page"),
        ("<nav><a href=/n/12>Budget (PDF)</a></nav>", "/n/12", "doubtful"),
        ("<a href=/about.html>x</a>", "/about.html", "page"),
        ("<a href=/seal.png>x</a>", "/seal.png", "other"),
    ],
)
def test_a_link_is_resolved_and_sorted(html, url, kind):
    assert [(each.url, each.kind) for each in links(html)] == [(f"http://court.test{url}", kind)]


def test_what_is_no_web_address_is_no_link():
    hrefs = [
        "mailto:a@b.test",
        "file:///a.pdf",
        "http://[",
        "http://a:b@c.test/a.pdf",
        "#top",
        "list#top",
        "",
    ]
    assert links("".join(f"<a href='{href}'>x</a>" for href in hrefs)) == []


@pytest.mark.parametrize(
    ("html", "continues"),
    [
        ("<link rel=next href=/x>", True),
        ("<a href=/x>Next page ›</a>", True),
        ("<a href=/x>« Older entries</a>", True),
        ("<a href=/x><img alt=Suivant></a>", True),
        ("<a href=?page=2&sort=date>2</a>", True),
        ("<a href=list/page/2/>»</a>", True),
        ("<a href=list-2.html>2</a>", True),
        ("<ul class=pager><li><a href=/x>3</a></ul>", True),
        ("<a href=/case/2>2</a>", False),
        ("<a href=/x>Next meeting</a>", False),
        ("<a href=?year=2020>2020</a>", False),
        ("<a href=http://other.test/x>Next</a>", False),
    ],
)
def test_pagers(html, continues):
    assert [each.continues for each in links(html)] == [continues]


@pytest.mark.parametrize(
    ("rest", "kept"),
    [
        ("a;jsessionid=9F3?id=1&PHPSESSID=x&utm_source=y", "a?id=1"),
        ("(S(k3j2h4))/a.aspx?sid=0123456789abcdef0123", "a.aspx"),
        ("bills?session=2023&sid=1234", "bills?session=2023&sid=1234"),
    ],
)
def test_a_session_id_is_no_part_of_an_identity(rest, kept):
    assert identity(f"http://A.test/{rest}") == f"http://a.test/{kept}"


@pytest.mark.parametrize(
    ("header", "head", "kind"),
    [
        ("text/html", b"%PDF-1.4", "file"),
        ("application/pdf", b"<!DOCTYPE html><p>Log in", "page"),
        ("text/csv", b"a,b", "file"),
        ("application/rss+xml", b"<rss>", "other"),
        ("text/calendar", b"BEGIN:VCALENDAR", "other"),
    ],
)
def test_an_answer_shows_what_a_link_leads_to(header, head, kind):
    assert kind_of_answer(header, head) == kind


def test_a_sitemap_may_be_zipped_but_not_cut_off():
    body = b'<urlset xmlns="urn:x"><url><loc> /a.pdf </loc><lastmod>2024-01-02</lastmod></url></urlset>'
    assert is_sitemap(WebPage(HERE, gzip.compress(body)), may_be_text=False)
    assert not is_sitemap(WebPage(HERE, b"<html><p>A sitemap has a <urlset> in it."), may_be_text=True)
    (link,) = read_sitemap(WebPage(HERE, gzip.compress(body))).links
    assert (link.url, link.kind, link.lastmod) == ("http://court.test/a.pdf", "file", "2024-01-02")
    with pytest.raises(ExtractionError, match="not well formed"):
        read_sitemap(WebPage(HERE, body[:-12]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text", "continues"),
    [
        (
            "map.xml",
            '\n<?xml version="1.0" encoding="UTF-8"?><urlset><url><loc>{}</loc></url></urlset>',
            False,
        ),
        ("map.txt", "\r\n{}\r\n\r\n", False),
        ("robots.txt", "User-agent: *\r\n# Sitemap: /old\r\nsitemap: {}\r\n", True),
    ],
)
def test_each_form_of_a_sitemap_gives_its_addresses(name, text, continues, encoding):
    page = WebPage(f"http://court.test/{name}", text.format("http://court.test/é").encode(encoding))
    assert is_sitemap(page, may_be_text=True)
    assert is_sitemap(page, may_be_text=False) == name.endswith("xml")
    (link,) = read_sitemap(page).links
    assert (link.url, link.continues) == ("http://court.test/%C3%A9", continues)


def test_a_text_that_begins_with_an_address_is_no_sitemap():
    assert not is_sitemap(WebPage(HERE, b"http://court.test/ is our new address."), may_be_text=True)


@pytest.mark.parametrize(
    ("html", "has_one"),
    [
        ("<a href=\"javascript:__doPostBack('grid','Page$2')\">2</a>", True),
        ("<form><input type=submit value='Next >'></form>", True),
        ("<button>Load more</button>", True),
        ("<button>Load more</button><a href=?page=2>2</a>", False),
        ("<button class=slide>Next</button><input type=submit value=Search>", False),
    ],
)
def test_a_pager_that_must_be_pressed_is_noticed(html, has_one):
    assert find_links(WebPage(HERE, html.encode()), Selectors()).has_pager_to_press == has_one


def test_a_menu_is_known_by_a_name_in_one_word():
    (link,) = links("<ul class=mainmenu><li><a href=/about>About</a></ul>")
    assert (link.kind, link.is_navigation) == ("page", True)
