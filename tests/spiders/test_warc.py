"""Web archives in and out."""

import csv
import gzip
import hashlib
import io
import random
import subprocess
import sys
import urllib.request
import zipfile
import zlib
from pathlib import Path

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st
from warcio.archiveiterator import ArchiveIterator
from warcio.utils import Digester

import harvester
from extractors.warc.captures import read_head, write_body
from extractors.warc.records import Damage, Record, records
from tests.crawling.harness import shelve
from tests.services.processes import Server, free_port, program
from tests.sites.server import Reply
from tests.support import json_lines


def sha1(data):
    digester = Digester("sha1")
    digester.update(data)
    return str(digester)


def record(url, body, *, day=1, kind="response", status=200, headers="", fields="", digest=True):
    block = f"HTTP/1.1 {status} X\r\nContent-Type: text/plain\r\n{headers}\r\n".encode()
    block += b"" if kind == "revisit" else body
    fields += f"WARC-Block-Digest: {sha1(block)}\r\nWARC-Payload-Digest: {sha1(body)}\r\n" if digest else ""
    fields += f"WARC-Date: 2020-01-{day:02}T00:00:00Z\r\n"
    head = f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n"
    return f"{head}{fields}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def exported(harvest):
    """Each capture's body, by its address and time."""
    harvest.run("export", "warc", "--out", "out.warc.gz")
    with (harvest.folder / "out.warc.gz").open("rb") as stream:
        found = {}
        for each in ArchiveIterator(stream, check_digests="raise"):
            assert each.rec_headers.protocol == "WARC/1.1"
            found[each.rec_headers["WARC-Target-URI"], each.rec_headers["WARC-Date"]] = (
                each.content_stream().read()
            )
    assert found.pop(next(iter(found))).startswith(b"software: Harvester")
    return found


def test_every_real_capture_goes_in_and_comes_out_the_same(harvest, data):
    with (data / "sites/warc/expected.tsv").open() as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["kind"] == "content"]
    harvest.crawl("warc", path=data / "sites/warc")
    assert {place: hashlib.sha256(body).hexdigest() for place, body in exported(harvest).items()} == {
        (row["url"].replace("test@", ""), row["date"][:19] + "Z"): row["sha256"] for row in rows
    }
    assert not list((harvest.archive / "incoming").iterdir())
    names = ["chunked.warc", "example.arc.gz", "gzip-named-plain.warc", "webrecorder.wacz"]
    for name in names:
        (found,) = harvester.extract(data / "sites/warc" / name)
        assert (found.status, "crawl warc" in found.reason) == ("skipped", True)


