"""The committees on govinfo's index, and how a person or a MODS record names them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from parsel import Selector
from rapidfuzz import fuzz

from extractors.govinfo.mods import CommitteeMention
from extractors.text.markup import text_of
from harvester.errors import UsageError
from harvester.sources.govinfo.listings import ShapeError

CHAMBERS = ("senate", "house", "joint")

_LINK = re.compile(rf"/committee/((?:{'|'.join(CHAMBERS)})-[\w-]+)/?(?:[?#]|$)")
_FILLER = {"and", "committee", "of", "on", "permanent", "select", "special", "states", "the", "united"}

# Which committees exist is read from the index. This only ties MODS's authority ids to the index's keys,
# for committees that have been renamed, and for packages that come from a feed, with no index at hand.
_KEYS = {
    "hsag00": "house-agriculture",
    "hsas00": "house-armedservices",
    "hsba00": "house-financial",
    "hsbu00": "house-budget",
    "hscn00": "house-climate",
    "hsed00": "house-education",
    "hsfa00": "house-intrelations",
    "hsgo00": "house-govreform",
    "hshm00": "house-homeland",
    "hsif00": "house-energy",
    "hsii00": "house-resources",
    "hsij00": "house-january6th",
    "hsju00": "house-judiciary",
    "hspw00": "house-transportation",
    "hssm00": "house-smbusiness",
    "hsso00": "house-ethics",
    "hssy00": "house-science",
    "hsvr00": "house-va",
    "hswm00": "house-wmcommittee",
    "scnc00": "senate-drugcaucus",
    "slet00": "senate-ethics",
    "slia00": "senate-indianaffairs",
    "slin00": "senate-intelligence",
    "spag00": "senate-aging",
    "ssaf00": "senate-agriculture",
    "ssap00": "senate-appropriations",
    "ssas00": "senate-armedservices",
    "ssbk00": "senate-banking",
    "ssbu00": "senate-budget",
    "sscm00": "senate-commerce",
    "sseg00": "senate-energy",
    "ssev00": "senate-environment",
    "ssfi00": "senate-finance",
    "ssfr00": "senate-foreignrelations",
    "ssga00": "senate-homeland",
    "sshr00": "senate-health",
    "ssju00": "senate-judiciary",
    "ssra00": "senate-rules",
    "sssb00": "senate-smbusiness",
    "ssva00": "senate-va",
}


@dataclass(frozen=True, slots=True)
class Committee:
    # Such as senate-finance.
    key: str
    name: str

    @property
    def chamber(self) -> str:
        return self.key.split("-", 1)[0]

    def is_meant_by(self, mention: CommitteeMention) -> bool:
        if known_key(mention) == self.key:
            return True
        return mention.chamber == self.chamber and _words(self.name) in map(_words, mention.names)


def known_key(mention: CommitteeMention) -> str | None:
    return _KEYS.get(mention.authority_id or "")


def parse_index(page: bytes) -> list[Committee]:
    found: dict[str, Committee] = {}
    selector = Selector(page.decode(errors="replace"), type="html")
    for link in selector.css("#senate-col a, #house-col a, #joint-col a") or selector.css("a"):
        if match := _LINK.search(link.attrib.get("href", "").strip()):
            found.setdefault(match[1], Committee(match[1], text_of(link.root)))
    if not found:
        raise ShapeError("the page links to no committee")
    return list(found.values())


def choose(index: list[Committee], names: Iterable[str]) -> list[Committee]:
    """The committees that keys, chambers or `all` stand for."""
    chosen = []
    for name in names:
        meant = [each for each in index if name.lower() in ("all", each.chamber, each.key.lower())]
        if not meant:
            raise UsageError(
                f"govinfo has no committee {name!r}. The nearest: {', '.join(_nearest(index, name))}. "
                "`harvester committees` lists them all."
            )
        chosen += meant
    return list(dict.fromkeys(chosen))


def taken_on_trust(names: Iterable[str]) -> list[Committee]:
    """With no index to check them against, the names that look like keys."""
    return [
        Committee(name, name.partition("-")[2]) for name in names if _LINK.fullmatch(f"/committee/{name}")
    ]


def chambers_in(names: list[str]) -> tuple[str, ...]:
    return tuple(chamber for chamber in CHAMBERS if chamber in names or "all" in names)


def _nearest(index: list[Committee], name: str) -> list[str]:
    def likeness(committee: Committee) -> float:
        spoken = f"{committee.chamber} {committee.name}".lower()
        typed = name.lower()
        return max(fuzz.ratio(typed, committee.key), fuzz.token_set_ratio(typed.replace("-", " "), spoken))

    return [committee.key for committee in sorted(index, key=likeness, reverse=True)[:3]]


def _words(name: str) -> set[str]:
    spelt_out = re.sub("['’]", "", name.lower()).replace("y2k", "year 2000")
    return set(re.findall(r"\w+", spelt_out)) - _FILLER - set(CHAMBERS)
