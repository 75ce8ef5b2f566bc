"""Builds small PDFs with no library. The same arguments give the same bytes."""

from extractors.formats.pdf.writing import assemble, stream

_MARGIN = 72
_WIDTH, _HEIGHT = 612, 792
_FONT = b"<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman /Encoding /WinAnsiEncoding >>"


def build_pdf(pages: list[str], *, title: str | None = None) -> bytes:
    """A PDF with one page for each string. Lines are not wrapped, and must be in Windows-1252."""
    first_page = 5
    kids = b" ".join(b"%d 0 R" % (first_page + 2 * index) for index in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 3 0 R >>",
        b"<< /Title <FEFF%s> >>" % title.encode("utf-16-be").hex().encode() if title else b"<< >>",
        b"<< /Type /Pages /Kids [%s] /Count %d >>" % (kids, len(pages)),
        _FONT,
    ]
    for text in pages:
        objects.append(
            b"<< /Type /Page /Parent 3 0 R /MediaBox [0 0 %d %d] /Resources << /Font << /F1 4 0 R >> >> "
            b"/Contents %d 0 R >>" % (_WIDTH, _HEIGHT, len(objects) + 2)
        )
        objects.append(stream(_typeset(text.splitlines())))
    return assemble(objects)


def _typeset(lines: list[str]) -> bytes:
    # The type shrinks until the text fits the page; an average letter is under half as wide as it is high.
    longest = max(map(len, lines), default=0)
    size = min(
        12, (_HEIGHT - 2 * _MARGIN) / (1.25 * len(lines) + 1), 2 * (_WIDTH - 2 * _MARGIN) / (longest + 1)
    )
    shown = b"".join(b"<%s> Tj T*\n" % line.encode("cp1252").hex().encode() for line in lines)
    return b"BT /F1 %.2f Tf %.2f TL %d %d Td\n%sET" % (size, 1.25 * size, _MARGIN, _HEIGHT - _MARGIN, shown)
