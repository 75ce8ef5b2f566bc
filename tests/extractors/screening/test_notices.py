"""Which answers are notices, and which are documents that only look like one."""

import gzip

import pytest

from extractors.screening.gist import gist_of
from extractors.screening.notices import notice_in_message, notice_on_page
from extractors.text.markup import decode_markup

PROSE = "<p>The board met on Tuesday to consider the northern breakwater, which the storms have damaged.</p>"
MENU = "<nav>" + '<a href="/">News of the harbour</a>' * 80 + "</nav>"
BANNER = '<div class="cookie-notice">We use cookies. Accept cookies to continue.</div>'


def judged(title, body, url="http://a.example/story"):
    notice = notice_on_page(
        gist_of(f"<html><head><title>{title}</title></head><body>{body}</body></html>"), url
    )
    return notice and notice.name


@pytest.mark.parametrize(
    ("kind", "title", "body"),
    [
        ("ABSENT", "Page not found | Harbour Board", MENU + "<p>Try a search.</p>" + PROSE),
        ("ABSENT", "Harbour Board", MENU + "<h1>Oops! That page can\u2019t be found.</h1>" + BANNER),
        ("ABSENT", "Harbour Board", MENU + "<p>Sorry, the page you are looking for does not exist.</p>"),
        ("ABSENT", "Error 404", "<p>The page you requested was not found.</p>" + PROSE * 10),
        ("ABSENT", "404 Not Found", "<h1>Not Found</h1><p>The requested URL /a.pdf was not found here.</p>"),
        ("ABSENT", "Fehler 404: Seite nicht gefunden", "<p>Zur Startseite</p>"),
        ("ERROR", "503 Service Temporarily Unavailable", "<center>nginx</center>"),
        ("ERROR", "Harbour Board", "<h2>Down for maintenance</h2><p>Until six.</p>"),
        ("ERROR", "Error", "<p>An error occurred while processing your request.</p>"),
        ("CHALLENGE", "Just a moment...", "<h1>a.example</h1><p>Verifying you are human.</p>"),
        ("CHALLENGE", "Un instant", "<script>window._cf_chl_opt = {}</script>"),
        ("CHALLENGE", "Access Denied", '<p>You don\'t have permission to access "/a" on this server.</p>'),
        ("CHALLENGE", "", "The requested URL was rejected. Please consult with your administrator."),
        (
            "WALL",
            "Ferry prices rise",
            "<h1>Ferry prices rise</h1>" + PROSE * 4 + "Subscribe to continue reading.",
        ),
        ("WALL", "Journal", "<p>Cookies are turned off in your browser.</p>"),
        ("WALL", "News", BANNER),
        ("WALL", "Library", '<form>Name <input> Password <input type="password"></form>'),
        ("SHELL", "News", "<noscript>You need to enable JavaScript to run this app.</noscript><div></div>"),
        ("SHELL", "News", MENU + '<div id="app">Loading…</div><script src="/app.js"></script>'),
    ],
)
def test_a_notice_is_known(kind, title, body):
    assert judged(title, body) == kind


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Page not found", "<h1>Page not found</h1>" + PROSE * 6),
        ("Missing diver not found", "<p>The diver was not found, the coastguard said.</p>"),
        ("Not found - the lost bell", "<h1>Not found - the lost bell</h1><p>It rang no more.</p>"),
        ("Site fails", "<p>Visitors read “The page you requested could not be found” all day.</p>"),
        ("500 new homes", "<p>They will stand by the quay.</p>"),
        ("404 U.S. 71", "<p>Reed against Reed.</p>"),
        ("Reports | 404", PROSE * 2),
        ("Inquiry", "<p>The clerk said that file was not found.</p>"),
        ("Tide tables", "<p>This document is not available in Welsh.</p>"),
        ("Talk", "<p>The talk is on Monday. Register by Friday to see the slides.</p>"),
        ("Notice", PROSE * 4 + "<p>We use cookies. Accept cookies to continue.</p>"),
        ("Spring", f'<h1>Spring</h1><p>Subscribe</p><div class="newsletter">{PROSE * 9}</div>'),
        ("Forbidden", "<h1>Forbidden</h1>" + PROSE * 2),
        ("Notice", "<p>Closed on Monday.</p>" + BANNER + "<noscript>Please enable JavaScript.</noscript>"),
        ("Notice", PROSE + "<p>You must be logged in to post a comment.</p>"),
        ("Notice", PROSE + '<script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script>'),
        ("Map", '<img src="map.png"><script src="/count.js"></script>'),
        (
            "Minutes",
            f'<div class="with-sidebar">{PROSE * 2}</div><input type="password"><script>a()</script>',
        ),
    ],
)
def test_a_document_that_looks_like_one_is_kept(title, body):
    assert judged(title, body) is None


def test_a_login_page_that_was_asked_for_is_the_document():
    assert judged("Log in", "Name", "http://a.example/user/login") is None
    assert judged("Log in", "Name") == "WALL"


def test_short_messages():
    notices = ["404 Not Found\n", '{"error": "no such id"}', "<Error><Code>NoSuchKey</Code></Error>"]
    documents = [
        "404",
        "Forbidden",
        "The bell was not found.",
        '{"error": 0.2, "mean": 3}',
        '{"status": "ok"}',
    ]
    assert all(map(notice_in_message, notices)) and not any(map(notice_in_message, documents))


def test_no_real_article_or_listing_is_taken_for_a_notice(data):
    files = [*data.glob("articles/html/*.gz"), *data.glob("sites/listings/*.html.gz")]
    pages = (gist_of(decode_markup(gzip.decompress(file.read_bytes()))) for file in files)
    assert len(files) > 100 and not any(notice_on_page(page, "http://a.example/") for page in pages)
