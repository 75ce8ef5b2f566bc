"""Which collections and Congresses the operator wants."""

import re
from dataclasses import dataclass

from harvester.sources.govinfo.addresses import collection_of, congress_of, first_year_of


@dataclass(frozen=True, slots=True)
class Selection:
    collections: tuple[str, ...]
    # None stands for all.
    congresses: tuple[int, ...] | None
    # Those that are wanted whole, even a committee that MODS names and the index does not.
    chambers: tuple[str, ...] = ()

    def has_congress(self, congress: int | None) -> bool:
        """An unknown Congress passes, since nothing is dropped on a guess."""
        return self.congresses is None or congress is None or congress in self.congresses

    def has_panel(self, collection: str, congress: int | None) -> bool:
        """OTHER-1, OTHER-2... hold packages of any collection."""
        wanted = collection in self.collections or collection.startswith("OTHER")
        return wanted and self.has_congress(congress)

    def has_package(self, package: str) -> bool:
        """By its id alone, for packages that are not listed under a collection and a Congress."""
        return collection_of(package) in self.collections and self.has_congress(congress_of(package))

    def has_sitemap(self, address: str) -> bool:
        """A paper can be published years after its Congress, but not before it."""
        year = re.search(r"_(\d{4})_sitemap", address)
        return not year or not self.congresses or int(year[1]) >= first_year_of(min(self.congresses)) - 1
