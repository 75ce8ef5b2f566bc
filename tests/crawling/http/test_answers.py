"""What curl gets, we get; and what is not whole is not stored as whole."""

import gzip
import hashlib
import ssl
import zlib
from dataclasses import replace

import brotli
import pytest
import trustme
from hypothesis import given
from hypothesis import strategies as st

from harvester.crawling.http.transport.compression import decompress, zstd
from harvester.crawling.http.transport.head import tidy_head
from harvester.demo.pdf import build_pdf
from tests.crawling.harness import Harvest, shelve
from tests.sites.misbehaving import HARMLESS, PASSING
from tests.sites.server import Reply, Site, redirect

PDF = Reply(build_pdf(["The breakwater is to be mended."]), "application/pdf")
CSV = Reply("".join(f"pier {number},{number**3}\n" for number in range(300)).encode(), "text/csv")
GOOD = {"pdf": PDF, "csv": CSV}
ARTICLE = "<p>The board met on Tuesday to hear its engineer.</p>" * 30
PAGES = {
    "reloads": '<meta http-equiv="refresh" content="5"><p>Tides now.</p>',
    "times-out": '<meta http-equiv="refresh" content="1800;url=/out"><p>Tides.</p>',
    "no-script": '<noscript><meta http-equiv="refresh" content="0;url=/out"></noscript><p>Tides.</p>',
    "article": f'<meta http-equiv="refresh" content="10;url=/out">{ARTICLE}',
}


def path_of(fault, ending):
    return f"/{fault.replace(' ', '-').replace('.', '-')}.{ending}"


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    """The records by path, after one try at each."""
    harvest = Harvest(tmp_path_factory.mktemp("answers"))
    with Site() as site:
        answers = {path_of(name, "csv"): fault(site, CSV) for name, fault in (HARMLESS | PASSING).items()}
        answers |= {path_of(name, "pdf"): fault(site, PDF) for name, fault in HARMLESS.items()}
        answers |= {f"/{name}.html": Reply(f"<!DOCTYPE html>{page}") for name, page in PAGES.items()}
        answers |= {f"/unmeasured.{end}": replace(good, announce_length=False) for end, good in GOOD.items()}
        answers["/short-length.csv"] = replace(CSV, headers={"Content-Length": 100})
        answers["/accepted.pdf"] = replace(PDF, status=202)
        shelve(site, answers)
        listing = site.answers["/shelf"]
        site["/shelf"] = HARMLESS["plain as gzip"](site, replace(listing, body=listing.body.encode()))
        harvest.crawl("shelf", base_url=site.url, status=3)
    return {name.removeprefix("shelf"): record for name, record in harvest.records().items()}


@pytest.mark.parametrize("fault", HARMLESS)
def test_an_odd_answer_gives_the_document(crawled, fault):
    for ending, good in GOOD.items():
        record = crawled[path_of(fault, ending)]
        assert (record.status, record.reason) == ("stored", None)
        assert record.sha256 == hashlib.sha256(good.body).hexdigest()
        assert "end_unproven" not in record.metadata


@pytest.mark.parametrize("fault", PASSING)
def test_a_broken_answer_is_a_failed_try(crawled, fault):
    record = crawled[path_of(fault, "csv")]
    assert (record.status, record.sha256) == ("failed", None)
    assert (fault.removeprefix("status ") if "status" in fault else "cut off") in record.reason


def test_a_file_may_come_with_202(crawled):
    assert crawled["/accepted.pdf"].status == "stored"


def test_a_record_says_when_nothing_proves_its_end(crawled):
    assert crawled["/unmeasured.csv"].metadata["end_unproven"] is True
    assert crawled["/short-length.csv"].metadata["end_unproven"] is True
    assert "end_unproven" not in crawled["/unmeasured.pdf"].metadata


@pytest.mark.parametrize("name", PAGES)
def test_a_page_that_is_no_stub_is_kept_in_spite_of_its_refresh(crawled, name):
    assert crawled[f"/{name}.html"].size == len(f"<!DOCTYPE html>{PAGES[name]}")


