"""Cuts what was typed into operators, brackets and terms, and tells these from ordinary punctuation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

from harvester.archive.search.query import REACH, And, Node, Or, Phrase, Word
from harvester.archive.search.words import words_of

Kind = Literal["term", "AND", "OR", "NOT", "near", "(", ")"]

_QUOTES = str.maketrans("“”„«»", '"""""')
_CITATION = r"\b\d{1,3}\s+[Uu]\.?\s?[Ss]\.?\s+\d{1,4}\b"
_PIECE = re.compile(rf'"(?P<quoted>[^"]*)"|(?P<bare>(?:{_CITATION}|[^\s"])+)|"')
_OPERATORS: dict[str, Kind] = {"AND": "AND", "OR": "OR", "NOT": "NOT"}
_BEFORE_BRACKET = re.compile(r"(?<![^\s()])(AND|OR|NOT)(?=\()|(?<=\))(AND|OR|NOT)(?![^\s(])")
_NEAR = re.compile(r"(?:NEAR)?/(\d{1,9})")
_MISTAKEN_NEAR = re.compile(r"NEAR(?:/\S*)?|/[sp]|[wW]/\d+")
_ENDING = re.compile(r"(.*\w)([*!~])[,;.]?")
_MISPLACED_SIGN = re.compile(r"[^\W\d]\*+\w|^\*[^\W\d]\w*$|[^\W\d]\*\*$|\w~|^~\w*$")
_QUOTED_SIGN = re.compile(r"[^\W\d][*~](?!\S)")
_HYPHEN = re.compile(r"(?<=[^\W\d_])[-\u2010](?=[^\W\d_])")
_DOTTED = re.compile(r"(?:[A-Za-z]\. ?){2,5}")


@dataclass(frozen=True, slots=True)
class Token:
    kind: Kind
    typed: str
    node: Node | None = None
    distance: int = 0
    # Why it is searched as plain words, though it looks like an operator.
    fault: str | None = None


def tokens_of(typed: str) -> list[Token]:
    text = typed.translate(_QUOTES)
    tokens: list[Token] = []
    for piece in _PIECE.finditer(text):
        following = text[piece.end() : piece.end() + 1]
        if piece["quoted"] is not None:
            fault = "has a * or ~ inside quotes" if _QUOTED_SIGN.search(piece["quoted"]) else None
            tokens.append(Token("term", piece[0], _phrase(piece["quoted"], "exact"), fault=fault))
        elif piece["bare"]:
            is_cited = tokens and tokens[-1].typed.isdigit()
            for chunk in _BEFORE_BRACKET.sub('"\\g<0>"', piece["bare"]).split('"'):
                tokens += _of_chunk(chunk, following == '"', bool(is_cited))
        elif following.isalnum():
            tokens.append(literal_term('"', "is never closed"))
    # Westlaw's BUT NOT.
    pairs = zip_longest(tokens, [each.typed for each in tokens[1:]])
    return [token for token, following in pairs if (token.typed, following) != ("BUT", "NOT")]


def literal_term(typed: str, fault: str | None = None) -> Token:
    return Token("term", typed, _phrase(typed, "forms"), fault=fault)


def _of_chunk(chunk: str, before_quote: bool, is_cited: bool) -> Iterator[Token]:
    """A chunk has no space in it. Brackets that belong to a word, as in `1983(a)`, stay in it."""
    pieces = list(_split_brackets(chunk))
    for place, piece in enumerate(pieces):
        is_last = place == len(pieces) - 1
        if piece in ("(", ")"):
            yield Token("(" if piece == "(" else ")", piece)
        elif piece == "-" and (before_quote if is_last else pieces[place + 1] == "("):
            yield Token("NOT", piece)
        elif re.match(r"-\w", piece) and pieces[place - 1 : place] != [")"]:
            yield Token("NOT", "-")
            yield _term(piece[1:], is_cited)
        elif piece in _OPERATORS:
            yield Token(_OPERATORS[piece], piece)
        elif near := _NEAR.fullmatch(piece):
            yield Token("near", piece, distance=int(near[1]))
        else:
            yield _term(piece, is_cited)


def _split_brackets(chunk: str) -> Iterator[str]:
    grouping, opened = set(), []
    for place, character in enumerate(chunk):
        if character == "(":
            opened.append(place)
        elif character == ")" and not opened:
            grouping.add(place)
        elif character == ")":
            start = opened.pop()
            if not chunk[:start].strip("(-") and not chunk[place:].strip("),;."):
                grouping |= {start, place}
    grouping |= {place for place in opened if not chunk[place - 1 : place].isalnum()}
    done = 0
    for place in sorted(grouping):
        yield from filter(None, (chunk[done:place], chunk[place]))
        done = place + 1
    yield from filter(None, [chunk[done:]])


def _term(typed: str, is_cited: bool) -> Token:
    if _MISTAKEN_NEAR.fullmatch(typed):
        return literal_term(typed, "is no distance in words, as /5 is")
    ending = _ENDING.fullmatch(typed)
    if _MISPLACED_SIGN.search(ending[1] if ending else typed):
        return literal_term(typed, "has a * or ~ that does not end a word")
    words = words_of(typed)[:REACH]
    # The ! of "Plan B!" is punctuation.
    if ending and words and not (ending[2] == "!" and len(words[-1]) == 1):
        last = Word(words[-1], "fuzzy" if ending[2] == "~" else "prefix")
        return Token("term", typed, Phrase((*(Word(word, "forms") for word in words[:-1]), last)))
    # After a number, as in `42 usc 1983`, small letters may be initials too.
    return Token("term", typed, _phrase(typed.upper() if is_cited else typed, "forms"))


def _phrase(typed: str, kind: Literal["forms", "exact"]) -> Node | None:
    """With its other spellings: USC as U. S. C. and back, and `well-known` as a line's end would join it."""
    spelt_out = re.sub(r"\b[A-Z]{2,5}\b", lambda initials: " ".join(initials[0]), typed)
    closed_up = _DOTTED.sub(lambda initials: re.sub(r"\W", "", initials[0]) + " ", typed)
    spellings = [typed, spelt_out]
    # `U.S.` alone would find every "us".
    if len("".join(words_of(typed))) > 2:
        spellings.append(closed_up)
    if len(words_of(typed)) > 2:
        spellings += [typed[: each.start()] + typed[each.end() :] for each in _HYPHEN.finditer(typed)][:4]
    distinct = dict.fromkeys(tuple(words_of(each)) for each in spellings)
    choices = tuple(_in_a_row([Word(word, kind) for word in words]) for words in distinct if words)
    return Or(choices) if len(choices) > 1 else next(iter(choices), None)


def _in_a_row(words: list[Word]) -> Node:
    runs = tuple(Phrase(tuple(words[start : start + REACH])) for start in range(0, len(words), REACH))
    return And(runs) if len(runs) > 1 else runs[0]
