"""An invented hearing in GPO's layout, with the traps of real ones."""

import textwrap

from extractors.formats.pdf.writing import assemble, stream

FILLER = "The keepers of the coast have long had too little oil and too few hands for all of the work. " * 4
FRONT = """\
[Senate Hearing 118-12]
                         THE STATE OF THE LAMPS
                                HEARING
                               BEFORE THE
                        SUBCOMMITTEE ON BEACONS
                                 OF THE
                          COMMITTEE ON FINANCE
                          UNITED STATES SENATE
                    ONE HUNDRED EIGHTEENTH CONGRESS
                             FIRST SESSION
                             MARCH 7, 2023
                  U.S. GOVERNMENT PUBLISHING OFFICE
52-001                    WASHINGTON : 2024

                     ADA QUILL, Maine, Chairman
OTIS McFERRY, Ohio                   INES DE SOTO, New Mexico
                     Walter Penn, Staff Director

                            C O N T E N T S
Wick, Hon. Thomas B., Chairman, Lighthouse Board.................     2
    Prepared statement...........................................     3
"""


def spoken(text):
    return textwrap.fill(text, 63, initial_indent="    ")


def inserted(text):
    return textwrap.fill(text, 72, initial_indent="    ")


TRANSCRIPT = "\n".join(
    [
        FRONT,
        spoken("The subcommittee met, pursuant to notice, at 10 a.m., Hon. Ada Quill (chairman) presiding."),
        spoken("Present: Senators Quill, McFerry, and De Soto."),
        spoken(f"The Chairman. We will come to order. {FILLER}{FILLER}"),
        "    We owe this morning and a great deal more than that to",
        "Chairman Wick. Yesterday, he sailed here through the fog.",
        spoken("Senator McFerry."),
        spoken(f"Senator McFerry. I worry about the lanterns. {FILLER}"),
        "\n  STATEMENT OF HON. THOMAS B. WICK, CHAIRMAN, LIGHTHOUSE BOARD\n",
        spoken(f"Chairman Wick. Our lanterns burn paraffin. {FILLER}"),
        spoken("[The prepared statement of Mr. Wick follows:]"),
        "                 Prepared Statement of Thomas B. Wick",
        inserted(f"In writing I add the matter of the foghorns. {FILLER}"),
        inserted(f"Mr. Webster. These words are quoted from an old debate. {FILLER}"),
        "",
        spoken(f"And so I go on aloud about the buoys. {FILLER}"),
        spoken("Senator De Soto [presiding]. Is <b>paraffin</b> dear?"),
        spoken("[Laughter.]"),
        spoken("Mr. Penn. It is, Senator."),
        spoken("Harbormaster Wick. Very dear."),
        spoken("[Questions for the record with answers supplied follow:]"),
        "              Questions Submitted by Senator Otis McFerry",
        inserted(f"1. Senator McFerry. What of the wicks? {FILLER}"),
        inserted(f"Mr. Wick. This answer was only written. {FILLER}"),
        inserted("Mr. Wick. So was this."),
        spoken("[Whereupon, at 11 a.m., the subcommittee was adjourned.]"),
        "\n                            A P P E N D I X\n",
        "        Prepared Statement of Nora Reef, President, Pilots' Guild",
        inserted(f"The pilots could not attend. {FILLER}"),
    ]
)
TURNS = [
    ("speech", "The Chairman", "Ada Quill", "member"),
    ("speech", "Senator McFerry", "Otis McFerry", "member"),
    ("speech", "Chairman Wick", "Thomas B. Wick", "witness"),
    ("prepared statement", "Chairman Wick", "Thomas B. Wick", "witness"),
    ("speech", "Senator De Soto", "Ines De Soto", "member"),
    ("speech", "Mr. Penn", "Walter Penn", "other"),
    ("speech", "Harbormaster Wick", "Thomas B. Wick", "witness"),
    ("prepared statement", None, "Nora Reef", "witness"),
]


def as_html(text=TRANSCRIPT):
    """GPO's older files have further TITLE tags, which are never closed."""
    body = text.replace("<", "&lt;").replace("    The subcommittee met", "<TITLE>\n    The subcommittee met")
    return f"<html><title> - THE STATE OF THE LAMPS</title><body><pre>\n{body}</pre>".encode()


def as_pdf(text=TRANSCRIPT, lines_a_page=25):
    """Indents are offsets, the margin alternates, and pages but the first have a number and a job line."""
    lines = text.split("\n")
    pages = [lines[start : start + lines_a_page] for start in range(0, len(lines), lines_a_page)]
    kids = b" ".join(b"%d 0 R" % (5 + 2 * index) for index in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 3 0 R >>",
        b"<< >>",
        b"<< /Type /Pages /Kids [%s] /Count %d >>" % (kids, len(pages)),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman /Encoding /WinAnsiEncoding >>",
    ]
    for index, page in enumerate(pages):
        rows = [f"{index:>70}", *page, "VerDate Sep 11 2014 10:59 Jkt 000000 PO 00000"] if index else page
        shown = b"".join(
            b"BT /F1 10 Tf %.1f %d Td <%s> Tj ET\n"
            % (
                100 + 20 * (index % 2) + 2.5 * (len(row) - len(row.lstrip())),
                760 - 12 * place,
                row.strip().encode("cp1252", "replace").hex().encode(),
            )
            for place, row in enumerate(rows)
        )
        objects.append(
            b"<< /Type /Page /Parent 3 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F1 4 0 R >> >> "
            b"/Contents %d 0 R >>" % (len(objects) + 2)
        )
        objects.append(stream(shown))
    return assemble(objects)