def test_versions_revisits_cuts_and_damage(harvest):
    (folder := harvest.folder / "in").mkdir()
    damaged = bytearray(gzip.compress(record("http://a.test/damaged", random.Random(1).randbytes(999))))
    damaged[500] ^= 1
    members = [
        gzip.compress(record("http://a.test/dues", b"Dues are nine.", day=5)),
        damaged,
        gzip.compress(record("http://a.test/dues", b"Dues are five.", day=2)),
        gzip.compress(record("http://a.test/moved", b"Moved", status=301)),
        gzip.compress(record("http://a.test/cut", b"The first", fields="WARC-Truncated: length\r\n")),
        gzip.compress(record("http://a.test/short", b"The first", headers="Content-Length: 500\r\n")),
    ]
    (folder / "one.warc.gz").write_bytes(b"".join(members))
    twins = record("http://a.test/twice", b"One") + record("http://a.test/twice", b"Another")
    with zipfile.ZipFile(folder / "two.wacz", "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("archive/data.warc", twins)
    done = harvest.crawl("warc", path=folder, status=3)
    assert done.stderr.count("Alarm: ") == 1 and f"at byte {len(members[0])}" in done.stderr

    # Its original is in the archive, and no longer in the folder.
    (later := harvest.folder / "later.warc").write_bytes(
        record("http://a.test/dues", b"Dues are nine.", day=9, kind="revisit")
        + record("http://a.test/unknown", b"Lost", kind="revisit")
        + record("ftp://a.test/dues.txt", b"Dues", kind="resource")
        + record("dns:a.test", b"127.0.0.1")
    )
    assert "files without an http or https address (1)" in harvest.crawl("warc", path=later).stderr
    held = harvest.records()
    assert {each.url.rpartition("/")[2]: each.status for each in held.values()} == {
        "dues": "stored",
        "twice": "stored",
        "cut": "quarantined",
        "short": "quarantined",
        "unknown": "skipped",
    }
    assert held["warc/http://a.test/dues"].text == "Dues are nine."
    assert held["warc/http://a.test/twice"].text == "Another"
    bodies = [b"Dues are five.", b"Dues are nine.", b"Dues are nine.", b"One", b"Another"]
    assert list(exported(harvest).values()) == bodies
    changed = json_lines(harvest.run("changes", "--json").stdout)
    assert sorted(each["change"] for each in changed if "dues" in each["id"]) == ["new", "revised"]
    assert "[-five.-] {+nine.+}" in harvest.run("diff", "warc/http://a.test/dues").stdout


def test_captures_of_one_second_stay_apart_in_whatever_order_they_are_crawled(harvest):
    url = "http://example.org/tide.txt"
    for word in ("ebb", "flood"):
        (harvest.folder / f"{word}.warc").write_bytes(record(url, word.encode()))

    for path in ("flood.warc", "ebb.warc", "."):
        harvest.crawl("warc", path=path)

    assert exported(harvest) == {
        (url, "2020-01-01T00:00:00Z"): b"flood",
        (url, "2020-01-01T00:00:00.001Z"): b"ebb",
    }


def test_captures_of_one_second_stay_apart_while_they_wait_for_a_worker(harvest):
    for word in ("ebb", "flood"):
        (harvest.folder / f"{word}.warc").write_bytes(record("http://a.test/tide.txt", word.encode()))
        harvest.crawl("warc", path=f"{word}.warc", list_only=1)
    harvest.crawl("worker")
    assert list(exported(harvest).values()) == [b"ebb", b"flood"]


def test_a_whole_capture_takes_the_place_of_its_cut_copy(harvest):
    url, body = "http://a.test/tide.txt", b"The tide turns at noon."
    whole = record(url, body, headers=f"Content-Length: {len(body)}\r\n", digest=False)
    (file := harvest.folder / "tide.warc").write_bytes(whole[:-12])
    harvest.crawl("warc", path=file, status=3)
    assert list(harvest.statuses().values()) == ["quarantined"]

    file.write_bytes(whole)
    harvest.crawl("warc", path=file)

    assert exported(harvest) == {(url, "2020-01-01T00:00:00Z"): body}
    assert not harvest.run("review", "list", "--each", "--json").stdout


def test_pywb_replays_an_export_with_its_headers(harvest, site):
    headers = {"X-Edition": "second", "Set-Cookie": "id=hush"}
    shelve(site, {"/dues.txt": Reply("The harbour dues.", "text/plain", headers=headers)})
    harvest.crawl("shelf", base_url=site.url)
    ((url, time),) = exported(harvest)
    tools = program("wayback", Path(sys.prefix, "pywb", "bin")).parent
    for arguments in (["init", "kept"], ["add", "kept", "out.warc.gz"]):
        subprocess.run(
            [tools / "wb-manager", *arguments], cwd=harvest.folder, check=True, capture_output=True
        )
    site.visits.clear()
    with Server(
        [tools / "wayback", "--bind", "127.0.0.1", "--port", port := free_port()], harvest.folder
    ) as pywb:
        address = f"{pywb.await_port(port)}/kept/{''.join(filter(str.isdecimal, time))}id_/{url}"
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as replay:
            assert replay.read() == b"The harbour dues."
            assert "second" in str(replay.headers) and "hush" not in str(replay.headers)
    assert site.visits == []


def read_all(data):
    return [
        each.url if isinstance(each, Record) else each
        for each in records(io.BufferedReader(io.BytesIO(data)), 0, len(data))
    ]


@given(st.booleans(), st.integers(0, 4), st.floats(0, 0.999), st.sampled_from(["flip", "cut"]))
def test_a_damaged_record_costs_only_itself(is_packed, victim, where, harm):
    urls = [f"http://a.test/{number}" for number in range(5)]
    parts = [record(url, random.Random(url).randbytes(400).hex().encode()) for url in urls]
    parts = [bytearray(gzip.compress(part) if is_packed else part) for part in parts]
    # Within the body, or anywhere in what is packed but its date and its maker's system.
    at = 10 + int(where * (len(parts[victim]) - 10)) if is_packed else -5 - int(where * 800)
    if harm == "flip":
        parts[victim][at] ^= 0x55
    else:
        del parts[victim][at:]
    found = read_all(b"".join(parts))
    assert [each for each in found if isinstance(each, str)] == urls[:victim] + urls[victim + 1 :]
    assert any(isinstance(each, Damage) for each in found)


ENCODINGS = {"gzip": gzip.compress, "br": brotli.compress, "deflate": zlib.compress}


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("is_encoded", [True, False])
@pytest.mark.parametrize("is_chunked", [True, False])
def test_the_body_is_decoded_whatever_the_headers_claim(encoding, is_encoded, is_chunked):
    body = b"<p>The harbour dues were raised.</p>" * 30_000
    sent = ENCODINGS[encoding](body) if is_encoded else body
    sent = b"%x\r\n%b\r\n0\r\n\r\n" % (len(sent), sent) if is_chunked else sent
    data = record(
        "http://a.test/", sent, headers=f"Content-Encoding: {encoding}\r\nTransfer-Encoding: chunked\r\n"
    )
    for found in records(io.BufferedReader(io.BytesIO(data)), 0, len(data)):
        measured = write_body(found, read_head(found), None, len(body))
    assert (measured.sha256, measured.cut) == (hashlib.sha256(body).hexdigest(), None)
