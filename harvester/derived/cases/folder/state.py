"""What a folder of cases remembers, so that it can take more volumes and corrections without the old PDFs."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from extractors.files import replacing
from extractors.usreports.model import Leaf, as_dict
from harvester.derived.cases.edition import Correction, Edition, Print
from harvester.derived.cases.folder.network import Node
from harvester.derived.cases.stages import edition_of
from harvester.errors import HarvesterError

_FORMAT = 1
_CORRECTIONS = ("exported", "own", "inherited")


@dataclass(slots=True)
class Holding:
    """One volume, or one Term's slips. Each list is oldest first."""

    prints: list[Print] = field(default_factory=list)
    # The corrections of the archive that it was exported from, and those made in this folder.
    exported: list[Correction] = field(default_factory=list)
    own: list[Correction] = field(default_factory=list)
    # For a volume, those that were made to the slips of its cases. For a Term, see `Term.successors`.
    inherited: list[Correction] = field(default_factory=list)
    successors: dict[str, str] = field(default_factory=dict)

    def edition(self) -> Edition:
        first = max((each.serial for each in self.exported), default=0) + 1
        own = [replace(each, serial=serial) for serial, each in enumerate(self.own, first)]
        return edition_of(list(self.prints), [*self.inherited, *self.exported, *own], self.successors)


@dataclass(slots=True)
class Outline:
    """What the rest of the folder needs of a volume, so that adding one does not load all the others."""

    summary: str
    # A digest of its citations of each volume. Keys are volume numbers, as JSON has them.
    cites: dict[str, str]
    signature: str
    # The days on which its cases were decided.
    days: list[str]


@dataclass(slots=True)
class Written:
    """What the files in the folder were made from. Keys are volume numbers, as JSON has them."""

    sheet_md5: str = ""
    signatures: dict[str, str] = field(default_factory=dict)
    cited_volumes: dict[str, list[int]] = field(default_factory=dict)
    # For each case's PDF, by its stem: the source and the pages that it was cut from.
    offprints: dict[str, str] = field(default_factory=dict)
    flowing: bool = False


class FolderState:
    def __init__(self, folder: Path) -> None:
        self.folder = folder / ".harvester"

    def volumes(self) -> set[int]:
        return {int(file.stem.removeprefix("volume-")) for file in self.folder.glob("volume-[0-9]*.json")}

    def holding(self, volume: int) -> Holding:
        if not (self.folder / f"volume-{volume}.json").exists():
            return Holding()
        saved = self._load(f"volume-{volume}.json")
        corrections = ([Correction(**each) for each in saved.get(name, [])] for name in _CORRECTIONS)
        exported, own, inherited = corrections
        prints = [Print.from_dict(each) for each in saved["prints"]]
        return Holding(prints, exported, own, inherited, saved.get("successors", {}))

    def keep_holding(self, holding: Holding) -> None:
        saved = {
            "prints": [each.to_dict() for each in holding.prints],
            **{name: [asdict(each) for each in getattr(holding, name)] for name in _CORRECTIONS},
            "successors": holding.successors,
        }
        volume = holding.prints[0].volume
        # If the run is killed from here on, the next one finds no outline, and makes it anew.
        (self.folder / f"outline-{volume}.json").unlink(missing_ok=True)
        self._save(f"volume-{volume}.json", saved)

    def outline(self, volume: int) -> Outline | None:
        name = f"outline-{volume}.json"
        saved = self._load(name) if (self.folder / name).exists() else {}
        # One that an older Harvester made lacks a field, and goes with rows that lack a column.
        return Outline(**saved) if saved.keys() == set(Outline.__slots__) else None

    def keep_outline(self, volume: int, outline: Outline) -> None:
        self._save(f"outline-{volume}.json", {name: getattr(outline, name) for name in outline.__slots__})

    def node(self, volume: int) -> Node:
        return Node.from_json(*self._load(f"citations-{volume}.json"))

    def keep_node(self, volume: int, node: Node) -> None:
        self._save(f"citations-{volume}.json", [node.targets, node.stems, node.citations])

    def rows(self, volume: int) -> Path:
        """The volume's part of cases.csv, under a header of its own."""
        return self.folder / f"rows-{volume}.csv"

    def leaves(self, md5: str) -> list[Leaf]:
        return [Leaf(**leaf) for leaf in self._load(f"pages-{md5}.json")]

    def keep_leaves(self, md5: str, leaves: list[Leaf]) -> None:
        self._save(f"pages-{md5}.json", [as_dict(leaf) for leaf in leaves])

    def written(self) -> Written:
        return Written(**self._load("written.json")) if (self.folder / "written.json").exists() else Written()

    def keep_written(self, written: Written) -> None:
        self._save("written.json", asdict(written))

    def _load(self, name: str) -> Any:
        file = self.folder / name
        try:
            version, value = json.loads(file.read_bytes())
        except (ValueError, TypeError, FileNotFoundError):
            version = None
        if version != _FORMAT:
            raise HarvesterError(
                f"{file} is missing, damaged or from a later version of Harvester. "
                "Write to a new folder; this folder's cases.csv can serve there as the corrections."
            )
        return value

    def _save(self, name: str, value: object) -> None:
        with replacing(self.folder / name) as draft:
            draft.write_text(
                json.dumps([_FORMAT, value], separators=(",", ":"), check_circular=False), "ascii"
            )
