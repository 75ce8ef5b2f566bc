"""The Wayback Machine's index and addresses, and which of its captures are worth fetching."""

import re
from calendar import monthrange
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import Any
from urllib.parse import urljoin, urlsplit

from harvester import values

BASE_URL = "https://web.archive.org"

_ROW = re.compile(r"(\S+) ([0-9]{14}) (\S.*?) \S+ (\S+) (\S+) \S+")
_PLAYBACK = re.compile(r"(https?://[^/]+)(?:/.*?)??/web/([0-9]{14})(?:[a-z]{2}_)?/(.+)")
_COMPACT_TIME = re.compile(r"([0-9]{4})([0-9]{2})(?:([0-9]{2})((?:[01][0-9]|2[0-3])(?:[0-5][0-9]){0,2})?)?")
_EMPTY_BODY = "3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ"
# The status of a capture that only says "the same bytes as before".
_REVISIT = "-"
_MOST_FALLBACKS = 8
_TRIES_OF_THE_SAME_BYTES = 2


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A row of the index."""

    # The index is sorted by this, and then by time.
    sort_key: str
    # 14 digits, in UTC.
    time: str
    original: str
    status: str
    digest: str

    @property
    def captured_at(self) -> str:
        return datetime.fromisoformat(f"{self.time[:8]}T{self.time[8:]}").isoformat() + "Z"


@dataclass(frozen=True, slots=True)
class Choice:
    snapshot: Snapshot
    # What to take, in this order, if it turns out to be lost, cut or a revisit of an error page.
    fallbacks: tuple[Snapshot, ...] = ()


def parse_index(text: str) -> tuple[list[Snapshot], str | None]:
    """A page's rows, and the key to the next page. Raises ValueError for anything else."""
    rows, _, resume_key = text.replace("\r\n", "\n").rstrip().partition("\n\n")
    matches = [_ROW.fullmatch(row) for row in rows.split("\n") if row]
    if not all(matches) or "\n" in resume_key:
        raise ValueError("It is not a list of captures.")
    return [Snapshot(*match.groups()) for match in matches if match], resume_key or None


def document_key(original: str) -> str:
    """Like the archive, we take http and https, with or without `www.`, for one place."""
    host, rest = re.split(r"(?=[/?]|$)", re.sub(r"(?i)^https?://|#.*", "", original), maxsplit=1)
    host = re.sub(r"^(.*@)?(www\.)?|\.?(:80|:443)?$", "", host.lower())
    return f"http://{host}/{rest.removeprefix('/')}"


def choose(
    snapshots: Iterable[Snapshot], *, every: bool, held: Collection[str] = (), redirects: bool = False
) -> list[Choice]:
    """Of one document's captures: one for each change in it, or else only the latest.

    Among like captures in a row, one whose time is `held` is preferred, so that no bytes are fetched twice.
    With `redirects`, an address that never gave anything else is worth following.
    """
    ordered = sorted((each for each in snapshots if _has_valid_time(each)), key=lambda each: each.time)
    good = {each.digest for each in ordered if each.status == "200"}
    bad = ({each.digest for each in ordered if each.status != _REVISIT} - good) | {_EMPTY_BODY}
    usable = [each for each in ordered if each.status in ("200", _REVISIT) and each.digest not in bad]
    if redirects and not usable:
        usable = [each for each in ordered if each.status.startswith("3")]
    spells = [list(alike) for _, alike in groupby(usable, lambda each: each.digest)]
    choices = []
    for spell in spells if every else spells[-1:]:
        chosen = next((each for each in spell if each.captured_at in held), spell[0 if every else -1])
        others = spell if every else reversed(usable)
        choices.append(
            Choice(chosen, _fallbacks(each for each in others if each != chosen and each.digest in good))
        )
    return choices


def _fallbacks(candidates: Iterable[Snapshot]) -> tuple[Snapshot, ...]:
    """A hundred captures that are all cut alike must not crowd out the whole one before them."""
    tries: Counter[str] = Counter()
    found = []
    for each in dict.fromkeys(candidates):
        tries[each.digest] += 1
        if tries[each.digest] <= _TRIES_OF_THE_SAME_BYTES:
            found.append(each)
    return tuple(found[:_MOST_FALLBACKS])


def is_within(moment: str, window: Mapping[str, str]) -> bool:
    return window.get("from", moment) <= moment <= window.get("to", moment)


def raw_url(base_url: str, time: str, original: str) -> str:
    """Without `id_`, the archive would rewrite the page."""
    return f"{base_url}/web/{time}id_/{original}"


def original_of(url: str) -> str:
    return url.partition("id_/")[2]


def redirect_within(url: str, location: str) -> str | None:
    """The raw capture that a redirect from `url` leads to; None if it leads out of the archive."""
    base_url = re.split(r"/web/[0-9]{14}id_/", url, maxsplit=1)[0]
    target = _PLAYBACK.fullmatch(location if "://" in location[:8] else _origin(url) + location)
    if target and urlsplit(target[1]).hostname in (urlsplit(url).hostname, urlsplit(BASE_URL).hostname):
        return raw_url(base_url, target[2], target[3])
    return None


def first_moment(value: Any) -> str:
    """The start of a year, month or day, in the archive's 14 digits."""
    digits = _digits(value)
    return digits + "00000101000000"[len(digits) :]


def last_moment(value: Any) -> str:
    digits = _digits(value)
    if len(digits) == 6:
        digits += str(monthrange(int(digits[:4]), int(digits[4:]))[1])
    return digits + "00001231235959"[len(digits) :]


def _digits(value: Any) -> str:
    """From an ISO date, or from one as the archive writes it."""
    written = str(value).strip()
    if match := _COMPACT_TIME.fullmatch(written):
        return values.period("-".join(filter(None, match.groups()[:3]))).replace("-", "") + (match[4] or "")
    return values.period(written).replace("-", "")


def _origin(url: str) -> str:
    return urljoin(url, "/").rstrip("/")


def _has_valid_time(snapshot: Snapshot) -> bool:
    try:
        return bool(snapshot.captured_at)
    except ValueError:
        return False
