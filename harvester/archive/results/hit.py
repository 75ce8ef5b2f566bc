"""A page that a search has found."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit:
    id: str
    source: str
    title: str | None
    # That of its part, such as a case, if that has one of its own.
    date: str | None
    page: int
    label: str | None
    snippet: str
    # Where in the snippet the matches start and end.
    highlights: list[tuple[int, int]]
    # Where in the page's text the snippet's first match starts. None if it is in the metadata.
    offset: int | None = None
    # The case or the speech that the match is in.
    part: str | None = None
    # Whether that part has pages of its own, by which it is cited: a case has, and a speech has not.
    part_has_pages: bool = False
