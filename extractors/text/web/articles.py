"""The article on a web page, without menus, teasers and comments. trafilatura makes the first guess."""

import warnings
from copy import deepcopy
from itertools import chain

from extractors.text.blocks import Block, Table, flatten
from extractors.text.markup import Element, text_of
from extractors.text.web.article_body import cut_to_article
from extractors.text.web.visible import visible_blocks

with warnings.catch_warnings():
    # Its downloader, which is never used here, warns of a missing proxy library.
    warnings.simplefilter("ignore")
    import trafilatura

_HTML_TAGS = {
    "head": "h3",
    "list": "ul",
    "item": "li",
    "quote": "blockquote",
    "lb": "br",
    "row": "tr",
    "cell": "td",
}
# The extensive search would take a copyright notice for a date.
_DATE_SEARCH = {"original_date": True, "extensive_search": False}


def find_article(source: str, page: Element, url: str | None) -> tuple[list[Block], dict[str, str]]:
    """The text, and the title, author and date where they are stated. `page` is `source`, parsed."""
    found = trafilatura.bare_extraction(
        source, url=url, include_comments=False, with_metadata=True, date_extraction_params=dict(_DATE_SEARCH)
    )
    if found is None or isinstance(found, dict):
        return [], {}
    facts = {"title": found.title, "author": found.author, "created": found.date}
    guess = _as_html(found.body)
    article = deepcopy(page)
    blocks = visible_blocks(article if cut_to_article(article, _lines(guess), url) else guess)
    # The headline is the record's title.
    headlines = {found.title, *map(text_of, page.iter("h1"))}
    if len(blocks) > 1 and flatten(blocks[:1]) in headlines:
        del blocks[0]
    return blocks, {key: value for key, value in facts.items() if value}


def _lines(guess: Element) -> list[str]:
    lines: list[str] = []
    for block in visible_blocks(guess):
        lines += (
            chain.from_iterable(block.rows)
            if isinstance(block, Table)
            else [block if isinstance(block, str) else block.text]
        )
    return lines


def _as_html(body: Element) -> Element:
    for element in body.iter("*"):
        if element.tag == "code" and "\n" in (element.text or "").strip():
            element.tag = "pre"
        element.tag = _HTML_TAGS.get(element.tag, element.tag)
    return body
