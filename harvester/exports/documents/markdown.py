"""A document and its members as Markdown: CommonMark, with GitHub's tables and struck text."""

import re
from collections.abc import Iterator, Sequence

from extractors.model import Page
from extractors.text.blocks import Table, paragraphs_markup
from extractors.text.markup import Element, parse_html
from extractors.text.paragraphs import split_paragraphs
from extractors.types import mimes
from harvester.exports.documents.text import metadata_lines
from harvester.records import Record

# Only what could be taken for markup, so that ordinary text stays as it is.
_INLINE_SYNTAX = re.compile(r"[\\`*~|\[]|<(?=[\w/!?])|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_LINE_SYNTAX = re.compile(r"^(?:\d{1,9}(?=[.)](?:\s|$))|(?=[#>]|[-+](?:\s|$)|[-=:][-=:\s]*$))", re.M)
_BRACKETED_NUMBER = re.compile(r"(\d{1,9})\\\) (?=[^\W\d])")
_HEADING = re.compile("h[1-6]")


def as_markdown(records: Sequence[Record], *, headed: bool, metadata_only: bool, layout: bool) -> str:
    """Records are headed by their ids when there can be several. A comment opens each of several pages."""
    parts = []
    for record in records:
        if headed or len(records) > 1:
            parts.append(f"# {_escape(record.id)}")
        if metadata_only:
            parts.append("\n".join(f"- {_escape(line)}" for line in metadata_lines(record).splitlines()))
        for page in record.pages:
            if len(record.pages) > 1:
                parts.append(f"<!-- page {page.number} -->")
            parts += _page(page, layout, is_printed=record.mime == mimes.PDF)
    text = "\n\n".join(filter(None, parts))
    return f"{text}\n\n" if headed else f"{text}\n"


def _page(page: Page, layout: bool, *, is_printed: bool) -> Iterator[str]:
    if layout and not page.html and page.text.strip():
        # Only a code block keeps columns that are lined up with spaces.
        longest_run = max(map(len, re.findall("`+", page.text)), default=0)
        fence = "`" * max(longest_run + 1, 3)
        yield f"{fence}\n{page.text}\n{fence}"
        return
    for element in parse_html(page.html or paragraphs_markup(page.text)).iterfind("body/*"):
        if is_printed and element.tag == "p":
            # Markdown runs lines together, so a whole page would be shown as one paragraph.
            yield from map(_lines, split_paragraphs(_inline(element)))
        else:
            yield _block(element)


def _block(element: Element) -> str:
    if element.tag == "table":
        return _table(element)
    if element.tag in ("ul", "ol"):
        return "\n".join(map(_item, element))
    if _HEADING.fullmatch(element.tag):
        title = " ".join(_inline(element).split())
        return f"{'#' * int(element.tag[1])} " + re.sub(r"#$", r"\\#", title)
    return _lines(_inline(element))


def _item(item: Element) -> str:
    marker = f"{item.get('value')}. " if item.get("value") else "- "
    text = _lines(_inline(item))
    if (
        marker == "- "
        and next(item.iterancestors()).tag == "ol"
        and (number := _BRACKETED_NUMBER.match(text))
    ):
        marker, text = f"{number[1]}) ", text[number.end() :]
    for child in item.iterchildren("p", "ul", "ol"):
        block = _block(child)
        # A list may follow its parent's line at once only if it has bullets or starts from one.
        text += ("\n" if child.tag != "p" and block.startswith(("- ", "1. ", "1) ")) else "\n\n") + block
    return marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), text)


def _table(table: Element) -> str:
    """Markdown has no merged cells, and takes the first row for the head."""
    rows = Table.from_markup(table, lambda cell: " ".join(_inline(cell).split())).rows
    width = max(map(len, rows))
    lines = [[*row, *[""] * (width - len(row))] for row in rows]
    lines.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _lines(text: str) -> str:
    # Indentation would make a code block.
    lines = "\n".join(line.strip() for line in text.strip().split("\n"))
    return _LINE_SYNTAX.sub(r"\g<0>\\", lines)


def _inline(element: Element) -> str:
    parts = [_escape(element.text or "")]
    for struck in element.iterchildren("del"):
        text, tail = _inline(struck), _escape(struck.tail or "")
        # Tildes count only around words. Around punctuation, the tag is safe.
        is_words = text[:1].isalnum() and text[-1:].isalnum()
        parts += [f"~~{text}~~" if is_words else f"<del>{text}</del>", tail]
    return "".join(parts)


def _escape(text: str) -> str:
    return _INLINE_SYNTAX.sub(r"\\\g<0>", text)
