"""The documents of a volume: one for each opinion, and one for each page of orders."""

from collections import Counter
from dataclasses import dataclass, field

from extractors.usreports.model import Case, is_term
from harvester.derived.cases.edition import Edition, Print


@dataclass(slots=True)
class Document:
    # The file's name, without its extension.
    stem: str
    volume: int
    first_page: int
    last_page: int
    source: Print
    # The opinion; or else the orders that start on the page, of which there may be none.
    cases: list[Case]
    is_orders: bool
    # The orders that go on from an earlier page.
    carried_over: list[Case] = field(default_factory=list)

    @property
    def citation(self) -> str:
        return "" if is_term(self.volume) else f"{self.volume} U.S. {self.first_page}"

    @property
    def reference(self) -> str:
        return self.citation or self.cases[0].reference

    @property
    def title(self) -> str:
        return "Orders" if self.is_orders else self.cases[0].title

    @property
    def pages(self) -> range:
        return range(self.first_page, self.last_page + 1)


class Contents:
    """A volume's documents in the order of their pages, and the one that holds each page and case."""

    def __init__(self, edition: Edition) -> None:
        volume = edition.number
        orders = {
            page: Document("", volume, page, page, source, [], is_orders=True)
            for page, source in edition.pages.items()
            if source.sections[page] == "orders"
        }
        opinions = []
        for case in edition.standing.values():
            if case.kind != "TABLE" or case.is_slip:
                source = edition.source(case)
                opinions.append(
                    Document("", volume, case.first_page, case.last_page, source, [case], is_orders=False)
                )
            elif case.first_page in orders:
                orders[case.first_page].cases.append(case)
                for page in filter(orders.__contains__, range(case.first_page + 1, case.last_page + 1)):
                    orders[page].carried_over.append(case)
        self.documents = sorted([*orders.values(), *opinions], key=lambda document: document.first_page)
        starts: Counter[int] = Counter()
        for document in self.documents:
            starts[document.first_page] += 1
            cited = f"{volume}.US.{document.first_page}_{starts[document.first_page]}"
            document.stem = cited if document.citation else document.cases[0].id
        self.by_page = {
            page: each for each in opinions for page in each.pages if page in edition.pages
        } | orders
        self._by_case = {case.id: document for document in opinions for case in document.cases}

    def holder(self, case: Case) -> Document | None:
        return self._by_case.get(case.id) or self.by_page.get(case.first_page)


def folder_of(volume: int) -> str:
    return f"{'slips' if is_term(volume) else 'US'}/{volume}"


def volume_name(volume: int) -> str:
    return f"Slip opinions, October Term {volume}" if is_term(volume) else f"Volume {volume}"
