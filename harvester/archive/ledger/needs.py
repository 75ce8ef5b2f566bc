"""All that is left to do for one ledger row. The column `need` names only what comes first."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from harvester.items import Action


@dataclass(frozen=True, slots=True)
class Needs:
    """They are met in this order, so that what needs no network never waits for a site."""

    # A version to read that is not on show: one that was released, or an older one that is to return.
    version_pk: int | None = None
    # Whether the version on show is to be read again.
    reread: bool = False
    download: Action | None = None

    @classmethod
    def of(cls, row: Mapping[Any, Any]) -> Self:
        """Of a ledger row, or of a decision's copy of one, which in format 1 lacks the later needs."""
        if row["need"] != "reread":
            return cls(download=row["need"])
        reread = row["reread_pk"] is None or row.get("later_reread", False)
        return cls(row["reread_pk"], reread, row.get("later_need"))

    @property
    def first(self) -> Action | None:
        return "reread" if self.version_pk or self.reread else self.download

    def as_columns(self) -> dict[str, Any]:
        return {
            "need": self.first,
            "reread_pk": self.version_pk,
            "later_reread": self.reread and self.version_pk is not None,
            "later_need": self.download if self.first == "reread" else None,
        }
