import lzma
import zipfile

import pytest

from extractors.errors import ExtractionError, LimitError
from extractors.govinfo.premis import check_package, read_digests
from extractors.options import Limits
from tests.sites.govinfo import Package

REAL = "gpo/zip/GPO-PLUMBOOK-1996.zip"
REPORT = Package("CRPT-118srpt1")
PDF = "pdf/CRPT-118srpt1.pdf"


@pytest.fixture
def check(tmp_path):
    def run(body, **limits):
        (tmp_path / "package.zip").write_bytes(body)
        return check_package(tmp_path / "package.zip", Limits(**limits))

    return run


def test_all_renditions_of_the_real_package_verify(data):
    fixity = check_package(data / REAL, Limits())
    assert len(fixity.verified) == 136
    assert fixity.mismatched == fixity.missing == fixity.without_digest == []


def test_a_flipped_byte_in_a_sound_zip_is_caught(data, tmp_path):
    place = "pdf/GPO-PLUMBOOK-1996-8-1.pdf"
    with zipfile.ZipFile(data / REAL) as real, zipfile.ZipFile(tmp_path / "flipped.zip", "w") as flipped:
        for name in real.namelist():
            body = bytearray(real.read(name))
            body[100] ^= name.endswith(place)
            flipped.writestr(name, bytes(body))
    fixity = check_package(tmp_path / "flipped.zip", Limits())
    assert (fixity.mismatched, len(fixity.verified)) == ([place], 135)


def test_a_flipped_byte_in_the_zip_itself_is_caught(data, check):
    body = bytearray((data / REAL).read_bytes())
    body[len(body) // 2] ^= 1
    with pytest.raises(ExtractionError, match="damaged"):
        check(bytes(body))


def test_real_records_with_few_digests(data):
    digests = read_digests(lzma.decompress((data / "gpo/premis/CREC-1997-01-28.premis.xml.xz").read_bytes()))
    assert len(digests) == 3
    assert digests["pdf/CREC-1997-01-28.pdf"] == {
        "d2b448414b843d9358df08abb7575f9b70880bf7930125f9620f40a8247489d4"
    }


def test_a_file_without_a_digest_is_no_fault(check):
    fixity = check(REPORT.zip(replace={"xls/table.xls": b"cells"}))
    assert (fixity.without_digest, fixity.mismatched) == (["xls/table.xls"], [])


def test_a_listed_file_that_is_absent_is_named(check):
    assert check(REPORT.zip(replace={PDF: None})).missing == [PDF]


def test_the_fingerprint_follows_renditions_and_mods_only(check):
    def fingerprint(build=0, **replace):
        return check(REPORT.zip(build, replace)).fingerprint

    first = fingerprint()
    assert REPORT.zip(0) != REPORT.zip(1)
    assert fingerprint(1) == first
    assert fingerprint(**{"premis.xml": None, "mods.xml": REPORT.mods.replace(b"><", b">\n <")}) == first
    assert fingerprint(**{"mods.xml": REPORT.mods.replace(b"built paper", b"mended title")}) != first
    assert fingerprint(**{PDF: b"%PDF-other"}) != first


@pytest.mark.parametrize("limits", [{"max_members": 2}, {"max_expanded_size": 100}])
def test_limits_hold(check, limits):
    with pytest.raises(LimitError, match="HARVESTER_MAX_"):
        check(REPORT.zip(), **limits)
