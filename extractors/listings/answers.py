"""Tells from the start of an answer whether a link leads to a file or to a page."""

import re

from extractors.listings.model import Kind
from extractors.types import mimes
from extractors.types.registry import canonical

_FILE = re.compile(rb"\s*(?:%PDF-|PK\x03\x04|\xd0\xcf\x11\xe0|\{\\rtf|\xffWPC|II\*\x00|MM\x00\*)")
_PAGE = re.compile(rb"<(?:!doctype html|html|head|body)[\s>]", re.I)
_NO_DOCUMENT = re.compile(r"^(?:image|audio|video|font)/|[/+](?:xml|json)$|calendar|vcard|script|css")


def kind_of_answer(content_type: str | None, head: bytes) -> Kind:
    """The bytes outrank the header, as programs that serve files often leave it at `text/html`."""
    mime = canonical(content_type or "")
    if _FILE.match(head):
        return "file"
    if mime in (mimes.HTML, mimes.XHTML) or _PAGE.search(head[:1024]):
        return "page"
    return "other" if not head or _NO_DOCUMENT.search(mime) else "file"
