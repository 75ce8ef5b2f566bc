"""A tiny volume of invented cases, set as the Reporter sets the U.S. Reports."""

from collections.abc import Iterable

from extractors.formats.pdf.writing import assemble, stream

NOTES = "\n----\n"


def sample_volume() -> bytes:
    return typeset(volume_pages().values())


def typeset(texts: Iterable[str]) -> bytes:
    """Leading spaces indent a line, ^1 is a footnote's number, and NOTES starts the footnotes."""
    pages = list(texts)
    kids = b" ".join(b"%d 0 R" % (5 + 2 * place) for place in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 3 0 R >>",
        b"<< >>",
        b"<< /Type /Pages /Kids [%s] /Count %d >>" % (kids, len(pages)),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman /Encoding /WinAnsiEncoding >>",
    ]
    for page in pages:
        objects.append(
            b"<< /Type /Page /Parent 3 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F1 4 0 R >> >> "
            b"/Contents %d 0 R >>" % (len(objects) + 2)
        )
        objects.append(stream(_content(page)))
    return assemble(objects)


def _content(page: str) -> bytes:
    body, _, notes = page.partition(NOTES)
    lines = [_line("900US1 Unit: $U69 [06-10-14 18:12:34] PAGES PGT: OPIN", 765, 8)]
    lines += [_line(line, 665 - 13 * place, 11) for place, line in enumerate(body.split("\n"))]
    if notes:
        lines.append(b"156 250 50 0.5 re f")
        lines += [_line(line, 238 - 11 * place, 9) for place, line in enumerate(notes.split("\n"))]
    return b"\n".join(lines)


def _line(text: str, y: int, size: int) -> bytes:
    indent = len(text) - len(text.lstrip())
    first, *others = text.strip().split("^")
    parts = [(first, size, 0)]
    for other in others:
        parts += [(other[0], 6, 3), (other[1:], size, 0)]
    shown = (
        b"/F1 %d Tf %d Ts <%s> Tj" % (at, rise, part.encode("cp1252").hex().encode())
        for part, at, rise in parts
        if part
    )
    return b"BT %.1f %d Td %s ET" % (156 + 0.43 * size * indent, y, b" ".join(shown))


def odd_page(volume: int, first: int, page: int, label: str, text: str) -> str:
    return f"{'':22}Cite as: {volume} U. S. {first} (2031){'':20}{page}\n\n{'':28}{label}\n\n{text}"


def even_page(page: int, title: str, label: str, text: str) -> str:
    return f"{page}{'':20}{title}\n\n{'':28}{label}\n\n{text}"


def _note(last: int, following: int) -> str:
    return (
        f"{'':24}Reporter’s Note\n\n  The next page is purposely numbered {following}. The numbers between\n"
        f"{last} and {following} were intentionally omitted."
    )


