"""Reads a query. Proximity binds most tightly, then AND and NOT, then OR."""

from harvester.archive.search.query import REACH, And, Near, Node, Or, Phrase, Query, terms, words_in
from harvester.archive.search.tokens import Token, literal_term, tokens_of
from harvester.errors import UsageError

_MOST_CHARACTERS = 10_000
_MOST_TERMS = 300
_MOST_DEPTH = 20
_MOST_DISTANCE = 255
_LACKS_A_SIDE = "needs a word or phrase on each side"


class _MalformedError(Exception):
    def __init__(self, place: int, fault: str | None) -> None:
        self.place, self.fault = place, fault


def parse_query(typed: str) -> Query:
    """An operator that makes no sense is taken for a plain word. A query past the limits is a UsageError."""
    if len(typed) > _MOST_CHARACTERS:
        raise UsageError(f"The query is too long. It may have {_MOST_CHARACTERS:,} characters.")
    tokens = tokens_of(typed)
    faults = [(token.typed, token.fault) for token in tokens if token.fault]
    tokens = [token for token in tokens if token.kind != "term" or token.node]
    _refuse_if_many(sum(token.kind not in "()" for token in tokens) // 2)
    while True:
        try:
            root = _Parser(tokens).parse()
            break
        except _MalformedError as error:
            word = literal_term(tokens[error.place].typed)
            faults += [(word.typed, error.fault)] if error.fault else []
            tokens[error.place : error.place + 1] = [word] if word.node else []
    _refuse_if_many(len(set(terms(root, unwanted=True))) if root else 0)
    warnings = (f"“{what}” {fault}, so it was searched as plain text." for what, fault in faults)
    is_plain = not _has_operators([token for token in tokens if token.kind != "AND"])
    return Query(root, tuple(dict.fromkeys(warnings)), is_plain)


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens
        self._place = 0
        # Without operators, a stray bracket is punctuation.
        self._stray_bracket = "has no partner" if _has_operators(tokens) else None

    def parse(self) -> Node | None:
        if not self._tokens:
            return None
        if self._next() == ")":
            raise _MalformedError(self._place, self._stray_bracket)
        root = self._any_of(0)
        if self._next():
            raise _MalformedError(self._place, self._stray_bracket)
        return root

    def _any_of(self, depth: int) -> Node:
        choices = [self._all_of(depth)]
        while self._next() == "OR":
            self._take_operator("term", "(", "NOT")
            choices.append(self._all_of(depth))
        return Or(tuple(choices)) if len(choices) > 1 else choices[0]

    def _all_of(self, depth: int) -> Node:
        first = self._place
        if self._next() in ("AND", "OR", "near"):
            raise _MalformedError(first, _LACKS_A_SIDE)
        wanted, unwanted = [], []
        while self._next() not in (None, "OR", ")"):
            if self._next() == "AND":
                self._take_operator("term", "(", "NOT")
            elif self._next() == "NOT":
                self._take_operator("term", "(")
                unwanted.append(self._near(depth))
            else:
                wanted.append(self._near(depth))
        if not wanted:
            raise _MalformedError(first, "needs words to find, besides those to leave out")
        return And(tuple(wanted), tuple(unwanted)) if unwanted or len(wanted) > 1 else wanted[0]

    def _near(self, depth: int) -> Node:
        """In `a /5 b /5 c`, a is near a b, and a b is near c."""
        left, pairs = self._operand(depth), []
        while self._next() == "near":
            place, distance = self._place, self._tokens[self._place].distance
            if not 1 <= distance <= _MOST_DISTANCE:
                raise _MalformedError(place, f"is no distance from 1 to {_MOST_DISTANCE}")
            self._take_operator("term", "(")
            right = self._operand(depth)
            _refuse_if_many(len(list(terms(left))) * len(list(terms(right))))
            pairs.append(_pair(left, right, distance, place))
            left = right
        return And(tuple(pairs)) if len(pairs) > 1 else next(iter(pairs), left)

    def _operand(self, depth: int) -> Node:
        place, node = self._place, self._tokens[self._place].node
        self._place += 1
        if node:
            return node
        if depth == _MOST_DEPTH:
            raise UsageError(f"The query is too deep. It may have {_MOST_DEPTH} brackets within each other.")
        if self._next() in (None, ")"):
            raise _MalformedError(place, None)
        group = self._any_of(depth + 1)
        if self._next() != ")":
            raise _MalformedError(place, self._stray_bracket)
        self._place += 1
        return group

    def _take_operator(self, *followers: str) -> None:
        self._place += 1
        if self._next() not in followers:
            raise _MalformedError(self._place - 1, _LACKS_A_SIDE)

    def _next(self) -> str | None:
        return self._tokens[self._place].kind if self._place < len(self._tokens) else None


def _pair(left: Node, right: Node, distance: int, place: int) -> Node:
    """`(a OR b) /5 c` is `a /5 c OR b /5 c`, and likewise with AND."""
    if isinstance(left, Phrase) and isinstance(right, Phrase):
        near = Near(left, right, distance)
        if len(words_in(near)) + distance > REACH:
            raise UsageError(f"Two phrases and the distance between them may come to {REACH} words.")
        return near
    group, other = (right, left) if isinstance(left, Phrase) else (left, right)
    if isinstance(group, Or):
        return Or(tuple(_pair(each, other, distance, place) for each in group.choices))
    if isinstance(group, And) and not group.unwanted:
        return And(tuple(_pair(each, other, distance, place) for each in group.wanted))
    raise _MalformedError(place, "cannot reach into brackets that hold a NOT or a distance")


def _has_operators(tokens: list[Token]) -> bool:
    return any(token.kind in ("AND", "OR", "NOT", "near") for token in tokens)


def _refuse_if_many(count: int) -> None:
    if count > _MOST_TERMS:
        raise UsageError(
            f"The query is too broad. It may have {_MOST_TERMS} words, phrases or pairs of them."
        )
