"""Applies an operator's CSS selectors. They may end in `::text` or `::attr(NAME)`, as in Scrapy."""

from collections.abc import Iterator

from cssselect import SelectorError
from lxml import etree
from parsel import Selector

from extractors.listings.layout import BLOCKS
from extractors.listings.model import Selectors
from extractors.text.markup import Element


def check(selector: str) -> str:
    """Raises ValueError for what is no selector."""
    try:
        Selector(text="<p></p>").css(selector)
    except SelectorError as error:
        raise ValueError(f"expected a CSS selector ({error})") from None
    return selector


def elements_in(element: Element, selector: str) -> list[Element]:
    found = Selector(root=element, type="html").css(selector.partition("::")[0])
    return [each.root for each in found if isinstance(each.root, Element)]


def text_in(element: Element, selector: str) -> str | None:
    """Of the first match that has any."""
    for found in Selector(root=element, type="html").css(selector):
        written = "".join(_pieces(found.root)) if isinstance(found.root, Element) else found.get()
        if text := " ".join(written.split()):
            return text
    return None


def _pieces(element: Element) -> Iterator[str]:
    """Its text, with a space wherever a browser would start a new line or cell."""
    for event, each in etree.iterwalk(element, events=("start", "end")):
        if each.tag in BLOCKS:
            yield " "
        if event == "start":
            yield each.text or ""
        elif each is not element:
            yield each.tail or ""


def links_in(element: Element, selector: str) -> set[Element]:
    """The selector may name the links, or something around them."""
    return {each for found in elements_in(element, selector) for each in found.iter()}


def chosen_links(root: Element, selectors: Selectors) -> set[Element] | None:
    """None if the selectors leave the choice open."""
    if not selectors.row:
        return links_in(root, selectors.link) if selectors.link else None
    rows = elements_in(root, selectors.row)
    return {link for row in rows for link in links_in(row, selectors.link or "*")}
