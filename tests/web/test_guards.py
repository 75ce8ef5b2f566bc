import socket
from contextlib import closing
from http.client import HTTPConnection

import pytest

from harvester.web.access import Access
from tests.web.serving import served, visiting

PASSWORD = "a long pass phrase"


def changing_addresses(visitor):
    rules = visitor.client.application.url_map.iter_rules()
    filled = {"case_id": "900.US.1", "record_id": "a", "volume": 900, "verdict": "reject", "change": "pause"}
    return [rule.build(filled, append_unknown=False)[1] for rule in rules if "POST" in rule.methods]


@pytest.mark.parametrize(
    ("access", "host", "answers"),
    [
        ({}, "localhost:8000", True),
        ({}, "127.0.0.1:8000", True),
        ({}, "[::1]:8000", True),
        ({}, "", False),
        ({}, "other.test", False),
        ({}, "localhost.other.test", False),
        ({}, "127.0.0.1.other.test:8000", False),
        ({}, "localhost:80@other.test", False),
        ({}, "192.0.2.7", False),
        ({"host": "0.0.0.0"}, "192.0.2.7:8000", True),
        ({"host": "0.0.0.0"}, "other.test", False),
        ({"names": ("Library.test",)}, "library.test.:443", True),
    ],
)
def test_which_host_names_are_answered(access, host, answers):
    assert Access(read_only=True, **access).answers_to(host) == answers


def test_a_foreign_host_gets_nothing(reader):
    for address in ("/", "/nothing", "/originals/scotus/900bv", "/static/console.js"):
        response = reader.client.get(address, headers={"Host": "other.test"})
        assert (response.status_code, response.mimetype) == (400, "text/plain")


def test_every_change_needs_the_token_and_the_same_origin(visitor):
    visitor.go("/feeds")
    token = {"token": visitor.page.xpath("//input[@name='token']/@value")[0]}
    attempts = [
        ({}, {}),
        ({"token": "é"}, {}),
        (token, {"Origin": "http://other.test"}),
        (token, {"Origin": "http://localhost:9"}),
        (token, {"Origin": "null"}),
        (token, {"Sec-Fetch-Site": "same-site"}),
    ]
    addresses = set(changing_addresses(visitor)) - {"/sign-in"}
    assert len(addresses) >= 10
    for address in addresses:
        for form, headers in attempts:
            assert visitor.client.post(address, data=form, headers=headers).status_code == 403
    assert "Nothing has been decided" in visitor.go("/review/decisions")


def test_an_original_is_only_ever_a_download(reader, files):
    headers = reader.client.get(f"/originals/{files}/hostile.html").headers
    assert headers["Content-Type"] == "application/octet-stream"
    assert headers["Content-Disposition"] == "attachment; filename=hostile.html"
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert headers["Content-Security-Policy"].startswith("sandbox;")


def test_read_only_offers_search_and_reading_alone(archive, files):
    with visiting(archive, read_only=True) as visitor:
        for address in ("/", "/search?q=Abel", "/documents/scotus/900bv", "/cases/900.US.1", "/volumes/900"):
            visitor.go(address)
            assert not visitor.page.xpath("//form[@method='post'] | //a[contains(@href, '/review')]")
        for address in ("/review", "/watch", "/feeds", "/cases/900.US.1/correct"):
            visitor.go(address, 404)
        for kind in ("documents", "provenance", "originals", "pictures"):
            visitor.go(f"/{kind}/{files}/notice.pdf", 404)
        assert changing_addresses(visitor) == ["/sign-in"]


def test_a_password_stands_before_everything(archive):
    with visiting(archive, password=PASSWORD) as visitor:
        for address in ("/", "/nothing", "/review", "/originals/scotus/900bv", "/search?q=lighthouse"):
            assert visitor.go(address).startswith("Sign in")
        assert visitor.client.post("/review/undo").location == "/sign-in"
        assert "That is not the password" in visitor.press("Sign in", 403, password="a guess")
        assert "Hearing on lights" in visitor.press("Sign in", password=PASSWORD)
        for elsewhere in ("//other.test", "/\\other.test", "http://other.test", "/\t/other.test"):
            assert visitor.client.get("/sign-in", query_string={"next": elsewhere}).location == "/"


@pytest.mark.parametrize("flags", [("--host", "0.0.0.0"), ("--allow-host", "library.test")])
def test_sharing_needs_a_password_or_read_only(archive, harvest, flags):
    assert "HARVESTER_PASSWORD, or add --read-only" in harvest.run("serve", *flags, status=2).stderr


def test_a_port_in_use_is_explained(archive, harvest):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        said = harvest.run("serve", "--port", taken.getsockname()[1], status=1).stderr
    assert "already in use. Choose another --port" in said


def test_the_command_takes_its_password_from_the_environment(archive, monkeypatch):
    monkeypatch.setenv("HARVESTER_PASSWORD", PASSWORD)
    with (
        served(archive, "--allow-host", "library.test") as address,
        closing(HTTPConnection(address.removeprefix("http://"))) as connection,
    ):
        connection.request("GET", "/review", headers={"Host": "library.test"})
        assert connection.getresponse().headers["Location"] == "/sign-in?next=/review"
