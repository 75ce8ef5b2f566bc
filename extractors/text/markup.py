"""XML and HTML parsing that resolves no entities and fetches nothing."""

import re

from lxml import etree
from w3lib.encoding import html_body_declared_encoding

from extractors.errors import ExtractionError
from extractors.text.charsets import decode

Element = etree._Element

XML_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*>")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_STRUCK_TAG = re.compile(r"<(/?)(?:s|strike)(?=[\s>])", re.I)
_EARLY_END = re.compile(r"</(?:body|html)\s*>", re.I)
_TITLE_TAG = re.compile(r"<(/?)title\b[^<>]*>", re.I)


def parse_xml(data: bytes, recover: bool = False) -> Element:
    """The root element. With `recover`, as much as can be saved of a faulty document."""
    try:
        return _parse(data, recover=False)
    except etree.XMLSyntaxError as error:
        fault = error
    if recover:
        text = xml_safe(XML_DECLARATION.sub("", decode_markup(data))).lstrip()
        try:
            root = _parse(text.encode(), recover=True)
        except etree.XMLSyntaxError:
            root = None
        if root is not None:
            return root
    raise ExtractionError(f"The XML is not well formed: {fault.msg}.") from fault


def _parse(data: bytes, recover: bool) -> Element:
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, load_dtd=False, huge_tree=True, recover=recover
    )
    return etree.fromstring(data, parser)


def parse_html(text: str) -> Element:
    """The root element, even of a page with nothing in it."""
    # Browsers show what follows a premature </html>; libxml2 would drop it.
    text = _EARLY_END.sub("", xml_safe(XML_DECLARATION.sub("", text)))
    text = _without_stray_titles(text)
    # libxml2 would end <s> at the next paragraph, as it does not end <del>.
    text = _STRUCK_TAG.sub(r"<\1del", text)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(text.encode(), parser) if text.strip() else None
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        root = _parse_deep_html(text)
    return etree.Element("html") if root is None else root


def _without_stray_titles(text: str) -> str:
    """A further <TITLE> that is never closed, as in GPO's older texts, would hide all the rest."""
    ends = [tag.end() for tag in _TITLE_TAG.finditer(text) if tag[1]]
    return text[: ends[-1]] + _TITLE_TAG.sub("", text[ends[-1] :]) if ends else text


def _parse_deep_html(text: str) -> Element:
    """libxml2 stops at a depth of 2,048, which unclosed tags soon reach. lxml's slower builder goes on."""
    builder = etree.TreeBuilder(parser=etree.HTMLParser(), insert_comments=False, insert_pis=False)
    return etree.fromstring(text.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True, target=builder))


def decode_markup(data: bytes, charset: str | None = None) -> str:
    """Decode HTML or XML by the charset that it declares; failing that, by the server's `charset`."""
    own = html_body_declared_encoding(data.lstrip())
    # Servers name Latin-1 or UTF-8 by default, whatever they send; any other charset was somebody's choice.
    chosen = charset and charset.lower() not in ("iso-8859-1", "utf-8")
    return decode(data, charset if chosen else own or charset)


def xml_safe(text: str) -> str:
    """Replace the characters that no XML document may hold."""
    return _NOT_XML.sub(" ", text)


def local_name(element: Element) -> str:
    """The tag without its namespace; empty for a comment, an entity or a processing instruction."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Element, name: str) -> str:
    """By its local name, in whatever namespace. Empty if there is none."""
    return next((str(value) for key, value in element.items() if str(key).rpartition("}")[2] == name), "")


def empty(element: Element) -> None:
    """Take out all that it holds. The text after it stays."""
    tail = element.tail
    element.clear()
    element.tail = tail


def text_of(element: Element | None) -> str:
    """All the text inside, on one line."""
    return "" if element is None else " ".join("".join(map(str, element.itertext())).split())
