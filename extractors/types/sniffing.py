"""Tells the kinds of text apart, where libmagic is slow and often wrong."""

import csv
import json
import re
from collections import Counter

from extractors.types import mimes
from extractors.types.registry import known_formats

_SIGNATURES = {"{\\rtf": mimes.RTF, "%!PS": mimes.POSTSCRIPT}
_PROLOGUE = re.compile(r"(?:\s+|<\?.*?>|<!--.*?-->|<!doctype[^>\[]*(?:\[.*?\]\s*)?>)*+", re.I | re.S)
_START_TAG = re.compile(r"<(?:[\w.-]+:)?([^\W\d][\w.-]*)(\s[^>]*|/)?(?:>|\Z)")
_PAGE_TAG = re.compile(r"<!doctype\s+html|<(?:html|head|body)[\s>]", re.I)
_HTML_TAG = re.compile(
    r"a|b|base|big|blockquote|br|center|div|font|form|frameset|h[1-6]|hr|i|iframe|img|link|main|meta|nav"
    r"|noscript|ol|p|pre|script|span|strong|style|table|title|ul|article|section|header",
    re.I,
)
# "From", the sender, and a date with a time of day in it.
MAILBOX_SEPARATOR = re.compile(rb"From [^\n]{0,100}? \w{3} +\w{1,3} [^\n]{0,20}\d:\d\d[^\n]{0,30}$", re.M)
_FIELD = re.compile(r"([\w.-]+):")
_MAIL_FIELDS = {"from", "to", "cc", "subject", "date"}
_TRANSPORT_FIELDS = {"received", "message-id", "mime-version", "return-path", "content-type", "delivered-to"}
_LATEX = re.compile(r"^[ \t]*\\(?:document(?:class|style)|usepackage|begin\{document\})", re.M)
_LATEX_PART = re.compile(r"^[ \t]*\\(?:(?:sub)*section|chapter|begin|end|input)\*?\{", re.M)
_HEADING = re.compile(r"(?:\A|\n\n)#{1,6} \S[^\n]*\n(?!#)")
_MARKDOWN_SIGNS = (
    _HEADING,
    re.compile(r"\n\n#{2,6} \S"),
    re.compile(r"\]\((?:https?:|[#./]|[\w/-]+\.\w)[^\s)]*[) ]"),
    re.compile(r"\n```"),
    re.compile(r"\*\*(?<![\w*]\*\*)\w[^*\n]{0,200}(?<! )\*\*(?!\*)"),
    re.compile(r"\n\|? ?:?-{3,}:? ?\| ?:?-{3}"),
    re.compile(r" `[^`'\n]{1,80}`[ .,\n]"),
    re.compile(r"\n\[[^\]\n]{1,80}\]: (?:https?:|[#./])"),
)
_LIST_ITEM_OR_SENTENCE = re.compile(r"\n(?:[-*]|1\.) \S|\n\n[A-Z][a-z]*,?(?: [^\W\d]+,?){2}")
_CODE = re.compile(r"\A#!|\n(?:import \w|from \S+ import |def \w+\(|#include\b)")
_JSON_START = re.compile(r'\[?\s*\{\s*"(?:[^"\\]|\\.)*"\s*:|\[\s*(?:\[\s*)*(?:"[^"]*"|-?[\d.]+)\s*,')


def sniff_text(head: str, whole: bool) -> str:
    """The type of a text that begins with `head`; `whole` says that nothing follows."""
    head = head.replace("\r\n", "\n").replace("\r", "\n")
    start = head.lstrip()
    for signature, mime in _SIGNATURES.items():
        if start.startswith(signature):
            return mime
    return (
        _markup(start)
        or _mail(start)
        or _json(start, whole)
        or _latex(start)
        or (mimes.MARKDOWN if _is_markdown(start) else None)
        or _late_html(start)
        or _table(head, whole)
        or mimes.TEXT
    )


def _markup(text: str) -> str | None:
    prologue = text.startswith("<") and _PROLOGUE.match(text)
    if not prologue:
        return None
    tag = _START_TAG.match(text, prologue.end())
    name, attributes = (tag[1], tag[2] or "") if tag else ("", "")
    declared = text.startswith("<?xml")
    if name.lower() in ("html", "head", "body") or _PAGE_TAG.search(prologue[0]):
        # Countless pages name XHTML's namespace and are tag soup all the same.
        strict = "/1999/xhtml" in attributes and (declared or "<!doctype" not in prologue[0].lower())
        return mimes.XHTML if strict else mimes.HTML
    for known in known_formats().values():
        if known.xml_root == name:
            return known.mime
    if declared or "xmlns" in attributes or "<!doctype" in prologue[0].lower():
        return mimes.XML
    only_comments = not tag and text.startswith("<!--") and text[prologue.end() :][:1] in ("", "<")
    if _HTML_TAG.fullmatch(name) or only_comments:
        return mimes.MARKDOWN if _is_markdown(text) and not _PAGE_TAG.search(text) else mimes.HTML
    # EDGAR's filings and other SGML open with a tag too, but go on with plain text.
    if tag and (
        attributes.endswith("/") or f"</{name}>" in text or text[tag.end() :].lstrip().startswith("<")
    ):
        return mimes.XML
    return None


