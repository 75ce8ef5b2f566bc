"""A case with justified lines, italics and small capitals. Its type is of one width, so it is easily set."""

import re

from extractors.formats.pdf.writing import assemble, stream

_FONTS = {"": "Courier", "{": "Courier-Oblique", "<": "CourierSC-Regular"}
_WIDTH = 310
_PIECE = re.compile(r"\{[^}]*\}|<[^>]*>|\^\d|~[A-Z]+|[^{<^~]+")

# {Italics}, <small capitals>, ~REDUCED capitals and ^1. A line that starts with | is centred, one with > is
# set to the right, and one that ends with | is justified. Each leading space indents by an em.
PAGES = [
    """\
>OCTOBER TERM, 2030             7

|Per Curiam

|COUNTY OF ELM <et al.> {v.} DESOTO & SONS

|<certiorari to the supreme court of erewhon>

|No. 30–6. Decided January 7, 2031

 <Justice North> delivered the opinion of the|
Court.
 The lamp of DeSoto was {never lit,}^1 as in {Abel}|
v. {Baker,} 900 U. S. 7, 8 (2031). A lamp-|
lighter must be punctual, and the well-|
known rule for pre- and post-|
dawn work says so in these words:
   “Every lamp shall be lit at dusk, and {shall}|
  {burn} until the morning comes.”

The county, when it was asked, gave no {expla-}|
----
 ^1 Nobody disputes this, though the whole of the record|
is silent about the wick, the oil, the glass and the inter-|""",
    """\
8     COUNTY OF ELM v. DESOTO & SONS

|Opinion of the Court

{nation} for the dark street, and it has none.|
|II
 The lamps that were counted are these:

  Main Street          12
  High Street          30

>{It is so ordered.}

 J~USTICE S~OUTH, dissenting.
 I would leave the matter to the county,^1 which|
----
vals at which either was renewed.
 The keeper has since died.
 ^1 It owns the lamps.""",
    """\
>Cite as: 900 U. S. 7 (2031)        9

|<South, J.,> dissenting

knows its own streets.""",
]


def justified(pages=PAGES):
    widths = b"/FirstChar 32 /LastChar 255 /Widths [%s]" % (b"600 " * 224)
    fonts = b" ".join(
        b"/%s << /Type /Font /Subtype /Type1 /BaseFont /%s /Encoding /WinAnsiEncoding %s >>"
        % (name.encode(), name.encode(), widths)
        for name in _FONTS.values()
    )
    kids = b" ".join(b"%d 0 R" % (4 + 2 * place) for place in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 3 0 R >>",
        b"<< >>",
        b"<< /Type /Pages /Kids [%s] /Count %d >>" % (kids, len(pages)),
    ]
    for page in pages:
        body, _, notes = page.partition("\n----\n")
        lines = [_line(line, 665 - 13 * place, 11) for place, line in enumerate(body.split("\n"))]
        lines += [_line(line, 238 - 11 * place, 9) for place, line in enumerate(notes.splitlines())]
        objects += (
            b"<< /Type /Page /Parent 3 0 R /MediaBox [0 0 612 792] /Resources << /Font << %s >> >> "
            b"/Contents %d 0 R >>" % (fonts, len(objects) + 2),
            stream(b"\n".join([*lines, b"140 250 50 0.5 re f" * bool(notes)])),
        )
    return assemble(objects)


def _line(line, y, size):
    pieces = [
        (text.strip("{}<>^~"), _FONTS.get(text[0], "Courier"), size * {"^": 0.6, "~": 0.8}.get(text[0], 1))
        for text in _PIECE.findall(line.lstrip("|> ").rstrip("|"))
    ]
    width = sum(0.6 * at * len(text) for text, _, at in pieces)
    left = {"|": (_WIDTH - width) / 2, ">": _WIDTH - width}.get(
        line[:1], size * (len(line) - len(line.lstrip()))
    )
    spacing = (_WIDTH - left - width) / line.strip().count(" ") if line.endswith("|") else 0
    shown = (
        b"/%s %.1f Tf %d Ts <%s> Tj" % (font.encode(), at, 3 * (at < 7), text.encode("cp1252").hex().encode())
        for text, font, at in pieces
    )
    return b"BT %.2f Tw %.1f %d Td %s ET" % (spacing, 140 + left, y, b" ".join(shown))
