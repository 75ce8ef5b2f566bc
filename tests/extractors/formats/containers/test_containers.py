import gzip
import io
import random
import struct
import zlib

import pytest

from extractors.options import Limits
from extractors.types import mimes
from tests.extractors.formats.files import (
    members,
    tarred,
)
from tests.support import harvester, json_lines, zipped

PARTS = {"tides/marée.txt": b"High water", "inner": zipped({"deep": "Low water"})}
FOUND = {"tides/marée.txt": "High water", "inner": "", "inner!/deep": "Low water"}


def seven_zipped(parts):
    import libarchive

    buffer = io.BytesIO()
    with libarchive.custom_writer(buffer.write, "7zip") as archive:
        for name, data in parts.items():
            archive.add_file_from_memory(name, len(data), data)
    return buffer.getvalue()


def rarred(parts):
    """RAR 4, without compression."""

    def block(kind, flags, body):
        header = struct.pack("<BHH", kind, flags, len(body) + 7) + body
        return struct.pack("<H", zlib.crc32(header) & 0xFFFF) + header

    file = b"Rar!\x1a\7\0" + block(0x73, 0, bytes(6))
    for name, data in parts.items():
        facts = (len(data), len(data), 3, zlib.crc32(data), 0, 20, 0x30, len(name.encode()), 0o100644)
        file += block(0x74, 0x8000, struct.pack("<IIBIIBBHI", *facts) + name.encode()) + data
    return file + block(0x7B, 0, b"")


def rarred5(parts):
    """RAR 5, without compression. Each number is given two bytes."""

    def numbers(*values):
        return b"".join(bytes([value & 0x7F | 0x80, value >> 7]) for value in values)

    def block(body):
        header = bytes([len(body)]) + body
        return struct.pack("<I", zlib.crc32(header)) + header

    file = b"Rar!\x1a\7\1\0" + block(numbers(1, 0, 0))
    for name, data in parts.items():
        facts = numbers(2, 2, len(data), 0, len(data), 0x20, 0, 0, len(name.encode()))
        file += block(facts + name.encode()) + data
    return file + block(numbers(5, 0, 0))


PACKERS = {
    mimes.RAR: rarred,
    mimes.ZIP: zipped,
    mimes.TAR: tarred,
    mimes.GZIP: lambda parts: tarred(parts, "gz"),
    mimes.BZIP2: lambda parts: tarred(parts, "bz2"),
    mimes.XZ: lambda parts: tarred(parts, "xz"),
    mimes.SEVEN_ZIP: seven_zipped,
}
each_packer = pytest.mark.parametrize("mime", PACKERS)


@each_packer
def test_members_recurse(read, mime):
    document = read(PACKERS[mime](PARTS))
    assert (document.claims.content, members(document)) == (mime, FOUND)


@each_packer
@pytest.mark.parametrize("limit", [{"max_members": 2}, {"max_expanded_size": 200_000}])
def test_a_container_past_a_limit_is_refused_and_leaves_nothing(read, tmp_path, mime, limit):
    document = read(PACKERS[mime](dict.fromkeys("abc", b"x" * 100_000)), limits=Limits(**limit))
    assert (document.status, document.members) == ("skipped", [])
    assert f"HARVESTER_{next(iter(limit)).upper()}" in document.reason
    assert not list(tmp_path.glob("scratch/*"))


@each_packer
def test_a_members_name_is_never_a_place_on_disk(read, tmp_path, mime):
    document = read(PACKERS[mime]({"../../../up": b"one", f"{tmp_path}/absolute": b"two"}))
    assert list(members(document).values()) == ["one", "two"]
    assert {path.name for path in tmp_path.iterdir()} == {"file", "scratch"}
    assert all(member.file.is_relative_to(tmp_path / "scratch") for member in document.members)


def test_rar_5_is_read_too(read):
    assert members(read(rarred5(PARTS))) == FOUND


def test_names_in_a_7z_survive_an_ascii_locale(tmp_path):
    (tmp_path / "file").write_bytes(seven_zipped(PARTS))
    done = harvester("extract", "--format", "json", "file", cwd=tmp_path, env={"LC_ALL": "C"})
    assert "file!/tides/marée.txt" in [record["id"] for record in json_lines(done.stdout)]


def test_links_are_not_followed(read, tmp_path):
    (tmp_path / "private").write_text("Not for the collection")
    assert members(read(tarred({"link": str(tmp_path / "private"), "a": b"text"}))) == {"a": "text"}


def test_a_gzipped_file_keeps_its_stored_name(read):
    buffer = io.BytesIO()
    with gzip.GzipFile("tides.txt", "wb", fileobj=buffer) as stream:
        stream.write(b"High water")
    assert members(read(buffer.getvalue())) == {"tides.txt": "High water"}


def test_a_stream_that_states_no_size_is_stopped_at_the_limit(read):
    document = read(gzip.compress(bytes(20_000_000), 1), limits=Limits(max_expanded_size=1000))
    assert "HARVESTER_MAX_EXPANDED_SIZE" in document.reason


@pytest.mark.parametrize("compression", ["", "gz"])
def test_a_cut_off_tar_keeps_what_came_before_and_names_the_loss(read, compression):
    whole = tarred({"first": b"High water", "second": random.Random(0).randbytes(300_000)}, compression)
    first, second = read(whole[:200_000]).members
    assert (first.status, second.status) == ("stored", "failed")
    assert "cut off" in second.reason


def test_a_cut_off_zip_fails_with_the_reason(read):
    document = read(zipped(PARTS)[:-30])
    assert (document.status, "cut off" in document.reason) == ("failed", True)


def test_a_locked_member_costs_only_itself(read):
    file = bytearray(zipped({"locked": "x", "open": "High water"}))
    file[file.index(b"PK\1\2") + 8] |= 1
    found = members(read(bytes(file)))
    assert ("password" in found["locked"], found["open"]) == (True, "High water")


@pytest.mark.parametrize(
    ("name", "encoding"), [("Übersicht März.txt", "cp437"), ("Годовой отчёт о работе порта.txt", "cp866")]
)
def test_zip_names_in_a_local_encoding_are_decoded(read, name, encoding):
    file = zipped({"?" * len(name): "text"}).replace(b"?" * len(name), name.encode(encoding))
    assert list(members(read(file))) == [name]


MENDED = "The northern breakwater is to be mended."


def test_a_deflate64_member_is_read_and_checked(read):
    # Short repeats are spelt alike in deflate and deflate64.
    packed = zlib.compress(MENDED.encode(), wbits=-15)

    def archive(checksum):
        sizes = struct.pack("<HIIIIHH", 9, 0, checksum, len(packed), len(MENDED), 1, 0)
        member = b"PK\3\4\x15\0\0\0" + sizes + b"a" + packed
        entry = b"PK\1\2\x15\0\x15\0\0\0" + sizes + bytes(14) + b"a"
        return member + entry + struct.pack("<4s4HIIH", b"PK\5\6", 0, 0, 1, 1, len(entry), len(member), 0)

    assert members(read(archive(zlib.crc32(MENDED.encode())))) == {"a": MENDED}
    assert "damaged" in members(read(archive(1)))["a"]
