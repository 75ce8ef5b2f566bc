"""Originals on a real S3-compatible server."""

import io
import random
from functools import partial

import pytest

from harvester.archive.originals.s3 import S3Store
from harvester.archive.originals.store import FolderStore
from harvester.demo.pdf import build_pdf
from harvester.errors import StorageError, UsageError
from tests.archive.damaging import sha256_of
from tests.crawling.harness import shelve
from tests.sites.server import Reply
from tests.support import json_lines, zipped


def key_of(body):
    return f"library/{sha256_of(body)[:2]}/{sha256_of(body)}"


@pytest.fixture(params=["folder", "s3"])
def store(request, tmp_path):
    if request.param == "folder":
        return FolderStore(tmp_path / "originals")
    return S3Store(f"s3://{request.getfixturevalue('bucket').name}/library/")


# The largest is sent in parts.
@pytest.mark.parametrize("size", [0, 10, 9 * 1024**2])
def test_both_stores_give_back_what_they_were_given(store, tmp_path, size):
    body = random.Random(size).randbytes(size)
    name = sha256_of(body)
    assert not store.has(name)
    for missing in (store.open, lambda name: store.local_file(name, tmp_path / "scratch")):
        with pytest.raises(FileNotFoundError):
            missing(name)
    for content in (b"damaged", body):
        (tmp_path / "file").write_bytes(content)
        store.put(tmp_path / "file", name)
    assert (store.has(name), list(store.names())) == (True, [name])
    assert store.local_file(name, tmp_path / "scratch").read_bytes() == body
    with store.open(name) as original:
        assert original.read(3) == body[:3]
        assert original.seek(0, io.SEEK_END) == size
        original.seek(size // 2)
        assert original.read() == body[size // 2 :]


def test_crawl_audit_repair_reprocess_and_export(bucket, harvest, site):
    report, box = build_pdf(["The harbour dues were raised."]), zipped({"note.txt": "Tides of March"})
    shelve(site, {"/report.pdf": Reply(report, "application/pdf"), "/box.zip": Reply(box, "application/zip")})
    bucket.put_object(Key="library-of-others/file", Body=b"Not ours")
    harvest.crawl("shelf", base_url=site.url)
    kept = {each.key for each in bucket.objects.filter(Prefix="library/")}
    assert kept == {key_of(body) for body in (report, box, "Tides of March")}
    assert not (harvest.archive / "originals").exists()

    bucket.put_object(Key=key_of(report), Body=b"Forged")
    bucket.Object(key_of("Tides of March")).delete()
    stray = bucket.put_object(Key="library/notes.txt", Body=b"Stray")
    assert {
        (each["kind"], each["file"]) for each in json_lines(harvest.run("audit", "--json", status=3).stdout)
    } == {
        ("damaged", sha256_of(report)),
        ("missing", sha256_of("Tides of March")),
        ("orphaned", "notes.txt"),
    }
    stray.delete()
    harvest.crawl("worker")
    harvest.run("audit")

    assert harvest.crawl("reprocess").counts == {"listed": 2, "unchanged": 2}
    harvest.run("export", "files", "--out", "copies")
    assert [file.read_bytes() for file in harvest.folder.glob("copies/**/*.pdf")] == [report]


def test_a_wrong_key_stops_a_crawl_before_its_first_request(bucket, harvest, site):
    refused = harvest.crawl("shelf", base_url=site.url, env={"AWS_SECRET_ACCESS_KEY": "hush"}, status=1)
    assert f"The store at s3://{bucket.name}/library/ cannot be used" in refused.stderr
    assert "hush" not in refused.stderr
    assert site.visits == []


def test_a_mistyped_bucket_does_not_look_like_lost_originals(bucket):
    with pytest.raises(StorageError, match="Check that the bucket exists"):
        S3Store("s3://mistyped").has(sha256_of("anything"))


@pytest.mark.parametrize("address", ["s3://key:hush@bucket/prefix", "gs://bucket", "s3://"])
def test_a_wrong_address_is_explained_without_its_key(bucket, address):
    with pytest.raises(UsageError, match="s3://BUCKET/PREFIX") as raised:
        S3Store(address)
    assert "hush" not in str(raised.value)


def _refusal(status, code):
    return Reply(f"<Error><Code>{code}</Code><Message>Refused</Message></Error>", "application/xml", status)


def test_an_audit_outlasts_cut_bodies_and_cold_objects_with_a_key_for_the_prefix_only(harvest, site, s3):
    """MinIO has no Glacier and cuts no body, so a loopback site answers as Amazon documents."""
    bodies = {name: f"The {name} report. ".encode() * 500 for name in ("cut", "cold", "broken", "gone")}
    (papers := harvest.folder / "papers").mkdir()
    for name, body in bodies.items():
        (papers / f"{name}.txt").write_bytes(body)
    harvest.crawl("files", path=papers)

    def serve(name, visit):
        rest = bodies[name][int((visit.headers["Range"] or "bytes=0-")[6:-1]) :]
        if name == "gone":
            return _refusal(403, "AccessDenied")
        if name == "cold" and visit.method == "GET":
            return _refusal(403, "InvalidObjectState")
        return Reply(rest, cut_at={"cut": 3000, "broken": 0}.get(name))

    def listing(visit):
        prefix = visit.query.get("prefix", [""])[0]
        if not prefix.startswith("library/"):
            return _refusal(403, "AccessDenied")
        keys = [key_of(body) for name, body in bodies.items() if name != "gone"]
        found = (
            f"<Contents><Key>{key}</Key><Size>1</Size></Contents>" for key in keys if key.startswith(prefix)
        )
        return Reply(f"<ListBucketResult>{''.join(found)}</ListBucketResult>", "application/xml")

    site["/books"] = listing
    for name, body in bodies.items():
        site[f"/books/{key_of(body)}"] = partial(serve, name)
    (harvest.archive / "elsewhere.txt").write_text("HARVESTER_STORE_URL")
    env = s3.env | {"AWS_ENDPOINT_URL": site.url, "HARVESTER_STORE_URL": "s3://books/library"}

    findings = json_lines(harvest.run("audit", "--json", status=3, env=env).stdout)
    assert {each["file"]: each["kind"] for each in findings} == {
        sha256_of(bodies["cold"]): "unreadable",
        sha256_of(bodies["broken"]): "unreadable",
        sha256_of(bodies["gone"]): "missing",
    }
    assert all(len(each["ids"]) == 1 for each in findings)
