"""Restores ligatures that a font's Unicode map loses, so that "filed" does not come out as "fled".

Such a font still names its glyphs `fi` and `fl`, but PDFium trusts the map and does not tell a character's
code. So we read a copy of the pages, made in memory, whose maps are corrected by glyph name.
"""

import ctypes
import re
import zlib
from collections.abc import Iterator

from extractors.formats.pdf.native.page import TextPage
from extractors.formats.pdf.native.pdfium import Handle, font_of, object_at, raw

_LOWER_F = re.compile("f[a-z]")
_PRIVATE = re.compile("[\ue000-\uefff]")
_PRIVATE_LETTER = re.compile(f"{_PRIVATE.pattern}[A-Za-z]")
_LIGATURES = {"ff", "fi", "fl", "ffi", "ffl"}
_STANDARD_ENCODING = {0xAE: "fi", 0xAF: "fl"}
_MAC_ENCODING = {0xDE: "fi", 0xDF: "fl"}

# These patterns read only what PDFium itself has written: plain objects, unencrypted, with one xref table.
_XREF_ENTRIES = re.compile(rb"(\d{10}) \d{5} n")
_OBJECT = re.compile(rb"(\d+) 0 obj\s*")
_HEX = rb"<([0-9A-Fa-f]+)>\s*"


class FontCheck:
    """Finds the pages of one document that are set in a font with lost ligatures. Each font is tried once."""

    def __init__(self, document: Handle) -> None:
        self._document = document
        self._loses: dict[int, bool] = {}
        self._scratch: Handle = raw.FPDF_CreateNewDocument()
        self._trials: list[TextPage] = []

    def suspects(self, page: TextPage) -> bool:
        for match in _LOWER_F.finditer(page.chars):
            font = font_of(object_at(page.handle, match.start()))
            if not font:
                continue
            if font not in self._loses:
                self._loses[font] = self._loses_ligatures(ctypes.cast(font, raw.FPDF_FONT))
            if self._loses[font]:
                return True
        return bool(_PRIVATE.search(page.signs) and _PRIVATE_LETTER.search(page.chars))

    def close(self) -> None:
        for trial in self._trials:
            trial.close()
        raw.FPDF_CloseDocument(self._scratch)

    def _loses_ligatures(self, font: Handle) -> bool:
        """Write fi and fl, for which PDFium finds the glyphs by name, and read them back through the map."""
        page = raw.FPDFPage_New(self._scratch, 0, 100, 100)
        sample = raw.FPDFPageObj_CreateTextObj(self._document, font, 10)
        raw.FPDFText_SetText(sample, (ctypes.c_ushort * 3)(0xFB01, 0xFB02, 0))
        raw.FPDFPage_InsertObject(page, sample)
        # The trial stays open: that keeps the font loaded, so no other font can take its address.
        self._trials.append(TextPage(page))
        return re.search("f(?![il])", self._trials[-1].chars) is not None


def mended_copy(document: Handle, numbers: range) -> bytes | None:
    """These pages as a PDF with corrected maps, or None if there is nothing to correct."""
    data = _copy_pages(document, numbers)
    objects = _objects(data)
    maps = dict(filter(None, (_mended_map(body, objects) for body in objects.values())))
    return _with_streams(data, maps) if maps else None


def _copy_pages(document: Handle, numbers: range) -> bytes:
    chunks: list[bytes] = []

    def write(_writer: Handle, data: Handle, size: int) -> int:
        chunks.append(ctypes.string_at(data, size))
        return 1

    writer = raw.FPDF_FILEWRITE(version=1)
    writer.WriteBlock = type(writer.WriteBlock)(write)
    copy = raw.FPDF_CreateNewDocument()
    indexes = (ctypes.c_int * len(numbers))(*(number - 1 for number in numbers))
    if raw.FPDF_ImportPagesByIndex(copy, document, indexes, len(indexes), 0):
        raw.FPDF_SaveAsCopy(copy, writer, 0)
    raw.FPDF_CloseDocument(copy)
    return b"".join(chunks)


def _objects(data: bytes) -> dict[int, bytes]:
    table = data.rfind(b"\nxref")
    starts = sorted(int(offset) for offset in _XREF_ENTRIES.findall(data, table))
    heads = (_OBJECT.match(data, start) for start in starts)
    stops = [*starts[1:], table]
    return {int(head[1]): data[head.end() : stop] for head, stop in zip(heads, stops, strict=False) if head}


