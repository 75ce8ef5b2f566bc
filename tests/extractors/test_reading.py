"""All files here are built by the tests."""

import errno
import hashlib
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from extractors.model import Page, PagePlan
from extractors.options import Limits, ReadOptions
from extractors.reading import read_document, read_small_documents
from extractors.text.cleaning import clean_text
from extractors.workers.pool import LocalPool
from harvester.demo.pdf import build_pdf
from tests.extractors.stand_ins import with_faults

PROSE = (
    "The committee met in the morning and heard from all of the people\n"
    "who had come to speak about the new road."
)


class FaultyPool(LocalPool):
    def submit(self, function, *arguments):
        return super().submit(with_faults, function, *arguments)


@pytest.fixture(scope="module")
def pool():
    with FaultyPool(2, Limits()) as pool:
        yield pool


@pytest.fixture
def read(pool, tmp_path):
    def read(data, name="file", plans=None, **options):
        (tmp_path / "file").write_bytes(data)
        options = ReadOptions(**options)
        return read_document(
            tmp_path / "file", name, pool=pool, options=options, scratch=tmp_path, plans=plans
        )

    return read


def zipped(*members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members:
            archive.writestr(name, data)
    return buffer.getvalue()


def statuses(document):
    return {record_id: each.status for record_id, _, each in document.walk("top")}


@pytest.mark.parametrize("count", [1, 48, 49, 401])
def test_every_page_comes_back_in_order_and_scored(read, count):
    data = build_pdf([f"Sheet {number}\n{PROSE}" for number in range(1, count + 1)])
    document = read(data)
    pages = document.content.pages
    assert [(page.number, page.text.split()[1]) for page in pages] == [
        (n, str(n)) for n in range(1, count + 1)
    ]
    assert min(page.quality for page in pages) > 0.95
    assert document.content.metadata["language"] == "en"
    assert document.digest.sha256 == hashlib.sha256(data).hexdigest()


@pytest.mark.parametrize(("count", "fault", "cause"), [(3, "CRASH", "crashed"), (60, "ERROR", "bad page")])
def test_a_bad_page_costs_only_itself(read, count, fault, cause):
    document = read(build_pdf([fault if number == 1 else PROSE for number in range(count)]))
    assert document.status == "stored"
    assert [page.method for page in document.content.pages] == ["text", "none"] + ["text"] * (count - 2)
    assert list(document.content.metadata["page_errors"]) == ["2"]
    assert cause in document.content.metadata["page_errors"]["2"].encode().decode()


@pytest.mark.parametrize("data", [b"CRASH", b"ERROR", build_pdf(["ERROR"]), build_pdf([PROSE])[:200]])
def test_a_failed_file_keeps_its_hashes_and_type(read, data):
    document = read(data)
    assert (document.status, bool(document.reason)) == ("failed", True)
    assert document.digest.md5 == hashlib.md5(data).hexdigest()
    assert document.claims.content in ("text/plain", "application/pdf")


@pytest.mark.parametrize("data", [b"FULL", build_pdf(["FULL"]), zipped(("a", "FULL"), ("b", "fine"))])
def test_a_full_disk_is_not_blamed_on_the_file(read, data):
    with pytest.raises(OSError, check=lambda error: error.errno == errno.ENOSPC):
        read(data)


@pytest.mark.parametrize(
    ("data", "limits", "reason"),
    [
        (b"", {}, "empty"),
        (bytes(range(256)) * 8, {}, "not supported"),
        (b"words " * 20, {"max_file_size": 100}, "HARVESTER_MAX_FILE_SIZE"),
        (build_pdf(["a", "b"]), {"max_pages": 1}, "HARVESTER_MAX_PAGES"),
    ],
    ids=["empty", "unknown", "large", "long"],
)
def test_what_cannot_or_may_not_be_read_is_skipped(read, data, limits, reason):
    document = read(data, limits=Limits(**limits))
    assert document.status == "skipped"
    assert reason in document.reason


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_members_recurse_under_unique_clean_names(read):
    names = ["a.txt", "a.txt", "../../a.txt", "/b\x07\n.txt", "in.zip!/c.txt"]
    document = read(zipped(*((name, PROSE) for name in names), ("in.zip", zipped(("c.txt", "ERROR")))))
    sound = ["a.txt", "a (2).txt", "a (3).txt", "b .txt", "in.zip_/c.txt", "in.zip"]
    assert statuses(document) == {
        "top": "stored",
        **{f"top!/{name}": "stored" for name in sound},
        "top!/in.zip!/c.txt": "failed",
    }


@pytest.mark.parametrize("limits", [{"max_members": 9}, {"max_expanded_size": 70_000}])
def test_the_whole_tree_shares_one_budget(read, limits):
    inner = zipped(*((f"{number}.txt", "word " * 2000) for number in range(3)))
    document = read(zipped(*((f"{name}.zip", inner) for name in "abc")), limits=Limits(**limits))
    (refused,) = (member for member in document.members if member.status != "stored")
    assert (refused.status, refused.members) == ("skipped", [])
    assert f"HARVESTER_{next(iter(limits)).upper()}" in refused.reason


def test_nesting_is_capped(read):
    document = read(zipped(("1", zipped(("2", zipped(("3", "deep")))))), limits=Limits(max_nesting=2))
    assert statuses(document) == {"top": "stored", "top!/1": "stored", "top!/1!/2": "skipped"}


def test_a_member_that_belies_its_name_is_quarantined_only_on_request(read):
    page = b"<!DOCTYPE html><html><body><p>Not found</p></body></html>"
    (doubted,) = read(zipped(("report.pdf", page)), verify_members=True).members
    assert (doubted.status, doubted.content.pages, doubted.file.read_bytes()) == ("quarantined", [], page)
    (taken,) = read(zipped(("report.pdf", page))).members
    assert taken.content.pages[0].text.strip() == "Not found"


def test_metadata_only_tells_the_language_from_a_few_pages(read):
    content = read(build_pdf([PROSE, "CRASH"] * 5), metadata_only=True).content
    assert (content.metadata["language"], content.page_count, content.pages) == ("en", 10, [])


def test_text_only_gives_the_same_text_without_hashes_or_scores(read):
    full, bare = (read(build_pdf([PROSE]), text_only=text_only) for text_only in (False, True))
    assert full.digest.sha256 and full.content.pages[0].quality
    assert (bare.digest.sha256, bare.content.pages[0].quality) == ("", None)
    assert bare.content.pages[0].text == full.content.pages[0].text


def test_metadata_only_does_without_pages_that_cannot_be_read(read):
    content = read(build_pdf(["CRASH"] * 3, title="Two\nlines\x07"), metadata_only=True).content
    assert (content.title, content.page_count, content.pages) == ("Two lines", 3, [])


def test_a_plan_keeps_some_pages_and_asks_ocr_for_others(read):
    scan, buffer = Image.new("L", (1300, 200), "white"), io.BytesIO()
    ImageDraw.Draw(scan).text((40, 40), PROSE, font_size=36)
    scan.save(buffer, "PDF", resolution=200, save_all=True, append_images=[scan, scan])
    kept = Page(1, "As corrected", method="ocr")
    plans = {hashlib.sha256(buffer.getvalue()).hexdigest(): PagePlan(keep={1: kept}, ocr=frozenset({2}))}
    first, second, third = (
        read(zipped(("a", buffer.getvalue())), plans=plans, ocr="never").members[0].content.pages
    )
    assert (first, second.method, third.method) == (kept, "ocr", "none")
    assert "committee met" in second.text


def test_a_crash_in_a_batch_costs_one_file(pool, tmp_path):
    files = [(tmp_path / name, name) for name in ("before", "CRASH", "after")]
    for file, name in files:
        file.write_text(name)
    documents = read_small_documents(files, pool=pool, options=ReadOptions(), scratch=tmp_path)
    assert [document.status for document in documents] == ["stored", "failed", "stored"]


@given(st.text(st.characters(exclude_categories=()) | st.sampled_from("\0\r\n\f\ud83d\ude00\ufffe")))
def test_clean_text_is_utf8_without_controls(text):
    clean = clean_text(text)
    assert clean.encode().decode() == clean == clean_text(clean)
    assert all(character >= " " or character in "\n\t" for character in clean)


def test_cleaning_keeps_what_a_reader_sees():
    assert clean_text("a\r\nb\rc\fd\0e\t\ud83d\ude00\udc80 é") == "a\nb\nc\nde\t😀\ufffd é"


@pytest.mark.parametrize(
    "file",
    [
        b"\x09\x04\x06\0\0\0\x10\0" + bytes(600),
        b"!BDN\0\0\0\0SM\x17\0" + bytes(600),
        zipped(("Index/Document.iwa", b"\0\1"), ("Metadata/DocumentIdentifier", "1234")),
    ],
    ids=["Excel 4", "pst", "Pages"],
)
def test_a_type_without_a_reader_is_skipped_and_not_called_damaged(read, file):
    document = read(file)
    assert (document.status, "not supported" in document.reason) == ("skipped", True)
