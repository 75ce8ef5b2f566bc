"""Signs of a wall: one page, asking for consent, a login or money, that stands behind many links."""

import hashlib
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from extractors.screening.phrases import OWN_ADDRESS_OF_A_WALL

# A text behind so many different headlines is none of their articles.
WALL_HEADLINES = 3
# What a wall varies from link to link: the address to go on to, and a token or a reference number.
_VARYING = re.compile(r"(?<!\S)(/|\S*?(https?(://|%3A)|%2F))\S+|(?<![\w-])(?=[a-z_-]*\d)[a-z\d_-]{12,}", re.I)
_WORDS_TO_A_DEMAND = 40
_INDEX_PAGE = re.compile(r"/+((index|default)\.\w+)?$", re.I)
_TELLING_WORD = re.compile(r"\w{4,}|\d+")
_DEMAND = re.compile(
    r"cookie|consent|privacy|subscri|\b(log|sign)[ -]?in\b|javascript|captcha"
    r"|zustimm|einwillig|abonn|abbona|suscri",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Suspect:
    """Digests of a page's text, and of the headline that it does not bear out."""

    fingerprint: str
    headline: str


def suspect(url: str, headline: str | None, page_title: str | None, text: str) -> Suspect | None:
    """None for a page that is plainly the document. With no headline, its address stands for one."""
    if not headline:
        # Many addresses may rightly lead to one page, so only one that is all about its demand is suspect.
        parts, demands = urlsplit(url), len(_DEMAND.findall(text))
        if demands * _WORDS_TO_A_DEMAND < max(len(text.split()), 1) or OWN_ADDRESS_OF_A_WALL.search(
            parts.path
        ):
            return None
        return _marks(url, _INDEX_PAGE.sub("", parts.path), text)
    # Some walls show the headline of the article that they hide.
    rest = text.replace(headline, " ")
    if _is_about(headline, rest):
        return None
    if _is_about(headline, f"{page_title or ''} {text}") and not _DEMAND.search(rest):
        return None
    return _marks(url, headline, rest)


def _marks(url: str, headline: str, text: str) -> Suspect:
    # Pages with no text, such as walls that a script draws, are alike only within one host.
    words = _VARYING.sub(" ", text).split() or [urlsplit(url).hostname or ""]
    return Suspect(_digest("\n".join(words)), _digest(headline.casefold()))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _is_about(headline: str, text: str) -> bool:
    """Whether the text has most of the headline's words. An article has, under whatever link it stands."""
    words = set(_TELLING_WORD.findall(headline.casefold()))
    found = words.intersection(_TELLING_WORD.findall(text.casefold()))
    return len(found) >= max(2, 0.7 * len(words))
