"""What is found on a listing."""

from dataclasses import dataclass, field
from typing import Literal

# `other` is what nobody collects as a document, such as a picture. Only its answer shows a `doubtful` link.
Kind = Literal["file", "page", "other", "doubtful"]


@dataclass(frozen=True, slots=True)
class Selectors:
    """CSS selectors, where an operator knows better than the guess."""

    row: str | None = None
    link: str | None = None
    title: str | None = None
    date: str | None = None
    next: str | None = None
    fields: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class WebPage:
    """A page as it was served."""

    url: str
    body: bytes
    charset: str | None = None
    language: str | None = None


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    kind: Kind
    # Its words or its address speak of a file.
    is_promising: bool = False
    is_navigation: bool = False
    # It leads to more of the same listing: a pager or a frame.
    continues: bool = False
    # False if it lies outside what the selectors choose.
    is_chosen: bool = True
    # A sitemap's word on when it last changed.
    lastmod: str | None = None


@dataclass(frozen=True, slots=True)
class Links:
    """All that one page or sitemap leads to."""

    links: list[Link]
    title: str | None = None
    has_scripts: bool = False
    # It has more to list, but only for one who presses a button.
    has_pager_to_press: bool = False
    # Equal for pages that differ only in the queries of their links.
    fingerprint: str = ""


@dataclass(frozen=True, slots=True)
class Caption:
    """What a listing says of one document."""

    title: str | None = None
    date: str | None = None
    metadata: dict[str, str] = field(default_factory=dict)
