"""Roman numerals."""

import re

_VALUES = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_VALUES |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_PART = re.compile("cm|cd|xc|xl|ix|iv|[mdclxvi]")


def from_roman(numeral: str) -> int:
    """In either case. Other characters are passed over."""
    return sum(_VALUES[part] for part in _PART.findall(numeral.lower()))


def to_roman(number: int) -> str:
    """In small letters."""
    numeral = ""
    for letters, value in _VALUES.items():
        count, number = divmod(number, value)
        numeral += letters * count
    return numeral
