"""Small PDFs and scans with one oddity each."""

import io
import zlib
from functools import cache

import pypdfium2

from extractors.formats.pdf.writing import assemble, stream

WIDTH, HEIGHT = 400, 240
PROSE = (
    "The harbour master kept a record of every vessel that came\n"
    "into the port during the long winter, together with the name\n"
    "of her captain and the nature of her cargo. When the spring\n"
    "arrived he carried these books to the town hall, where they\n"
    "remained unread for more than a hundred years afterwards."
)
OTHER_PROSE = (
    "A committee was appointed to consider whether the bridge\n"
    "should be repaired or replaced, and after several meetings it\n"
    "reported that the question could not be settled without the\n"
    "advice of an engineer, whose services the council was not\n"
    "then willing to pay for out of the ordinary rates of the town."
)
GARBAGE = "\n".join(
    [
        "Tlie h;irb0ur rn.ister kcpt ;i rec0rcl 0f evcrv vcsscl tli;it c;iine",
        "iiito tlic p0rt cluriiig tlic l0iig",
    ]
    * 3
)


def typeset(text, x=30, y=200, size=12, before=""):
    """Drawing commands for lines of text. `before` holds more of them, such as "3 Tr" for invisible type."""
    lines = "".join(f"<{line.encode('cp1252').hex()}> Tj T* " for line in text.split("\n"))
    return f"q BT /F {size} Tf {1.3 * size} TL {x} {y} Td {before} {lines}ET Q "


def hidden(text, **place):
    return typeset(text, before="3 Tr", **place)


def pdf_of(*pages, font="", unicode_map=None, page_entries=""):
    """A page is drawing commands, or a pair of a picture that fills it and the commands to follow."""
    codes = unicode_map or {}
    entries = (
        f"1 beginbfchar <{ord(code):02x}> <{codes[code].encode('utf-16-be').hex()}> endbfchar"
        for code in codes
    )
    font = (font or "/Encoding /WinAnsiEncoding") + (" /ToUnicode 5 0 R" if codes else "")
    kids = " ".join(f"{6 + 3 * place} 0 R" for place in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 3 0 R >>",
        b"<< /Title (Port books) /Author (A. Clerk) /CreationDate (D:19990102030405Z) /ModDate (D:2001) >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>".encode(),
        f"<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman {font} >>".encode(),
        stream("\n".join(["begincmap", *entries, "endcmap"]).encode()),
    ]
    for page in pages:
        picture, commands = page if isinstance(page, tuple) else (None, page)
        commands = f"q {WIDTH} 0 0 {HEIGHT} 0 0 cm /Scan Do Q {commands}" if picture else commands
        number = len(objects) + 1
        objects += [
            f"<< /Type /Page /Parent 3 0 R /MediaBox [0 0 {WIDTH} {HEIGHT}] /Contents {number + 1} 0 R "
            f"/Resources << /Font << /F 4 0 R >> /XObject << /Scan {number + 2} 0 R >> >> "
            f"{page_entries} >>".encode(),
            stream(commands.encode()),
            _image_object(picture) if picture else b"null",
        ]
    return assemble(objects)


@cache
def _rendered(commands):
    with pypdfium2.PdfDocument(pdf_of(commands)) as pdf:
        return pdf[0].render(300 / 72).to_pil().convert("L")


def scan(text, more=""):
    """A picture of a page at 300 dpi."""
    return _rendered(typeset(text) + more).copy()


def saved(picture, kind, **options):
    buffer = io.BytesIO()
    picture.save(buffer, kind, **{"dpi": (300, 300), **options})
    return buffer.getvalue()


def _image_object(picture):
    entries = b"/Subtype /Image /Width %d /Height %d /ColorSpace /DeviceGray " % picture.size
    return stream(zlib.compress(picture.tobytes(), 1), entries + b"/BitsPerComponent 8 /Filter /FlateDecode ")
