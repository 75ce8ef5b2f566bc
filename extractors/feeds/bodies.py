"""What the markup of an entry holds: its text, and the documents that it links to."""

import html
import re
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from lxml import etree

from extractors.feeds.links import canonical, resolve
from extractors.feeds.model import Attachment
from extractors.text.cleaning import clean_line
from extractors.text.markup import parse_html, text_of

# Not .txt or .zip: in a body those are mostly source code and programs.
_DOCUMENT_NAME = re.compile(r"\.(pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|epub|wpd)$", re.I)
_DOCUMENT_TYPE = re.compile(r"application/(pdf|msword|rtf|epub|vnd\.(ms-|openxml|oasis|wordperfect))")
_CALLED_PDF = re.compile(r"^(download |view )?pdf$|[(\[]pdf\b[^)\]]{0,20}[)\]]$", re.I)
_MEDIA_TYPE = re.compile(r"(image|audio|video|img)\b|application/(ogg|x-shockwave|x-bittorrent|x-mpegurl)")
_PICTURE_NAME = re.compile(r"\.(jpe?g|png|gif|webp|avif|svg)$", re.I)
_RECORDING_NAME = re.compile(r"\.(mp[34]|m4[abv]|aac|og[agv]|opus|wav|flac|mov|avi|wmv|webm|swf)$", re.I)
_BLOCKS = ("p", "br", "div", "li", "tr", "td", "blockquote", "pre", "h1", "h2", "h3", "h4", "h5", "h6")


def one_line(text: str | None) -> str | None:
    return clean_line(text or "") or None


def as_html(text: str) -> str:
    return "".join(f"<p>{html.escape(part)}</p>" for part in re.split(r"\n\s*\n", text) if part.strip())


def as_text(markup: str) -> str:
    tree = parse_html(markup)
    etree.strip_elements(tree, "script", "style", with_tail=False)
    pieces = (
        f"{' ' if node.tag in _BLOCKS else ''}{(node.text if event == 'start' else node.tail) or ''}"
        for event, node in etree.iterwalk(tree, events=("start", "end"))
    )
    return one_line("".join(pieces)) or ""


def is_recording(url: str) -> bool:
    return bool(_RECORDING_NAME.search(urlsplit(url).path))


def enclosed(href: str | None, mime: str | None, base: str) -> Iterator[Attachment]:
    """The enclosure, unless it is a picture, a sound or a film."""
    url, mime = resolve(href, base), _bare(mime)
    if url and not (_MEDIA_TYPE.match(mime) or _PICTURE_NAME.search(urlsplit(url).path) or is_recording(url)):
        yield Attachment(url, mime if _DOCUMENT_TYPE.match(mime) else None)


def document(href: str | None, mime: str | None, base: str, label: str = "") -> Iterator[Attachment]:
    """The link's target, if its type, its name or its label says that it is a document."""
    if not (url := resolve(href, base)):
        return
    parts = urlsplit(url)
    named = any(_DOCUMENT_NAME.search(part) for part in (parts.path, *parts.query.split("&")))
    if _DOCUMENT_TYPE.match(_bare(mime)):
        yield Attachment(url, _bare(mime))
    elif named or _CALLED_PDF.search(label):
        yield Attachment(url)


def linked_documents(markup: str, base: str) -> Iterator[Attachment]:
    for anchor in parse_html(markup).iter("a"):
        yield from document(anchor.get("href"), anchor.get("type"), base, text_of(anchor))


def distinct(attachments: Iterable[Attachment], link: str | None) -> tuple[Attachment, ...]:
    """Each document once, and not the one that the entry's own link leads to."""
    found: dict[str, Attachment] = {}
    for attachment in attachments:
        found.setdefault(canonical(attachment.url), attachment)
    if link:
        found.pop(canonical(link), None)
    return tuple(found.values())


def _bare(mime: str | None) -> str:
    return (mime or "").partition(";")[0].strip().lower()
