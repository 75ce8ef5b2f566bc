"""What the search for tables is given, and what it finds."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from extractors.text.layout import Word


class Rule(NamedTuple):
    """A level line at the height `at`, or an upright one that far across."""

    at: float
    start: float
    end: float

    def covers(self, start: float, end: float) -> bool:
        """Whether it runs along most of that stretch."""
        return min(self.end, end) - max(self.start, start) > 0.6 * (end - start)


class Area(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, words: Sequence[Word]) -> "Area":
        return cls(
            min(word.left for word in words),
            min(word.baseline for word in words),
            max(word.right for word in words),
            max(word.baseline + 0.7 * word.size for word in words),
        )

    @property
    def size(self) -> float:
        return (self.right - self.left) * (self.top - self.bottom)

    def overlap(self, other: "Area") -> float:
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.top, other.top) - max(self.bottom, other.bottom)
        return max(width, 0) * max(height, 0)


class Drawing(NamedTuple):
    level: Sequence[Rule]
    upright: Sequence[Rule]
    # Curves and slanting lines, which charts have and tables lack.
    shapes: Sequence[Area]


@dataclass(slots=True)
class Cell:
    rows: range
    columns: range
    words: list[Word]


@dataclass(slots=True)
class Grid:
    """A table. Empty cells are left out."""

    cells: list[Cell]
    # Dot leaders and typed rules, which belong to the table but to no cell.
    fillers: list[Word] = field(default_factory=list)

    @classmethod
    def of(cls, cells: Iterable[Cell], fillers: Iterable[Word] = ()) -> "Grid":
        """Without the rows and columns in which no cell starts."""
        filled = [cell for cell in cells if cell.words]
        rows = sorted({cell.rows.start for cell in filled})
        columns = sorted({cell.columns.start for cell in filled})
        return cls(
            [Cell(_among(rows, cell.rows), _among(columns, cell.columns), cell.words) for cell in filled],
            list(fillers),
        )

    @property
    def height(self) -> int:
        return max((cell.rows.stop for cell in self.cells), default=0)

    @property
    def width(self) -> int:
        return max((cell.columns.stop for cell in self.cells), default=0)

    @property
    def words(self) -> list[Word]:
        return [word for cell in self.cells for word in cell.words] + self.fillers


def _among(kept: list[int], span: range) -> range:
    return range(bisect_left(kept, span.start), bisect_left(kept, span.stop))
