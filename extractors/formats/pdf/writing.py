"""Writes a PDF from its objects, with no library. The same objects give the same bytes."""

import io
from collections.abc import Iterable
from typing import BinaryIO


def stream(data: bytes, entries: bytes = b"") -> bytes:
    return b"<< /Length %d %s>>\nstream\n%s\nendstream" % (len(data), entries, data)


def write_objects(objects: Iterable[bytes], out: BinaryIO) -> None:
    """They are numbered from 1. The first is the catalog, the second the document's Info."""
    out.write(b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")
    table = [b"0000000000 65535 f \n"]
    for number, content in enumerate(objects, 1):
        table.append(b"%010d 00000 n \n" % out.tell())
        out.write(b"%d 0 obj\n%s\nendobj\n" % (number, content))
    start = out.tell()
    out.write(b"xref\n0 %d\n%s" % (len(table), b"".join(table)))
    out.write(b"trailer\n<< /Size %d /Root 1 0 R /Info 2 0 R >>\n" % len(table))
    out.write(b"startxref\n%d\n%%%%EOF\n" % start)


def assemble(objects: Iterable[bytes]) -> bytes:
    out = io.BytesIO()
    write_objects(objects, out)
    return out.getvalue()
