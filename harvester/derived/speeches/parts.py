"""Turns as the parts of a document that search knows, so that a hit has a speaker."""

from collections.abc import Iterator, Sequence

from extractors.hearings.labels import read_label
from extractors.hearings.model import Turn
from extractors.hearings.names import fold
from harvester.archive.records.parts import Part


def as_parts(turns: Sequence[Turn]) -> Iterator[Part]:
    """One for each stretch of a page. A statement by nobody known is no part."""
    for number, turn in enumerate(turns, 1):
        if turn.speaker or turn.name:
            title, fields = _title(turn), {"speaker": _ways_to_name(turn)}
            for page, start, end in turn.spans:
                yield Part(
                    name=f"turn {number}",
                    title=title,
                    first_page=page,
                    last_page=page,
                    span=(start, end),
                    fields=fields,
                )


def _title(turn: Turn) -> str:
    if turn.kind == "prepared statement":
        return f"Prepared statement of {turn.name or turn.speaker}"
    return f"{turn.speaker} ({turn.name})" if turn.name else str(turn.speaker)


def _ways_to_name(turn: Turn) -> list[str]:
    """What people type: Mr. Bernanke, Bernanke, Ben S. Bernanke, Ben Bernanke; with or without accents."""
    label = read_label(f"{turn.speaker}. Yes.", announced=[fold(str(turn.speaker).split()[-1])])
    ways = [turn.speaker, turn.name]
    if label and label.name:
        ways += [label.name, f"{label.title} {label.name}"]
    if turn.name:
        words = turn.name.split()
        ways += [words[-1], *(f"{given} {words[-1]}" for given in words[:-1] if "." not in given)]
    return sorted({form for way in ways if way for form in (way, fold(way))})