def _mended_map(font: bytes, objects: dict[int, bytes]) -> tuple[int, bytes] | None:
    """The number of a simple font's map, and what should replace it."""
    reference = font.startswith(b"<<") and re.search(rb"/ToUnicode (\d+) 0 R", font)
    if not reference or b"/DescendantFonts" in font:
        return None
    number = int(reference[1])
    texts = dict(_read_map(_stream_data(objects.get(number, b""))))
    encoding = _resolve(b"Encoding", font, objects)
    # Where the font does not list a code, its glyph is known only if the ordinary f is in its usual place.
    usual = _MAC_ENCODING if b"/MacRoman" in encoding else _STANDARD_ENCODING
    names = (usual if texts.get(ord("f")) == "f" else {}) | dict(_differences(encoding, objects))
    lost = {code: name for code, name in names.items() if name in _LIGATURES and _is_lost(texts.get(code))}
    return (number, _write_map(texts | lost)) if lost else None


def _is_lost(text: str | None) -> bool:
    return text is not None and (text == "f" or "\ue000" <= text <= "\uf8ff")


def _resolve(key: bytes, dictionary: bytes, objects: dict[int, bytes]) -> bytes:
    """The object that `key` refers to, or the dictionary from the key's value onwards."""
    value = dictionary.partition(b"/" + key)[2]
    reference = re.match(rb" (\d+) 0 R", value)
    return objects.get(int(reference[1]), b"") if reference else value


def _differences(encoding: bytes, objects: dict[int, bytes]) -> Iterator[tuple[int, str]]:
    array = _resolve(b"Differences", encoding, objects).partition(b"]")[0]
    code = 0
    for name, number in re.findall(r"/([^\s/]*)|(\d+)", array.decode("latin-1")):
        if number:
            code = int(number)
        else:
            # f_i and fi.sc are the same letters as fi.
            yield code, name.partition(".")[0].replace("_", "")
            code += 1


def _stream_data(body: bytes) -> bytes:
    entries, _, data = body.partition(b"stream\r\n")
    try:
        return zlib.decompressobj().decompress(data, 1 << 20) if b"/FlateDecode" in entries else data
    except zlib.error:
        return b""


def _read_map(cmap: bytes) -> Iterator[tuple[int, str]]:
    for section in re.findall(rb"(?s)beginbfchar(.*?)endbfchar", cmap):
        for code, text in re.findall(_HEX * 2, section):
            yield int(code, 16), _from_hex(text)
    for section in re.findall(rb"(?s)beginbfrange(.*?)endbfrange", cmap):
        for first, last, start, array in re.findall(
            _HEX * 2 + rb"(?:" + _HEX + rb"|\[(.*?)\])", section, re.S
        ):
            codes = range(int(first, 16), min(int(last, 16), 0xFF) + 1)
            texts = re.findall(_HEX, array) or [
                b"%X" % (int(start or b"0", 16) + n) for n in range(len(codes))
            ]
            yield from zip(codes, map(_from_hex, texts), strict=False)


def _from_hex(digits: bytes) -> str:
    whole_units = digits.zfill(len(digits) + -len(digits) % 4)
    return bytes.fromhex(whole_units.decode()).decode("utf-16-be", "replace")


def _write_map(texts: dict[int, str]) -> bytes:
    entries = (
        f"1 beginbfchar <{code:02X}> <{text.encode('utf-16-be').hex()}> endbfchar"
        for code, text in texts.items()
    )
    return "\n".join(["begincmap", *entries, "endcmap"]).encode()


def _with_streams(data: bytes, streams: dict[int, bytes]) -> bytes:
    """Replace objects by appending an incremental update."""
    trailer = data[data.rindex(b"trailer") : data.rindex(b"startxref")]
    previous = b"<</Prev %d" % (data.rindex(b"\nxref") + 1)
    updated, table = bytearray(data), b"xref\n"
    for number, content in sorted(streams.items()):
        table += b"%d 1\n%010d 00000 n \n" % (number, len(updated))
        updated += b"%d 0 obj\n<</Length %d>>stream\n%s\nendstream\nendobj\n" % (
            number,
            len(content),
            content,
        )
    return (
        bytes(updated)
        + table
        + trailer.replace(b"<<", previous, 1)
        + b"startxref\n%d\n%%%%EOF\n" % len(updated)
    )