def _late_html(text: str) -> str | None:
    """A page behind a line or two of stray output, such as a script's warning."""
    page = _PAGE_TAG.search(text, 0, 1024)
    if page and re.search(r"<(?:title|meta|body|p|div)[\s>]", text[page.end() :], re.I):
        return mimes.HTML if text.count("\n\n", 0, page.start()) < 2 and text.count("<") > 4 else None
    return None


def _mail(text: str) -> str | None:
    boxed = text.startswith("From ")
    fields = set()
    for line in text.partition("\n\n")[0].split("\n")[1 if boxed else 0 :]:
        if field := _FIELD.match(line):
            fields.add(field[1].lower())
        elif not fields:
            return None
    usual, transport = len(fields & _MAIL_FIELDS), len(fields & _TRANSPORT_FIELDS)
    if boxed and MAILBOX_SEPARATOR.match(text[:200].encode()):
        return mimes.MBOX
    # A typed memo has From, To and Subject as well, but no addresses.
    addressed = usual >= 2 and re.search(r"^From:.*@", text, re.M | re.I)
    return mimes.EML if addressed or (transport and usual + transport >= 2) else None


def _json(text: str, whole: bool) -> str | None:
    if not text.startswith(("{", "[")):
        return None
    if not whole:
        return mimes.JSON if _JSON_START.match(text) else None
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return None
    return mimes.JSON


def _latex(text: str) -> str | None:
    if "\\" not in text or "\n```" in text:
        return None
    return mimes.LATEX if _LATEX.search(text) or len(_LATEX_PART.findall(text)) >= 3 else None


def _is_markdown(text: str) -> bool:
    """One sign may be chance, unless the text opens with a heading. Two kinds of sign are not."""
    if "\n```" not in text and _CODE.search(text):
        return False
    signs = sum(1 for sign in _MARKDOWN_SIGNS if sign.search(text))
    return signs >= 2 or (signs == 1 and bool(_HEADING.match(text) and _LIST_ITEM_OR_SENTENCE.search(text)))


def _table(text: str, whole: bool) -> str | None:
    separator = find_separator(text, whole)
    return None if separator is None else mimes.TSV if separator == "\t" else mimes.CSV


def find_separator(text: str, whole: bool) -> str | None:
    """What splits nearly every line into the same number of cells, title rows apart."""
    lines = text.split("\n", 60)
    lines = [f"{line}\n" for line in (lines if whole and len(lines) <= 60 else lines[:-1]) if line.strip()]
    best, widest = None, 1
    for separator in "\t;,|":
        if sum(separator in line for line in lines) * 3 < max(len(lines), 4):
            continue
        try:
            rows = list(csv.reader(lines, delimiter=separator))
        except csv.Error:
            continue
        width, count = Counter(map(len, rows)).most_common(1)[0]
        titles = next(index for index, row in enumerate(rows) if len(row) == width)
        regular = count >= 2 and titles <= min(5, count - 1) and count >= 0.9 * (len(rows) - titles)
        if not regular and _is_ragged_table(rows):
            width, titles, regular = len(rows[0]), 0, True
        if width > widest and regular and not _is_prose(rows[titles:], separator):
            best, widest = separator, width
    return best


def _is_ragged_table(rows: list[list[str]]) -> bool:
    """Some programs leave out the empty cells at the end of a row. The header then shows the columns."""
    header = rows[0]
    named = all(name[:1].isalnum() and len(name.split()) <= 4 for name in header)
    return named and len(header) >= 3 and len(rows) >= 3 and all(2 <= len(row) <= len(header) for row in rows)


def _is_prose(rows: list[list[str]], separator: str) -> bool:
    """Sentences put a space after a comma, and indent with tabs; tables seldom do either."""
    if separator == "\t":
        return sum(sum(bool(cell.strip()) for cell in row) < 2 for row in rows) * 2 > len(rows)
    # A header has no more words in a cell than a name needs.
    if len(rows[0]) == 2 and any(len(cell.split()) > 4 for cell in rows[0]):
        return True
    cells = [cell for row in rows for cell in row[1:]]
    spaced = sum(cell[:1] in ("", " ") for cell in cells) == len(cells)
    wordy = sum(len(cell.split()) for cell in cells) > 2 * len(cells)
    return spaced and (wordy or len(rows[0]) < 3 or len(rows) < 3)