def volume_pages(number: int = 900, cover: str = "UNITED STATES REPORTS") -> dict[int | str, str]:
    """By printed page number, or by a name."""
    term = "OCTOBER TERM, 2030"
    return {
        "title": f"""          {cover}

                    VOLUME {number}

  A sample made for Harvester. Its cases and Justices are invented.""",
        "table": f"""            TABLE OF CASES REPORTED

  Note: Cases reported before page 801 are those decided with opinions.

{"":64}Page
Abel v. Baker . . . . . . . . . . . . . . . . . . . . . . . . . . . . 1
Baker; Abel v. . . . . . . . . . . . . . . . . . . . . . . . . . . . . 1
Carr v. Baker . . . . . . . . . . . . . . . . . . . . . . . . . . . . 1
City. See name of city.
Dunn v. Amalgamated Society of Lamplighters and Chimney Sweep-
    ers . . . . . . . . . . . . . . . . . . . . . . . . . . . . . . 801,802
Eastland v. Westland . . . . . . . . . . . . . . . . . . . . . . . . 5
Fox, In re . . . . . . . . . . . . . . . . . . . . . . . . . . . . . 801
Gray v. Hale . . . . . . . . . . . . . . . . . . . . . . . . . . . . 1301
Ives v. Jones 1302
Warden; Kerr v. . . . . . . . . . . . . . . . . . . . . . . . . . . . 801

{"":34}iii""",
        1: f"""                    CASES ADJUDGED

                           IN THE

SUPREME COURT OF THE UNITED STATES

                   {term}

              ABEL et al. v. BAKER, SECRE-
                    TARY OF STATE

      certiorari to the supreme court of erewhon

    No. 08–6. Argued March 26, 27, 28, 2030—Reargued October 9,
                     2030—Decided January 7, 2031*

A lamp must be lit by dusk, and the judgment is affirmed.
  Justice North delivered the opinion of the Court.
  The lamp was not lit.^1 See 901 U. S. 1, 3 (2031), and post, at 5.{NOTES}\
  *Together with No. 30–77, Carr v. Baker, also on certiorari.
  ^1 Nobody disputes this. See 18 U. S. C. 2.
{"":40}1""",
        2: even_page(
            2, "ABEL v. BAKER", "Opinion of the Court", f"We therefore affirm the judgment. Compare {number}"
        ),
        3: odd_page(
            number,
            1,
            3,
            "South, J., dissenting",
            f"""U. S. 801.

  Justice South, with whom The Chief Justice joins, concurring
in part and dissenting in part.
  I would light it.^1 Ante, at 2.{NOTES}  ^1 At dawn.""",
        ),
        4: even_page(4, "ABEL v. BAKER", "Appendix to opinion of South, J.", "Table of lamps"),
        "map": "",
        5: f"""{"":24}{term}{"":24}5

{"":32}Decree

                  EASTLAND v. WESTLAND

                     on bill of complaint

  No. 8, Orig. Decided June 3, 1963—Decree entered March 9, 1964—
                Amended decree entered February 2, 2031

  The river belongs to both States, and each shall light the lamps
on its own bank.""",
        "first note": _note(5, 801),
        801: f"""            ORDERS FOR OCTOBER 7, 2030, THROUGH
                     FEBRUARY 2, 2031

                        October 7, 2030

Certiorari Denied

  No. 30–101. Dunn v. Amalgamated Society of Lamplighters and
Chimney Sweepers;
  No. 30–102 (30A12). Kerr v. Lowe, Warden; and
  No. 30–103. Moss v. Nash. C. A. 9th Cir. Certiorari denied.

  No. 30M4. In re Fox. Motion for leave to file denied.

{"":34}801""",
        802: even_page(
            802,
            term,
            f"February 2, 2031          {number} U. S.",
            """                       February 2, 2031

  No. 30–101. Dunn v. Amalgamated Society of Lamplighters and
Chimney Sweepers, ante, p. 801. Petition for rehearing denied.
  Statement of Justice North respecting the denial of rehearing.
  The question may come again.""",
        ),
        "second note": _note(802, 1001),
        1001: f"""                  AMENDMENTS TO
       FEDERAL RULES OF CIVIL PROCEDURE

  The following amendments were prescribed on April 2, 2031.

{"":34}1001""",
        1002: f"1002{'':14}RULES OF CIVIL PROCEDURE\n\nRule 1. Lamps shall be lit.",
        "third note": _note(1002, 1301),
        1301: f"""           OPINIONS OF INDIVIDUAL JUSTICES
                       IN CHAMBERS

                       GRAY v. HALE

                   on application for stay

           No. 30A55 (30–900). Decided January 2, 2031

  Justice North, Circuit Justice.
  The application is denied, since the lamp in question has now
been lit.

{"":34}1301""",
        1302: even_page(
            1302,
            term,
            "Opinion in Chambers",
            """                       IVES v. JONES

                   on application for bail

           Nos. A–7 and A–8. Decided January 9, 2031

  Chief Justice West, Circuit Justice.
  The applications are denied, for the reasons given in the Court
of Appeals.""",
        ),
        1303: f"                          I N D E X\n\nLAMPS. See Abel v. Baker, p. 1.\n\n{'':34}1303",
    }
