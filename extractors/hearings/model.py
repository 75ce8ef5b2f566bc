"""The plain data that splitting a transcript gives."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Kind = Literal["speech", "prepared statement"]
Role = Literal["member", "witness", "other"]


class Span(NamedTuple):
    """A stretch of one page's text. `page` is the place in the file."""

    page: int
    start: int
    end: int


class Person(NamedTuple):
    name: str | None
    role: Role | None


@dataclass(slots=True, kw_only=True)
class Turn:
    kind: Kind
    # The label as printed. A prepared statement has that of its author, if the author spoke.
    speaker: str | None = None
    name: str | None = None
    role: Role | None = None
    # The heading that stands right before it, such as STATEMENT OF ...
    heading: str | None = None
    # The printed number of the page on which it begins, or else that page's place in the file.
    page: int | None = None
    paragraphs: list[str] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n\n".join(self.paragraphs)


@dataclass(slots=True)
class Sitting:
    """A volume may hold several days."""

    # "The committee met ... presiding", and the lists of those present.
    opening: str = ""
    turns: list[Turn] = field(default_factory=list)
