"""Detection by content, and the weighing of the four claims."""

import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.errors import InputError
from extractors.types import mimes
from extractors.types.claims import disagreement, expected_type, gather_claims, looks_cut_off
from extractors.types.registry import known_formats
from extractors.types.sniffing import sniff_text
from harvester.demo.pdf import build_pdf
from tests.extractors.formats.files import docx, tarred, word_paragraph
from tests.support import zipped

PDF = build_pdf(["High water"])
PAGE = b"<!DOCTYPE html><html><title>Not found</title></html>"
WORD = docx(word_paragraph("High water"))
SHEET = b"port,height\nBrest,7\nCalais,6\n"


def short(value):
    return ascii(value)[:24]


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "file").write_bytes(data)
        return tmp_path / "file"

    return save


@pytest.mark.parametrize(
    ("data", "mime"),
    [
        (b"", mimes.EMPTY),
        (bytes(range(1, 256)) * 4, mimes.UNKNOWN),
        (b"Warning: headers already sent\r\n" + PDF, mimes.PDF),
        (tarred({"a.pdf": PDF}), mimes.TAR),
        (zipped({"a.docx": WORD}), mimes.ZIP),
        (b"A PDF begins with %PDF-1.4, they say.", mimes.TEXT),
        (b"<!--" + b"x" * 20_000 + b"-->" + PAGE, mimes.HTML),
        (b"<!-- Do not edit. -->\n\nPlain words.", mimes.TEXT),
        (PAGE.decode().encode("utf-16"), mimes.HTML),
        (b"<?xml version='1.0'?><rss><channel/></rss>", mimes.RSS),
        (b"From: Ann\nTo: Bob\nSubject: A typed memo\n\nText", mimes.TEXT),
        (b"Well, the tide came in\nThen, it went out again\nSo, we all went home\n", mimes.TEXT),
        (b"# Set up\nimport os\n\n## Run\nx = a**b**c\n", mimes.TEXT),
        (SHEET, mimes.CSV),
        (b"port,height,note,by\nBrest,7\nCalais,6,neap\nDover,5,neap,Ann\nHull,4\n", mimes.CSV),
        (b"# Tides\n\nThe water rose *twice* in a day.\n", mimes.MARKDOWN),
        (b"# Pinned\n\nlxml==5.0\n", mimes.TEXT),
    ],
    ids=short,
)
def test_the_name_plays_no_part_in_detection(saved, data, mime):
    assert gather_claims(saved(data), "misnamed.xls").content == mime


@given(
    st.lists(st.sampled_from([*'<>!?-[]{}",;|\t\n\r\\#*: a', "<!--", "From ", "<?xml", "\0"])), st.booleans()
)
def test_any_text_has_a_known_type(pieces, whole):
    assert sniff_text("".join(pieces), whole) in known_formats()


@pytest.mark.parametrize(
    ("data", "name", "header", "context"),
    [
        (PDF, "a.PDF", "Application/X-PDF; charset=utf-8", mimes.PDF),
        (PDF, "get.php", "application/octet-stream", None),
        (PDF, "a.lob", "application/force-download", None),
        (WORD, "a.doc", mimes.DOC, None),
        (WORD, "a.docx", mimes.ZIP, None),
        (SHEET, "a.csv", mimes.XLS, None),
        (b"Plain words", "a.htm", mimes.HTML, None),
        (b"\0\5\x16\7\0\2\0\0Mac OS X        \0\2" + bytes(range(40)), "__MACOSX/._a.pdf", None, None),
    ],
    ids=short,
)
def test_claims_agree_by_family_and_empty_ones_abstain(saved, data, name, header, context):
    assert disagreement(gather_claims(saved(data), name, header, context)) is None


@pytest.mark.parametrize(
    ("data", "name", "header", "context", "reason"),
    [
        (PAGE, "a.pdf", mimes.HTML, None, "The content is an HTML page, but the name says a PDF."),
        (PAGE, "a", mimes.PDF, None, "The content is an HTML page, but the server says a PDF."),
        (PAGE, "a", mimes.HTML, mimes.PDF, "The content is an HTML page, but the link promised a PDF."),
        (PDF, "a.pdf", mimes.HTML, None, "The content is a PDF, but the server says an HTML page."),
        (b"Denied", "a.zip", None, None, "The content is text, but the name says a ZIP archive."),
        (b"", "a.pdf", mimes.PDF, None, "The file is empty."),
    ],
    ids=short,
)
def test_one_dissenting_claim_is_enough_and_is_named(saved, data, name, header, context, reason):
    assert disagreement(gather_claims(saved(data), name, header, context)) == reason


def test_an_expected_type_is_an_extension_or_a_mime_type():
    assert {expected_type(word) for word in ("pdf", " .PDF", "application/pdf")} == {mimes.PDF}
    with pytest.raises(InputError, match="such as pdf"):
        expected_type("pfd")


@pytest.mark.parametrize(
    ("data", "mime"),
    [(PDF, mimes.PDF), (WORD, mimes.DOCX), (PAGE, mimes.HTML), (gzip.compress(PDF), mimes.GZIP)],
    ids=["pdf", "docx", "html", "gzip"],
)
def test_a_missing_end_mark_shows_a_cut(saved, data, mime):
    assert not looks_cut_off(saved(data), mime)
    assert looks_cut_off(saved(data[:-12]), mime)
