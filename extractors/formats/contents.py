"""Puts what a reader found into a Content, so that titles, dates and links look alike in every format."""

import re
from collections.abc import Iterable, Mapping, Sequence
from urllib.parse import urljoin

from extractors.errors import UnsupportedError
from extractors.model import Content, Member, Page
from extractors.options import ReadOptions
from extractors.text.dates import parse_moment

# What a file says of itself: title, author, created, modified and the like.
Facts = Mapping[str, str | None]

_ADDRESS = re.compile(r"""https?://[^\s<>"]+""")
_OUTGOING = re.compile(r"(?:https?|ftp)://\S|mailto:\S", re.I)
_LANGUAGE_TAG = re.compile(r"([a-z]{2})(?:[-_][\w-]+)?", re.I | re.A)
_PARTIAL_DATE = re.compile(r"[12]\d{3}(-(0[1-9]|1[0-2]))?")


def make_content(
    pages: Sequence[Page],
    options: ReadOptions,
    facts: Facts | None = None,
    links: Iterable[str] = (),
    members: Sequence[Member] = (),
) -> Content:
    """Addresses that are written out in the text count as links. A file that gives nothing is refused."""
    content = make_outline(len(pages), facts or {}, members)
    content.links = outgoing([*links, *(address for page in pages for address in addresses_in(page.text))])
    if not (members or content.links or options.metadata_only or any(page.text.strip() for page in pages)):
        raise UnsupportedError("The file holds no text, and no files that could be read.")
    content.pages = list(pages)
    return content


def make_outline(page_count: int, facts: Facts, members: Sequence[Member] = ()) -> Content:
    """All but the pages and their links. Blank facts, and dates that make no sense, are left out."""
    known = {key: _one_line(value) for key, value in facts.items()}
    known |= {key: iso_time(known.get(key) or "") for key in ("created", "modified")}
    # What the file declares stands only where the text does not tell its language.
    language = _LANGUAGE_TAG.fullmatch(known.get("language") or "")
    known["language"] = language[1].lower() if language else None
    return Content(
        page_count=page_count,
        title=known.pop("title", None),
        date=(known["created"] or "")[:10] or None,
        metadata={key: value for key, value in known.items() if value},
        members=list(members),
    )


def outgoing(links: Iterable[str]) -> list[str]:
    """The links that lead out of the document, each once."""
    return list(dict.fromkeys(link for link in map(str.strip, links) if _OUTGOING.match(link)))


def addresses_in(text: str) -> list[str]:
    """The web addresses that are written out in a text, without the sentence's own punctuation."""
    found = (address.rstrip(".,;:!?'’”]") for address in _ADDRESS.findall(text))
    return [
        address[:-1].rstrip(".") if address.endswith(")") and "(" not in address else address
        for address in found
    ]


def absolute(link: str, base: str | None) -> str:
    """Empty for an address that cannot be parsed."""
    try:
        return urljoin(base or "", link.strip())
    except ValueError:
        return ""


def iso_time(text: str) -> str | None:
    """ISO 8601, no more precise than what was given."""
    if not text or _PARTIAL_DATE.fullmatch(text):
        return text or None
    moment = parse_moment(text)
    # Office writes its epoch, 1601, for "never".
    if moment is None or moment.year <= 1601:
        return None
    if ":" not in text and "T" not in text:
        return moment.date().isoformat()
    return moment.isoformat(timespec="seconds").replace("+00:00", "Z")


def _one_line(text: str | None) -> str | None:
    return " ".join((text or "").replace("\0", " ").split()) or None
