"""The list of the cases that cite a case."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple, Self

from extractors.usreports.model import Case


class Citer(NamedTuple):
    """A case that cites, and where it does so."""

    id: str
    title: str
    reference: str
    decided: str
    is_slip: bool
    # Printed; or of the PDF, in a slip.
    page: int

    @classmethod
    def of(cls, case: Case, page: int) -> Self:
        return cls(case.id, case.title, case.reference, case.decided, case.is_slip, page)

    @property
    def citation(self) -> str:
        return self.reference + (f" ({self.decided[:4]})" if self.decided else "")


def citers(case_id: str, citations: Iterable[Citer]) -> list[Citer]:
    """Each other case once, with its first citation; the latest first."""
    firsts: dict[str, Citer] = {}
    for each in citations:
        if each.id != case_id:
            firsts.setdefault(each.id, each)
    return sorted(firsts.values(), key=lambda each: (each.decided, each.id), reverse=True)


def render_citers(linked: Iterable[tuple[Citer, str]]) -> str:
    """Each comes with the address of its citation."""
    items = "".join(
        f'<li><a href="{escape(address)}">{escape(each.title)}</a>, {escape(each.citation)}</li>\n'
        for each, address in linked
    )
    return f"<ul>\n{items}</ul>\n"
