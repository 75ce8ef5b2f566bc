"""Tells the links to a listing's other pages."""

import re
from urllib.parse import parse_qsl, urlsplit

from extractors.listings.addresses import identity, site_of
from extractors.text.markup import Element, text_of

_NEXT = re.compile(
    r"(?:go to )?(?:the |page |página |pagina )?"
    r"(?:next|older|(?:load|show) more|suivante?|siguiente|weiter|nächste|volgende|successiva|próxim[ao])"
    r"(?: \d+)?(?: (?:page|results?|entries|posts|items|records|seite|pagina|página))?",
    re.I,
)
_ARROWS = " ›»>→❯▶‹«<←.…"
_NEXT_CLASS = re.compile(r"(?<![a-z])next(?![a-z])", re.I)
_NUMBER = re.compile(r"(?:page )?\[?\d{1,3}\]?", re.I)
_PAGE_PARAMETER = re.compile(r"p|pg|.*page.*|.*offset|.*start(?:_?(?:row|at|index))?|from|skip|seite", re.I)
_PAGE_IN_PATH = re.compile(
    r"(?:[/_-]?(?:page|pg|seite|(?<![a-z])p|(?<=/)index)[/_-]?\d*|(?<=[a-z])[_-]?\d{1,3})(?:\.\w+|/)?$", re.I
)
_PAGER_CLASS = re.compile(r"pager|paginat|paging|page-?(?:numbers|link|item)", re.I)


def is_pager(element: Element, url: str, page_url: str) -> bool:
    if site_of(url) != site_of(page_url):
        return False
    if "next" in (element.get("rel") or "").lower().split():
        return True
    text = text_of(element)
    names = [text, element.get("title"), element.get("aria-label")]
    names += [picture.get("alt") for picture in element.iter("img")]
    if any(_NEXT.fullmatch(name.strip(_ARROWS)) for name in names if name):
        return True
    around = [element, *(each for each, _ in zip(element.iterancestors(), range(3), strict=False))]
    classes = [each.get("class") or "" for each in around]
    is_arrow = bool(text) and not text.strip(_ARROWS)
    if not (is_arrow or _NUMBER.fullmatch(text) or _NEXT_CLASS.search(" ".join(classes[:2]))):
        return False
    return bool(_PAGER_CLASS.search(" ".join(classes))) or _is_same_but_for_page(url, page_url)


def is_pager_to_press(element: Element) -> bool:
    """It posts a form, or loads more by script. A bare "Next" button more often turns a slide."""
    name = (text_of(element) or element.get("value") or "").strip(_ARROWS)
    action = f"{element.get('href')} {element.get('onclick')}"
    posts = "PostBack" in action or element.get("type") == "submit"
    return "Page$" in action or bool(_NEXT.fullmatch(name) and (posts or name.lower().startswith("load")))


def _is_same_but_for_page(url: str, page_url: str) -> bool:
    """A pager may spell out filters that the first page's address leaves unsaid."""
    here, there = urlsplit(identity(page_url)), urlsplit(identity(url))
    if here.path == there.path:
        changed = set(parse_qsl(there.query)) - set(parse_qsl(here.query))
        return any(_PAGE_PARAMETER.fullmatch(name) for name, _ in changed)
    stems = {re.sub(r"\.\w+$|/$", "", _PAGE_IN_PATH.sub("", each.path)) for each in (here, there)}
    return len(stems) == 1