def test_cookies_stay_with_their_host_and_none_is_kept_from_a_document(harvest, site):
    with Site("127.0.0.2") as other:
        other["/b.csv"] = CSV
        first = replace(CSV, headers={"Set-Cookie": "read=1"})
        shelve(site, {"/a.csv": first, "/b.csv": redirect(f"{other.url}/b.csv"), "/c.csv": CSV})
        site.answers["/shelf"].headers["Set-Cookie"] = "visit=7"
        with Site("127.0.0.3") as proxy:
            ways_out = {"http_proxy": proxy.url, "https_proxy": proxy.url, "no_proxy": "127.0.0.1,127.0.0.2"}
            harvest.crawl("shelf", base_url=site.url, CONCURRENT_REQUESTS=1, env=ways_out)
    assert [visit.headers["Cookie"] for visit in site.visits_to(".csv")] == ["visit=7"] * 3
    assert [visit.headers["Cookie"] for visit in other.visits] == [None, None]
    assert proxy.visits == []


def test_validators_do_not_follow_a_redirect_to_another_file(harvest, site):
    def dated(body):
        def answer(visit):
            is_conditional = "If-Modified-Since" in visit.headers
            headers = {"Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT"}
            return Reply(status=304) if is_conditional else Reply(body, "text/plain", headers=headers)

        return answer

    site["/new.txt"], site["/old.txt"] = dated("The new rules."), dated("The old rules.")
    shelve(site, {"/latest.txt": [redirect("/new.txt"), redirect("/old.txt")]})
    counts = [harvest.crawl("shelf", base_url=site.url, refresh=1).counts for _ in range(3)]
    assert counts == [{"listed": 1, outcome: 1} for outcome in ("new", "changed", "unchanged")]
    assert [visit.status for visit in site.visits_to("/old.txt")] == [200, 304]


def test_old_ciphers_are_spoken_and_a_missing_intermediate_is_named(harvest, tmp_path):
    root = trustme.CA()
    root.cert_pem.write_to_path(tmp_path / "root.pem")

    def serving(host, issuer):
        leaf, file = issuer.issue_cert(host, key_type=trustme.KeyType.RSA), tmp_path / f"{host}.pem"
        file.write_bytes(leaf.private_key_pem.bytes() + leaf.cert_chain_pems[0].bytes())
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(file)
        context.maximum_version = ssl.TLSVersion.TLSv1_2
        context.set_ciphers("AES128-GCM-SHA256")
        return Site(host, context)

    with serving("127.0.0.1", root) as old, serving("127.0.0.2", root.create_child_ca()) as incomplete:
        shelve(old, {"/a.pdf": PDF, f"{incomplete.url}/b.pdf": None})
        harvest.crawl("shelf", base_url=old.url, status=3, env={"SSL_CERT_FILE": str(tmp_path / "root.pem")})
    assert list(harvest.records(status="stored")) == ["shelf/a.pdf"]
    (failed,) = harvest.records(status="failed").values()
    assert "intermediate" in failed.reason and "SSL_CERT_FILE" in failed.reason


@given(st.binary(max_size=200), st.sampled_from([1, 30, 20_000]), st.integers(1, 600), st.data())
def test_compression_is_undone_however_the_bytes_arrive(start, repeats, size, data):
    compressors = {"gzip": gzip.compress, "deflate": zlib.compress, "zstd": zstd.compress}
    compressors["br"] = lambda body: brotli.compress(body, quality=1)
    codings = data.draw(st.lists(st.sampled_from(list(compressors)), min_size=1, max_size=3))
    sent = body = start * repeats
    for coding in codings:
        sent = compressors[coding](sent)
    pieces = (sent[at : at + size] for at in range(0, len(sent), size))
    assert b"".join(decompress(pieces, codings)) == body


@given(st.lists(st.binary(max_size=30).filter(lambda line: b"\n" not in line), max_size=8))
def test_junk_in_a_head_changes_neither_status_nor_length(lines):
    head = tidy_head(b"\n".join([b"HTTP/1.1 200", *lines, b"content-length:7"]))
    assert (head.status, head.length, head.text.count(b"\r\n\r\n")) == (200, 7, 1)
