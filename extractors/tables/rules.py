"""Puts together the lines that a page draws in bits, and finds which of them touch."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

from pdfplumber.table import merge_edges

from extractors.tables.model import Rule
from extractors.text.layout import Word

# In points. Lines this close are one line, or touch.
NEAR = 2.5
_SHORTEST = 4
TYPED_RULE = re.compile(r"[-_=—–─═+|]{5,}")


def joined(bits: Iterable[Rule]) -> list[Rule]:
    """In the order of `at`."""
    # To pdfplumber all are level lines.
    edges = [
        {"orientation": "h", "top": at, "bottom": at, "doctop": at, "x0": start, "x1": end}
        for at, start, end in bits
    ]
    merged = merge_edges(edges, 0, NEAR, NEAR, 0)
    rules = (Rule(edge["top"], edge["x0"], edge["x1"]) for edge in merged)
    return sorted(rule for rule in rules if rule.end - rule.start >= _SHORTEST)


def typed_rules(words: Iterable[Word]) -> list[Rule]:
    return [
        Rule(word.baseline + word.size / 4, word.left, word.right)
        for word in words
        if TYPED_RULE.fullmatch(word.text)
    ]


def networks(level: Sequence[Rule], upright: Sequence[Rule]) -> Iterator[tuple[list[Rule], list[Rule]]]:
    """Each set of level and upright rules that touch. Both are given in the order of `at`."""
    heights = [rule.at for rule in level]
    network_of = {rule: ([rule], list[Rule]()) for rule in level}
    for post in upright:
        reached = level[bisect_left(heights, post.start - NEAR) : bisect_right(heights, post.end + NEAR)]
        touched = (network_of[rule] for rule in reached if rule.start - NEAR <= post.at <= rule.end + NEAR)
        distinct = {id(each): each for each in touched}.values()
        if not distinct:
            continue
        largest, *others = sorted(distinct, key=lambda each: -len(each[0]))
        largest[1].append(post)
        for rules, posts in others:
            largest[0].extend(rules)
            largest[1].extend(posts)
            network_of.update(dict.fromkeys(rules, largest))
    yield from {id(each): each for each in network_of.values() if each[1]}.values()
