"""Input just past each default limit is refused, at a cost that does not grow with the input."""

import io
import struct
import subprocess
import sys
import zlib
from dataclasses import fields

import pytest
from PIL import Image

from extractors.formats.pdf.writing import assemble
from extractors.options import GIB, MIB, Limits
from harvester.config import SETTINGS
from harvester.demo.pdf import build_pdf
from tests.support import ROOT, environment, json_lines, zipped

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces these caps")

LIMITS = Limits()
# Each process of the command is held to these, by the kernel.
CAPPED = f"""
import resource, subprocess, sys
resource.setrlimit(resource.RLIMIT_DATA, ({512 * MIB},) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (15,) * 2)
subprocess.run([sys.executable, "-m", "harvester", *sys.argv[1:]])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024, file=sys.stderr)
"""


def extract(file, *options):
    """The records, and the peak memory of the largest process."""
    command = [sys.executable, "-c", CAPPED, "extract", file, "--format", "json", "--workers", "1", *options]
    done = subprocess.run(command, env=environment(), capture_output=True, encoding="utf-8")
    return json_lines(done.stdout), int(done.stderr.splitlines()[-1])


def huge_file(file):
    with file.open("wb") as sparse:
        sparse.truncate(LIMITS.max_file_size + 1)


def many_pages(file):
    count = LIMITS.max_pages + 1
    tree = b"<< /Type /Pages /Count %d /Kids [%s] >>" % (count, b"4 0 R " * count)
    page = b"<< /Type /Page /Parent 3 0 R /MediaBox [0 0 612 792] >>"
    file.write_bytes(assemble([b"<< /Type /Catalog /Pages 3 0 R >>", b"<< >>", tree, page]))


def many_pixels(file):
    Image.new("RGB", (1, 1)).save(buffer := io.BytesIO(), "PNG")
    png = bytearray(buffer.getvalue())
    struct.pack_into(">II", png, 16, 10_000, LIMITS.max_pixels // 10_000 + 1)
    struct.pack_into(">I", png, 29, zlib.crc32(png[12:29]))
    file.write_bytes(png)


def many_members(file):
    file.write_bytes(zipped({f"{number}.txt": "" for number in range(LIMITS.max_members + 1)}))


def deep_nesting(file):
    data = b"The middle."
    for _ in range(LIMITS.max_nesting + 1):
        data = zipped({"inner": data})
    file.write_bytes(data)


def great_expansion(file):
    """Its directory gives each member's size as 1 GiB."""
    data = bytearray(zipped({f"{number}.txt": "" for number in range(LIMITS.max_expanded_size // GIB + 1)}))
    entry = 0
    while (entry := data.find(b"PK\1\2", entry + 1)) > 0:
        struct.pack_into("<I", data, entry + 24, GIB)
    file.write_bytes(data)


@pytest.mark.parametrize(
    ("write", "setting"),
    [
        (huge_file, "HARVESTER_MAX_FILE_SIZE"),
        (many_pages, "HARVESTER_MAX_PAGES"),
        (many_pixels, "HARVESTER_MAX_PIXELS"),
        (many_members, "HARVESTER_MAX_MEMBERS"),
        (deep_nesting, "HARVESTER_MAX_NESTING"),
        (great_expansion, "HARVESTER_MAX_EXPANDED_SIZE"),
    ],
)
def test_input_past_a_limit_is_refused_under_a_cap_on_memory(tmp_path, write, setting):
    write(tmp_path / "file")
    records, _ = extract(tmp_path / "file")
    assert records[-1]["status"] == "skipped"
    assert setting in records[-1]["reason"]


@pytest.mark.parametrize("limit", [limit.name for limit in fields(Limits)])
def test_each_limit_is_a_documented_setting(limit):
    setting = f"HARVESTER_{limit.upper()}"
    assert SETTINGS[setting].default == getattr(LIMITS, limit)
    assert f"`{setting}`" in (ROOT / "docs/extraction.md").read_text("utf-8")


def test_a_thousand_pages_come_out_as_a_thousand_in_flat_memory(tmp_path):
    peaks = []
    for count in (100, 1000):
        pages = [f"Leaf {n} of the café’s log.\n" + "The tide rose and fell.\n" * 40 for n in range(count)]
        (tmp_path / "log.pdf").write_bytes(build_pdf(pages))
        (record,), peak = extract(tmp_path / "log.pdf")
        assert [page["text"].split() for page in record["pages"]] == [page.split() for page in pages]
        assert all(page["method"] == "text" and page["quality"] > 0.8 for page in record["pages"])
        peaks.append(peak)
    assert peaks[1] < peaks[0] + 25 * MIB
