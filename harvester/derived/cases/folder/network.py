"""Who cites whom among the volumes of a folder. Each volume is loaded only if it is needed."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import Any, Self

from extractors.usreports.model import Case, Leaf, by_printed_page
from harvester.derived.cases.citing.cited_by import Citer, citers, render_citers
from harvester.derived.cases.citing.links import Links
from harvester.derived.cases.citing.mentions import Mention, citations_in
from harvester.derived.cases.citing.targets import Target, cited_case
from harvester.derived.cases.edition import Edition, volume_of
from harvester.derived.cases.folder.contents import Contents, Document, folder_of
from harvester.derived.cases.typography.markup import anchor


@dataclass(slots=True)
class Node:
    """A volume or a Term, as the others need it. Keys are numbers as JSON has them."""

    targets: list[Target]
    # The stem of the document that holds each page, and of each opinion by its id.
    stems: dict[str, str]
    # What it cites, by the cited volume.
    citations: dict[str, list[tuple[Citer, Mention]]]

    @classmethod
    def of(cls, edition: Edition, contents: Contents, leaves: Callable[[str], list[Leaf]]) -> Self:
        """`leaves` gives the pages of a file from its MD5."""
        of_print: dict[str, list[Case]] = {}
        for case in edition.standing.values():
            of_print.setdefault(edition.source(case).md5, []).append(case)
        citations: dict[str, list[tuple[Citer, Mention]]] = {}
        for md5, its_cases in of_print.items():
            for case, page, mention, _ in citations_in(its_cases, by_printed_page(leaves(md5))):
                citations.setdefault(str(mention.volume), []).append((Citer.of(case, page), mention))
        stems = {str(page): document.stem for page, document in contents.by_page.items()}
        stems |= {each.cases[0].id: each.stem for each in contents.documents if not each.is_orders}
        return cls([Target.of(case) for case in edition.standing.values()], stems, citations)

    @classmethod
    def from_json(cls, targets: list[Any], stems: dict[str, str], citations: dict[str, list[Any]]) -> Self:
        decoded = {
            volume: [(Citer(*citer), Mention(*mention)) for citer, mention in made]
            for volume, made in citations.items()
        }
        return cls([Target(*each) for each in targets], stems, decoded)

    def stem(self, case_id: str | None, page: int) -> str | None:
        return self.stems.get(case_id or "") or self.stems.get(str(page))


class Network:
    def __init__(self, cited_volumes: Mapping[int, Iterable[str]], load: Callable[[int], Node]) -> None:
        """`cited_volumes` has every volume of the folder, with those that it cites."""
        self._cited_volumes = cited_volumes
        self._node = cache(load)
        self._pages = cache(self._targets_by_page)
        self._citing = cache(self._citations_by_target)

    def links(self, document: Document, depended_on: set[int]) -> Links:
        """`depended_on` gains the volumes that the document's links depend on."""

        def holding(volume: int, page: int) -> list[Target]:
            depended_on.add(volume)
            return self._holding(volume, page)

        def address(volume: int, page: int, meant: Target | None) -> str | None:
            is_held = volume in self._cited_volumes
            stem = self._node(volume).stem(meant.id if meant else None, page) if is_held else None
            return stem and _address(document, volume, stem)

        return Links(document.volume, [*document.carried_over, *document.cases], holding, address)

    def cited_by(self, document: Document) -> str:
        """As HTML. On a page of orders, each order that is cited has a list of its own."""
        lists = []
        for case in document.cases:
            if found := citers(case.id, self._citing(document.volume).get(case.id, ())):
                heading = f"<h3>{escape(case.title)}</h3>\n" if document.is_orders else ""
                lists.append(heading + render_citers(self._with_addresses(found, document)))
        if not lists and (document.is_orders or not document.citation):
            return ""
        content = "".join(lists) or "<p>No other case in this folder cites it.</p>\n"
        return f'<section id="cited-by">\n<h2>Cited by</h2>\n{content}</section>\n'

    def _with_addresses(self, found: Iterable[Citer], here: Document) -> Iterator[tuple[Citer, str]]:
        for each in found:
            volume = volume_of(each.id) or 0
            if stem := self._node(volume).stem(each.id, each.page):
                yield each, f"{_address(here, volume, stem)}#{anchor(each.page)}"

    def _holding(self, volume: int, page: int) -> list[Target]:
        return self._pages(volume).get(page, []) if volume in self._cited_volumes else []

    def _targets_by_page(self, volume: int) -> dict[int, list[Target]]:
        pages: dict[int, list[Target]] = {}
        for target in self._node(volume).targets:
            for page in range(target.first_page, target.last_page + 1):
                pages.setdefault(page, []).append(target)
        return pages

    def _citations_by_target(self, volume: int) -> dict[str, list[Citer]]:
        citing: dict[str, list[Citer]] = {}
        for other, cited in self._cited_volumes.items():
            for citer, mention in self._node(other).citations[str(volume)] if str(volume) in cited else ():
                if target := cited_case(mention, self._holding):
                    citing.setdefault(target.id, []).append(citer)
        return citing


def _address(here: Document, volume: int, stem: str) -> str:
    if volume == here.volume:
        return "" if stem == here.stem else f"{stem}.html"
    own, other = folder_of(here.volume), folder_of(volume)
    is_beside = own.partition("/")[0] == other.partition("/")[0]
    return f"../{volume}/{stem}.html" if is_beside else f"../../{other}/{stem}.html"
