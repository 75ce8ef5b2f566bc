"""HTML, XML and what is built on them."""

from functools import partial

from extractors.types import mimes
from extractors.types.endings import closes_page, closes_root, has_zip_directory
from extractors.types.registry import PLAIN_TEXT, WEB_PAGE, Format

_page = partial(Format, reader="extractors.formats.html", family=WEB_PAGE)
_xml = partial(Format, reader="extractors.formats.textual.xml", ending=closes_root)

FORMATS = [
    _page(mimes.HTML, ("html", "htm"), ending=closes_page),
    _page(mimes.XHTML, ("xhtml",), also_fits=(mimes.XML,), ending=closes_root),
    _xml(mimes.XML, ("xml",), family=PLAIN_TEXT, aliases=("text/xml",)),
    _xml(mimes.RSS, ("rss",), xml_root="rss"),
    _xml(mimes.ATOM, ("atom",), xml_root="feed"),
    _xml(mimes.SVG, ("svg",), also_fits=(mimes.XML,), xml_root="svg"),
    Format(
        mimes.EPUB,
        ("epub",),
        reader="extractors.formats.epub",
        family="an EPUB book",
        also_fits=(mimes.ZIP,),
        ending=has_zip_directory,
    ),
]
