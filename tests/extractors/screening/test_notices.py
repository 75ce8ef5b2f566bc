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
        ("ERROR", "Error", "<p>The page you are looking for is currently unavailable.</p>"),
        (
            "ERROR",
            "Report",
            "<h1>HTTP Status 500 - a.B</h1>The server encountered an internal error." + PROSE * 5,
        ),
        ("ERROR", "a.example", "<h1>Timed out Error code 522</h1><p>Cloudflare Ray ID: 8c</p>" + PROSE * 5),
        ("ERROR", "502 Proxy Error", "<p>Reason: no answer</p>"),
        ("ERROR", "", "<b>Fatal error</b>: Call to undefined function a() in /www/db.php on line <b>3</b>"),
        ("ERROR", "Fehler", "<p>Es ist ein Fehler aufgetreten. Bitte versuchen Sie es später erneut.</p>"),
        ("ABSENT", "Errore 404 - Contenuto non disponibile", "<p>Torna alla home</p>"),
        ("ABSENT", "Mairie", "<h1>Oups ! Cette page est introuvable.</h1>"),
        ("ABSENT", "Ayuntamiento", "<p>No se ha encontrado la página solicitada.</p>"),
        ("WALL", "Connexion", "<p>Vous devez être connecté pour accéder à cette page.</p>" + PROSE * 3),
        ("CHALLENGE", "Acceso denegado", "<p>No tiene permiso para acceder a esta página.</p>" + PROSE),
        ("CHALLENGE", "Access denied", "<p>You are not authorized to access this page.</p>" + PROSE),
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
        ("Maintenance | Parks", "<h1>Maintenance</h1><p>We mow weekly.</p>"),
        ("Wartungsarbeiten", "<p>Am Montag wird das Wasser abgestellt.</p>"),
        ("Register", "<p>The parish register covers baptisms from 1720.</p>"),
        ("Sorry", "<h1>Gone</h1><p>The tide went out.</p>"),
        ("Reply", "<p>Your request for records is denied.</p>"),
        ("Biscuits", "<p>Allow cookies to cool.</p>"),
        ("Road works", "<p>The bridge is under maintenance. Please check back in May.</p>"),
        ("Errata", "<p>Se ha producido un error en la tabla 2.</p>"),
        ("Error 404 and the decay of links", PROSE * 2),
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


@pytest.mark.parametrize(("name", "kind"), [("blocked", "ERROR"), ("no_memento", "ABSENT")])
def test_the_wayback_machines_own_notices_are_known(data, name, kind):
    page = decode_markup((data / f"sources/wayback/memento_raises_{name}_error.0.body").read_bytes())
    assert notice_on_page(gist_of(page), "http://a.example/").name == kind


def test_no_real_article_or_listing_is_taken_for_a_notice(data):
    files = [*data.glob("articles/html/*.gz"), *data.glob("sites/listings/*.html.gz")]
    pages = (gist_of(decode_markup(gzip.decompress(file.read_bytes()))) for file in files)
    assert len(files) > 100 and not any(notice_on_page(page, "http://a.example/") for page in pages)
