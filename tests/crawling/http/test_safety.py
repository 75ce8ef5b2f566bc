"""What remote content cannot make a crawl do."""

import ssl
from pathlib import Path

import psutil
import pytest
import trustme

from harvester.crawling.http.addresses import PrivateAddressError, is_public, public_socket
from tests.crawling.harness import shelve, wait_until
from tests.sites.server import Reply, Site, redirect


def test_certificates_are_checked(harvest):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with Site(tls=context) as site, authority.cert_pem.tempfile() as trusted:
        shelve(site, {"/a.txt": "Sent in private."})
        refused = harvest.crawl("shelf", base_url=site.url, status=3)
        assert ("certificate is not trusted" in refused.stderr, site.visits) == (True, [])
        trusting = harvest.crawl("shelf", base_url=site.url, env={"SSL_CERT_FILE": trusted})
        assert trusting.counts == {"listed": 1, "new": 1}


def test_remote_content_leads_only_to_http(harvest, site):
    private = harvest.folder / "private.txt"
    private.write_text("A private note.")
    links = {private.as_uri(): None, "data:text/plain,note": None, f"ftp://{site.url[7:]}/a.txt": None}
    shelve(site, {**links, "/way-in": redirect(private.as_uri())})
    harvest.crawl("shelf", base_url=site.url, status=3)
    assert sorted(harvest.statuses().values()) == ["failed", "skipped", "skipped", "skipped"]
    assert not [each for each in harvest.archive.glob("originals/**/*") if each.is_file()]


def test_a_crawl_opens_no_port(harvest, site):
    shelve(site, {"/slow.txt": Reply(wait=280)})
    with harvest.start("shelf", base_url=site.url) as crawl:
        wait_until(lambda: site.visits_to("slow"))
        states = [each.status for each in psutil.Process(crawl.pid).net_connections("inet")]
    assert set(states) == {"ESTABLISHED"}


def test_a_password_in_a_link_is_never_kept(harvest, site):
    site["/a.txt"] = Reply("One.", "text/plain")
    shelve(site, {site.url.replace("//", "//reader:hunter2@") + "/a.txt": None})
    done = harvest.crawl("shelf", base_url=site.url, LOG_LEVEL="DEBUG")
    assert done.counts == {"listed": 1, "new": 1}
    kept = b"".join(map(Path.read_bytes, filter(Path.is_file, harvest.archive.rglob("*"))))
    assert b"hunter2" not in kept + done.stderr.encode()


def test_keys_go_only_to_their_own_host(harvest, site):
    with Site("127.0.0.2") as other_site:
        shelve(other_site, {"/a.txt": "One."})
        site["/shelf"] = redirect(f"{other_site.url}/shelf")
        harvest.crawl("keyed", base_url=site.url)
    assert site.visits_to("shelf")[0].headers["X-Api-Key"] == "secret"
    assert len(other_site.visits) == 3
    assert not [visit for visit in other_site.visits if "secret" in visit.headers.as_string()]


@pytest.mark.parametrize(
    "host",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.0.1", "169.254.0.1", "100.64.0.1", "0.0.0.0"),
        *("::1", "fe80::1", "fc00::1", "::ffff:127.0.0.1", "64:ff9b::a00:1", "224.0.0.1"),
        *("localhost", "LOCALHOST.", "a.localhost", "0x7f.1", "2130706433"),
    ],
)
def test_private_addresses_are_known_in_every_spelling(host):
    assert not is_public(host)


def test_public_addresses_pass_and_a_name_is_judged_by_what_it_resolves_to():
    assert all(map(is_public, ["example.org", "93.184.216.34", "2606:2800:220:1::1"]))
    with pytest.raises(PrivateAddressError):
        public_socket((2, 1, 6, "", ("127.0.0.1", 80)))
