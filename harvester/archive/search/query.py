"""A query as a tree."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

# The most words that a phrase, or two phrases and the words between them, may stretch over.
REACH = 300


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    # Which words of a page it stands for.
    kind: Literal["forms", "exact", "prefix", "fuzzy"]


@dataclass(frozen=True, slots=True)
class Phrase:
    """One word, or several in a row."""

    words: tuple[Word, ...]


@dataclass(frozen=True, slots=True)
class Near:
    left: Phrase
    right: Phrase
    # 1 for neighbours.
    distance: int


@dataclass(frozen=True, slots=True)
class And:
    wanted: tuple["Node", ...]
    unwanted: tuple["Node", ...] = ()


@dataclass(frozen=True, slots=True)
class Or:
    choices: tuple["Node", ...]


Term: TypeAlias = Phrase | Near
Node: TypeAlias = Term | And | Or


@dataclass(frozen=True, slots=True)
class Query:
    # None if nothing was typed that could be searched for.
    root: Node | None
    # What was taken for plain words, though it looks like an operator.
    warnings: tuple[str, ...] = ()
    # It has no operator but AND, which a name in capitals may have too.
    is_plain: bool = True


def terms(node: Node, *, unwanted: bool = False) -> Iterator[Term]:
    """Those that a hit may hold; with `unwanted`, also those that rule a page out."""
    if isinstance(node, Phrase | Near):
        yield node
        return
    children = node.choices if isinstance(node, Or) else node.wanted + (node.unwanted if unwanted else ())
    for child in children:
        yield from terms(child, unwanted=unwanted)


def excludes(node: Node) -> bool:
    """Whether there is a NOT in it."""
    if isinstance(node, And):
        return bool(node.unwanted) or any(map(excludes, node.wanted))
    return isinstance(node, Or) and any(map(excludes, node.choices))


def words_in(term: Term) -> tuple[Word, ...]:
    return term.words if isinstance(term, Phrase) else term.left.words + term.right.words
