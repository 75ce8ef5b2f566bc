"""What a web page says itself, without its site's menus and banners."""

import re
from dataclasses import dataclass

from extractors.text.blocks import flatten
from extractors.text.markup import Element, empty, parse_html, text_of
from extractors.text.web.visible import visible_blocks

_CHROME = {"nav", "header", "footer", "aside", "select", "button", "svg"}
_CHROME_NAME = re.compile(
    r"(?<![a-z])(nav|navbar|navigation|menu|footer|sidebar|contentinfo|modal|newsletter)(?![a-z])", re.I
)
_BANNER_NAME = re.compile(r"cookie|consent|gdpr|onetrust|dialog", re.I)
_SHOWN_THINGS = ("img", "frame", "iframe", "embed", "object", "video", "audio", "canvas")
# A line of fewer words is a label or a link.
_SENTENCE = 8
# Chinese and Japanese have no spaces, and about two characters to a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W_]+(?:['\u2019]\w+)?")


@dataclass(frozen=True, slots=True, kw_only=True)
class Gist:
    title: str
    # Those of the first rank.
    headings: list[str]
    # Its paragraphs, and the first two that are no links.
    lines: list[str]
    opening: list[str]
    # All words, and those in running text that is no link.
    words: int
    prose: int
    # What it says to a browser that runs no scripts.
    noscript: str
    # Its scripts, and the addresses of its frames.
    code: str
    has_password_field: bool
    # It has a picture, a frame or a player.
    shows_something: bool


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


def gist_of(source: str) -> Gist:
    root = parse_html(source)
    title = text_of(root.find(".//title"))
    headings = [text for heading in root.iter("h1") if (text := text_of(heading))]
    code = " ".join(
        f"{each.get('src', '')} {each.text or ''}".strip() for each in root.iter("script", "iframe")
    )
    noscript = " ".join(text_of(each) for each in root.iter("noscript"))
    for element in list(root.iter("script", "style", "noscript", "template", "title")):
        empty(element)
    _drop_chrome(root)
    lines = _lines(root)
    has_password_field = bool(root.xpath("//input[@type='password']"))
    shows_something = next(root.iter(*_SHOWN_THINGS), None) is not None
    for link in root.findall(".//a[@href]"):
        empty(link)
    unlinked = _lines(root)
    return Gist(
        title=title,
        headings=headings,
        lines=lines,
        opening=unlinked[:2],
        words=sum(map(count_words, lines)),
        prose=sum(count for count in map(count_words, unlinked) if count >= _SENTENCE),
        noscript=noscript,
        code=code,
        has_password_field=has_password_field,
        shows_something=shows_something,
    )


def _lines(root: Element) -> list[str]:
    return [line for block in visible_blocks(root) if (line := " ".join(flatten([block]).split()))]


def _drop_chrome(root: Element) -> None:
    """Names mislead: `has-sidebar` may wrap the whole page. So what holds the heading or the bulk stays."""
    chrome, banners = [], []
    paragraphs = {each: len(text_of(each)) for each in root.iter("p", "pre")}
    longest = max(paragraphs, key=lambda each: paragraphs[each], default=root)
    kept = {root, *root.iter("body")}
    for core in root.iter("h1", "main", "article"):
        for holder in (core, *core.iterancestors()):
            if holder in kept:
                break
            kept.add(holder)
    holders_of_text = set(longest.iterancestors())
    for element in root.iter("*"):
        if element in kept:
            continue
        name = f"{element.get('id', '')} {element.get('class', '')} {element.get('role', '')}"
        if element.tag == "dialog" or _BANNER_NAME.search(name):
            banners.append(element)
        elif (element.tag in _CHROME or _CHROME_NAME.search(name)) and element not in holders_of_text:
            chrome.append(element)
    for element in chrome:
        empty(element)
    # A banner with nothing behind it is the page.
    was_shown = [banner for banner in banners if banner.get("hidden") is None]
    for banner in was_shown:
        banner.set("hidden", "")
    if was_shown and not _lines(root):
        for banner in was_shown:
            del banner.attrib["hidden"]
