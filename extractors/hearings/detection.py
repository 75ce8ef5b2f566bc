"""Tells from its first pages whether a document may be a transcript. Every document of a crawl is asked."""

import re
from collections.abc import Sequence

from extractors.model import Page

OPENING = re.compile(
    r"The (?:[\w-]+ ){0,4}?(?:[\w-]*ommittees?|[Cc]ommission|[Ff]orce|[Pp]anel|[Cc]aucus|hearing|briefing"
    r"|meeting|roundtable|forum|[Gg]roup)\b[^.]{0,120}?\b(?:met|(?:re)?convened|was held|commenced)\b"
    r".{0,160}?(?:pursuant to|\d ?[ap]\.? ?m\b|\bnoon\b|presiding)",
    re.S,
)

_FIRST_PAGES = 60
_FIRST_CHARACTERS = 150_000
_COVER = 3000
# Looking for plain words is many times as fast as any pattern.
_SIGNS = ("presiding", "ommittee met", "ommittees met")
_HEARING = re.compile(r"\[(?:House|Senate|Joint)[\w ,]* Hearing|^\s*[A-Z ]*HEARINGS?\s+BEFORE\b", re.M)
# A report may reprint a markup, and the Record's debates have labels too.
_OTHER_PAPER = re.compile(
    r"\[(?:House|Senate)(?: Executive)? Report|\[Congressional Record|^\s*CONGRESSIONAL RECORD\b"
    r"|\[To accompany |\bsubmitted the\s+following\s+R ?E ?P ?O ?R ?T",
    re.M,
)


def may_be_transcript(pages: Sequence[Page]) -> bool:
    front = front_of(pages)
    cover = front[:_COVER]
    if ("Hearing" in cover or "HEARING" in cover) and _HEARING.search(cover):
        return True
    if not any(sign in front for sign in _SIGNS) or _OTHER_PAPER.search(cover):
        return False
    return OPENING.search(" ".join(front.split())) is not None


def front_of(pages: Sequence[Page]) -> str:
    texts, room = [], _FIRST_CHARACTERS
    for page in pages[:_FIRST_PAGES]:
        texts.append(page.text[:room])
        room -= len(texts[-1])
    return "\n".join(texts)
