"""What a version keeps of the response that brought it."""

import json

from scrapy import Request
from scrapy.http import Response

from harvester.crawling.http.headers import headers_to_keep
from tests.crawling.harness import shelve
from tests.sites.server import Reply

SECRETS = {
    "Set-Cookie": "id=hush",
    "X-Archive-Orig-Set-Cookie": "id=hush",
    "X-Auth-Token": "hush",
    "Authentication-Info": "nextnonce=hush",
    "Content-Location": "/a.txt?page=1&api_key=hush",
    "Link": "<https://me:hush@example.org/>; rel=next",
}


def test_each_version_keeps_its_status_and_headers_but_no_secret(harvest, site):
    editions = [
        Reply(f"Edition {each}.", "text/plain", headers={"X-Edition": each, **SECRETS}) for each in "12"
    ]
    shelve(site, {"/a.txt": editions})
    harvest.crawl("shelf", base_url=site.url)
    harvest.crawl("shelf", base_url=site.url, refresh=1)
    harvest.crawl("reprocess")

    versions = json.loads(harvest.run("show", "shelf/a.txt", "--json").stdout)["versions"]

    assert [version["http_status"] for version in versions] == [200, 200]
    assert [dict(version["http_headers"])["X-Edition"] for version in versions] == ["1", "2"]
    assert dict(versions[0]["http_headers"])["Content-Type"] == "text/plain"
    assert not any(b"hush" in file.read_bytes() for file in harvest.archive.glob("catalog.*"))


def test_repeated_headers_are_kept_but_not_an_echo_of_our_key_or_the_length_of_a_part():
    request = Request("http://example.org/", headers={"Authorization": "Bearer hush"})
    headers = {"Link": ["<a>", "<b>"], "X-Echo": "you sent hush", "Content-Range": "bytes 5-9/10"}
    response = Response(request.url, headers=headers | {"Content-Length": "5"}, request=request)
    assert headers_to_keep(response) == [("Link", "<a>"), ("Link", "<b>")]
