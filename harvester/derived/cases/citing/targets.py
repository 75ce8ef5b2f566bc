"""Which case a citation means. Where that is not clear, it means none."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

from extractors.usreports.model import Case
from extractors.usreports.names import Parties
from harvester.derived.cases.citing.mentions import Mention

_GOOD_FIT = 0.6


class Target(NamedTuple):
    """What it takes to tell whether a case is the one cited."""

    id: str
    is_order: bool
    first_page: int
    last_page: int
    names: Sequence[str]
    dockets: Sequence[str]

    @classmethod
    def of(cls, case: Case) -> Self:
        # One docket can cover several cases: `Payne v. United States; and Perez v. United States`.
        names = list(dict.fromkeys([case.title, *case.caption.split("; ")]))
        return cls(
            case.id, case.is_among_orders, case.first_page, case.last_page, names, sorted(case.dockets)
        )


# The cases that have text on a page of a volume, in the order of their first pages.
Holding = Callable[[int, int], Sequence[Target]]


def cited_case(mention: Mention, holding: Holding) -> Target | None:
    on_page = holding(mention.volume, mention.page)
    starting = [each for each in on_page if each.first_page == mention.page]
    if len(starting) == 1 and (not starting[0].is_order or len(on_page) == 1):
        return starting[0]
    if mention.docket and (numbered := _with_docket([mention.docket], on_page)):
        return numbered[0]
    docketed = _with_docket(mention.own_dockets, on_page)
    named = _best_named(mention.name, docketed) or _best_named(mention.name, on_page)
    if docketed and not named:
        # Joined cases have an order each, and any of them will do.
        return docketed[0]
    if mention.name:
        fitting = [each for each in named if each in starting] or named
    else:
        # A page inside a separate writing on an order, or a pin that only such a writing reaches.
        fitting = [each for each in on_page if each.is_order and each.last_page >= (mention.pin or 0)]
    return fitting[0] if len(fitting) == 1 else None


def is_short_for(short_name: str, name: str) -> bool:
    """`Wade` and `Roe v. Wade` are short for `Jane Roe v. Henry Wade`."""
    full = Parties.of(name)
    # A full stop may be the end of the sentence before.
    for short in map(Parties.of, (short_name, re.split(r"(?<=[a-z]{4})\. ", short_name)[-1])):
        first = full.petitioner if short.respondent else full.petitioner + full.respondent
        if short.petitioner and {*short.petitioner} <= {*first} and {*short.respondent} <= {*full.respondent}:
            return True
    return False


def _name_fit(cited: str, name: str) -> float:
    """From 0 to 1. Either may be the shorter, and on appeal the parties may have changed places."""
    one, other = Parties.of(cited), Parties.of(name)
    if not one.respondent or not other.respondent:
        return _side_fit(one.petitioner, other.petitioner) if one.respondent == other.respondent else 0
    same = _side_fit(one.petitioner, other.petitioner), _side_fit(one.respondent, other.respondent)
    turned = _side_fit(one.petitioner, other.respondent), _side_fit(one.respondent, other.petitioner)
    return max(min(same), 0.9 * min(turned))


def _side_fit(one: tuple[str, ...], other: tuple[str, ...]) -> float:
    """Sides that share no whole word are alike only if one is the other's initials."""
    shorter, longer = sorted((one, other), key=len)
    if not {*one} & {*other}:
        initials = "".join(word[0] for word in longer)
        return 0.8 if len(shorter) == 1 and len(shorter[0]) > 2 and shorter[0] in initials else 0
    sides = Parties(one, ()), Parties(other, ())
    return max(sides[0].fit(sides[1]), sides[1].fit(sides[0]))


def _with_docket(dockets: Sequence[str], targets: Sequence[Target]) -> list[Target]:
    wanted = set(dockets)
    return [each for each in targets if not wanted.isdisjoint(each.dockets)]


def _best_named(name: str, targets: Sequence[Target]) -> list[Target]:
    if not name:
        return []
    fits = [max(_name_fit(name, each) for each in target.names) for target in targets]
    least = max(_GOOD_FIT, max(fits, default=0) - 0.01)
    return [target for target, fit in zip(targets, fits, strict=True) if fit >= least]
