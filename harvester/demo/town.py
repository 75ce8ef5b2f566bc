"""A made-up town's list of papers: one is a scan, and one a web page in a PDF's place."""

import io

from harvester.demo.pdf import build_pdf

LISTING_PATH = "/town/papers"
_LETTER = """SAMPLE. This letter was written for the demo.

The keeper of the lighthouse reports that the storm
of last night broke two panes of the lantern, and asks
that a glazier be sent out by the next boat."""
_DPI = 150


def sample_pages() -> dict[str, tuple[str, bytes]]:
    """By path: the type and the body."""
    listing = (
        "<!DOCTYPE html><title>Sample town papers</title><table><tr><th>Date</th><th>Title</th></tr>"
        '<tr><td>March 15, 1886</td><td><a href="letter.pdf">Sample scan: The keeper’s letter</a></td></tr>'
        '<tr><td>April 2, 1886</td><td><a href="minutes.pdf">Sample minutes of the council</a></td></tr>'
        "</table>"
    )
    login = "<!DOCTYPE html><title>Sample</title><h1>Please log in</h1>"
    return {
        LISTING_PATH: ("text/html; charset=utf-8", listing.encode()),
        "/town/letter.pdf": ("application/pdf", _scanned(build_pdf([_LETTER]))),
        "/town/minutes.pdf": ("application/pdf", login.encode()),
    }


def _scanned(pdf: bytes) -> bytes:
    """Its first page as a picture, with no text."""
    import pypdfium2

    with pypdfium2.PdfDocument(pdf) as document:
        picture = document[0].render(scale=_DPI / 72, grayscale=True).to_pil()
    scan = io.BytesIO()
    # With no dates, a second demo gets the same bytes.
    picture.save(scan, "PDF", resolution=_DPI, creationDate=None, modDate=None)
    return scan.getvalue()
