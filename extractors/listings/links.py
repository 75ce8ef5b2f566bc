"""Finds a page's links, and sorts them as far as that is possible without a request."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from extractors.listings import selectors as css
from extractors.listings.addresses import identity, kind_by_ending, resolve, site_of
from extractors.listings.model import Kind, Link, Links, Selectors, WebPage
from extractors.listings.pagers import is_pager, is_pager_to_press
from extractors.text.markup import Element, decode_markup, parse_html, text_of

_ADDRESS_IN = {"a": "href", "area": "href", "iframe": "src", "frame": "src", "embed": "src", "object": "data"}
_OPENED_BY_SCRIPT = re.compile(r"""(?:open\(|location(?:\.href)?\s*=)\s*['"]([^'"]+)['"]\s*(?:[,);]|$)""")
_PROMISING_WORDS = re.compile(r"pdf|download|\b(?:docx?|xlsx?|\d+ ?[km]b)\b", re.I)
_PROMISING_ADDRESS = re.compile(
    r"pdf|download|attachment|blob|bitstream|\.ashx|(?:get|view|show|open)_?(?:file|doc)"
    r"|(?:file|doc(?:ument)?|media)(?:_?id|name)?(?:=|/\d|\.|$)|document.*/\d+",
    re.I,
)
_MENU = re.compile(
    r"(?<![a-z])(?:main|top|side|sub|site|left)?(?:nav|navbar|navigation|menu|breadcrumbs?|footer|social)"
    r"(?![a-z])",
    re.I,
)
_MENU_ROLES = ("navigation", "banner", "contentinfo", "menu", "menubar")


def find_links(page: WebPage, selectors: Selectors) -> Links:
    root = parse_page(page)
    chosen = css.chosen_links(root, selectors)
    nexts = css.links_in(root, selectors.next) if selectors.next else None
    menus = _menu_links(root)
    links: dict[str, Link] = {}
    for element, url in addressed(root, page.url):
        words = " ".join([text_of(element), *_said_beside(element)])
        address = unquote(urlsplit(url)._replace(scheme="", netloc="").geturl())
        is_promising = bool(_PROMISING_WORDS.search(words) or _PROMISING_ADDRESS.search(address))
        is_pagers = is_pager(element, url, page.url) if nexts is None else element in nexts
        kind = _kind(url, page.url, is_promising=is_promising, is_navigation=element in menus)
        link = Link(
            url=url,
            kind=kind,
            is_promising=is_promising,
            is_navigation=element in menus,
            continues=kind != "file" and (is_pagers or element.tag in ("frame", "iframe")),
            is_chosen=chosen is None or element in chosen,
        )
        if element.tag != "link" or link.continues:
            key = identity(url)
            links[key] = _joined(links[key], link) if key in links else link
    links.pop(identity(page.url), None)
    seen = " ".join([text_of(root.find("body")), *(urlsplit(key).path for key in links)])
    return Links(
        links=list(links.values()),
        title=text_of(root.find(".//title")) or None,
        has_scripts=any("json" not in (each.get("type") or "") for each in root.iter("script")),
        has_pager_to_press=not any(link.continues for link in links.values())
        and any(map(is_pager_to_press, root.iter("a", "button", "input"))),
        fingerprint=hashlib.sha256(seen.encode()).hexdigest(),
    )


def parse_page(page: WebPage) -> Element:
    return parse_html(decode_markup(page.body, page.charset))


def addressed(root: Element, page_url: str) -> Iterator[tuple[Element, str]]:
    """Each element that leads somewhere, with its address."""
    stated = root.find(".//base[@href]")
    base = (None if stated is None else resolve(page_url, stated.get("href") or "")) or page_url
    for element in root.iter("link", *_ADDRESS_IN):
        href = (element.get(_ADDRESS_IN.get(element.tag, "href")) or "").strip()
        if not href or href.lower().startswith(("#", "javascript:")):
            opened = _OPENED_BY_SCRIPT.search(f"{element.get('onclick') or ''} {href}")
            href = opened[1] if opened else ""
        if href and (url := resolve(base, href)):
            yield element, url


def _said_beside(element: Element) -> Iterator[str]:
    """An icon often says "PDF" where the link's text does not."""
    for each in element.iter():
        yield from (each.get(name) or "" for name in ("title", "alt", "class", "type", "aria-label"))
    yield "download" if element.get("download") is not None else (element.tail or "")[:12]


def _kind(url: str, page_url: str, *, is_promising: bool, is_navigation: bool) -> Kind:
    kind, parts = kind_by_ending(url), urlsplit(url)
    if kind in ("file", "other"):
        return kind
    is_elsewhere = site_of(url) != site_of(page_url)
    is_for_sharing = is_elsewhere and site_of(page_url) in unquote(parts.query)
    if is_for_sharing or (not parts.query and (kind == "page" or parts.path in ("", "/"))):
        return "page"
    if is_promising:
        return "doubtful"
    has_id = bool(parts.query or re.search(r"\d", parts.path))
    is_plain = not has_id and (is_elsewhere or parts.path.endswith("/"))
    return "page" if kind == "page" or is_navigation or is_plain else "doubtful"


def _menu_links(root: Element) -> set[Element]:
    found: set[Element] = set()
    for element in root.iter("nav", "header", "footer", "div", "ul", "aside", "td"):
        if _is_menu(element):
            found.update(element.iter("a"))
    return found


def _is_menu(element: Element) -> bool:
    if element.tag in ("header", "footer"):
        return next(element.iterancestors("article", "main", "section", "li"), None) is None
    if element.tag == "nav" or element.get("role") in _MENU_ROLES:
        return True
    if not _MENU.search(f"{element.get('id') or ''} {element.get('class') or ''}"):
        return False
    # A wrapper around the whole page may be called `has-menu`.
    linked = sum(len(text_of(link)) + 1 for link in element.iter("a"))
    return linked >= 0.8 * len(text_of(element)) and element.find(".//h1") is None


def _joined(first: Link, second: Link) -> Link:
    return replace(
        second if second.kind == "doubtful" else first,
        is_promising=first.is_promising or second.is_promising,
        is_navigation=first.is_navigation and second.is_navigation,
        continues=first.continues or second.continues,
        is_chosen=first.is_chosen or second.is_chosen,
    )
