"""The formats of Office 97."""

import struct

from extractors.formats.office.compound_writer import write_compound
from tests.extractors.formats.files import texts


def test_an_old_workbook_gives_its_margins_text_boxes_and_runs(read):
    def record(kind, content=b""):
        return struct.pack("<HH", kind, len(content)) + content

    def text(words, size="H"):
        return struct.pack(f"<{size}B", len(words), 0) + words

    def opening(kind):
        return record(0x809, struct.pack("<HH12x", 0x600, kind))

    fonts = b"".join(record(0x31, bytes(14) + text(name, "B")) for name in (b"Arial", b"Symbol"))
    # The string goes on in a second record, in wider characters.
    strings = record(0xFC, struct.pack("<IIHBH", 1, 1, 4, 8, 2) + b"5 ")
    strings += record(0x3C, b"\1m\0g\0" + struct.pack("<4H", 2, 1, 3, 0))

    def front(sheet_start):
        listed = record(0x85, struct.pack("<IH", sheet_start, 0) + text(b"One", "B"))
        return opening(0x5) + fonts + listed + strings + record(0xA)

    sheet = opening(0x10) + record(0x14, text(b'&L&"Arial,Bold"&12R&&D&RPage &P')) + record(0xFD, bytes(10))
    sheet += record(0x1B6, bytes(10) + b"\5\0" + bytes(6)) + record(0x3C, b"\0Boxed") + record(0xA)
    assert texts(read(write_compound({"Workbook": front(len(front(0))) + sheet}))) == ["5 μg\n\nR&D\n\nBoxed"]
