"""Knows a notice by what it says, and by how little else the page holds.

An article may be called "Page not found", or quote those words. It is kept, as it goes on at length.
"""

import json
import re
from enum import Enum
from urllib.parse import urlsplit

from extractors.screening import phrases
from extractors.screening.gist import Gist, count_words
from extractors.screening.phrases import Phrases


class Notice(Enum):
    """Each value is the reason that a person sees."""

    CHALLENGE = "It is a challenge or a refusal, not the document: the site turns robots away."
    ABSENT = "It is the site's page for what is not found, not the document."
    ERROR = "It is the site's error page, not the document."
    WALL = "It is a consent, login or pay wall, not the document."
    SHELL = "It is an empty page that only scripts would fill, not the document."


_PHRASES = {
    Notice.CHALLENGE: phrases.CHALLENGE,
    Notice.ABSENT: phrases.ABSENT,
    Notice.ERROR: phrases.ERROR,
    Notice.WALL: phrases.WALL,
}
# The most words of running text that a notice has, by the signs of it.
_WITH_HEADLINE_AND_SENTENCE = 250
_WITH_HEADLINE = 60
_WITH_SENTENCE = 40
# A pay wall ends the start of an article.
_WITH_LAST_SENTENCE = 150
# The most words of any kind, with weaker signs.
_BARE = 20
_LONGEST_HEADLINE = 200

_TITLE_PARTS = re.compile(r"\s(?:[-|\u2013\u2014·»•/]|::)\s")
_APOLOGY = re.compile(r"^(\W|(oo+ps|whoops|oups|ups|hoppla|vaya|uh.oh|(we're |we are )?sorry)\b)+|\W+$")
_ERROR = r"(?:errore?|erro|erreur|fehler|fout|fel|virhe|błąd|ошибка)"
_STATUS = re.compile(
    rf"^(http )?({_ERROR}|status)?\W*(code )?([45]\d\d)(\.\d+)?\b\W*(error\b\W*)?|^error\W+(?!code\b)"
)
# A number that is called an error is one, whatever words go with it.
_NAMED_STATUS = re.compile(rf"(?:^{_ERROR}|\bhttp (?:error|status)|\berror code):? ([45]\d\d)\b")
_QUOTED = re.compile(r'["“„«][^"“”«»\n]{1,300}["”“»]|(?<!\w)\'[^\n]{1,300}?\'(?!\w)')
_LOADING = re.compile(r"\W*((loading|please wait|redirecting)\W*)*")
_XML_ERROR = re.compile(r"(<\?xml[^>]*>)?\s*<error[\s>].*</error>", re.I | re.S)
_KEYS_OF_AN_ERROR = {"error", "errors", "message", "detail", "status", "code", "success", "path", "timestamp"}


def notice_on_page(gist: Gist, url: str) -> Notice | None:
    if gist.prose > _WITH_HEADLINE_AND_SENTENCE:
        return None
    if phrases.CHALLENGE_CODE.search(gist.code):
        return Notice.CHALLENGE
    is_asked_for = phrases.OWN_ADDRESS_OF_A_WALL.search(urlsplit(url).path)
    for notice, its_phrases in _PHRASES.items():
        if not (notice is Notice.WALL and is_asked_for) and _says(gist, its_phrases):
            return notice
    if gist.has_password_field and gist.words <= _BARE and not is_asked_for:
        return Notice.WALL
    return Notice.SHELL if _is_shell(gist) else None


def notice_in_message(text: str) -> Notice | None:
    """For a few words of plain text, JSON or XML."""
    text = text.strip()
    if _XML_ERROR.fullmatch(text) or _is_json_error(text):
        return Notice.ERROR
    for notice in (Notice.ABSENT, Notice.ERROR, Notice.CHALLENGE):
        # One word, or a bare number, may be all that a file is meant to hold.
        if count_words(text) > 1 and any(
            _is_headline(text, pattern) for pattern in _PHRASES[notice].headlines
        ):
            return notice
    return None


def _says(gist: Gist, wanted: Phrases) -> bool:
    headlines = _headlines(gist)
    matching = {each for each in headlines + gist.opening if _is_headline(each, wanted.headline)}
    is_vague = bool(matching) or any(
        _is_headline(each, wanted.vague_headline) for each in headlines + gist.opening
    )
    # A bare 404 may be a volume or a page.
    plain = {each for each in matching if not each.isdigit()}
    is_named = any(_names_status(each, wanted.headline) for each in headlines)
    # A headline is one sign, and must not count as the sentence too.
    lines = [_QUOTED.sub(" ", _folded(line)) for line in gist.lines if line not in matching]
    if wanted.sentence.search("\n".join(lines)):
        is_cut_short = wanted is phrases.WALL and phrases.PAY_WALL.search("\n".join(lines[-4:]))
        most = _WITH_LAST_SENTENCE if is_cut_short else _WITH_SENTENCE
        is_backed = is_vague or is_named or any(map(_is_mere_topic, headlines + gist.opening))
        return is_backed or (gist.prose <= most and gist.words <= 2 * most)
    if plain.intersection(headlines):
        return gist.prose <= _WITH_HEADLINE
    is_vague = is_vague or is_named
    return is_vague and gist.words <= (_WITH_HEADLINE if plain else _BARE)


def _headlines(gist: Gist) -> list[str]:
    """A title names the site too. But if the heading repeats it whole, its parts are one headline."""
    parts = [] if gist.title in gist.headings else _TITLE_PARTS.split(gist.title)
    return [gist.title, *parts, *gist.headings[:3]]


def _is_headline(text: str, pattern: re.Pattern[str]) -> bool:
    if len(text) > _LONGEST_HEADLINE:
        return False
    text = _APOLOGY.sub("", _folded(text))
    status = _STATUS.match(text)
    rest = _APOLOGY.sub("", text[status.end() :]) if status else text
    if not (status and status[4]):
        return bool(pattern.fullmatch(rest or text))
    # "500 new homes" is news.
    is_known = any(each.fullmatch(rest) for table in _PHRASES.values() for each in table.headlines)
    return bool((is_known or not rest) and (pattern.fullmatch(status[4]) or pattern.fullmatch(rest)))


def _names_status(text: str, pattern: re.Pattern[str]) -> bool:
    named = _NAMED_STATUS.search(_folded(text[:_LONGEST_HEADLINE]))
    return bool(named and pattern.fullmatch(named[1]))


def _is_mere_topic(text: str) -> bool:
    return bool(phrases.MERE_TOPIC.fullmatch(_folded(text).strip(".!… ")))


def _is_shell(gist: Gist) -> bool:
    shown = _folded(" ".join(gist.lines))
    if phrases.NEEDS_SCRIPTS.search(shown):
        return gist.words <= 2 * _BARE and bool(gist.code.strip())
    if not _LOADING.fullmatch(shown.replace(_folded(gist.title), "")):
        return False
    asks = phrases.NEEDS_SCRIPTS.search(_folded(gist.noscript))
    return bool(asks or (gist.code.strip() and not (gist.shows_something or gist.noscript or gist.headings)))


def _is_json_error(text: str) -> bool:
    try:
        found = json.loads(text)
    except (ValueError, RecursionError):
        return False
    if not isinstance(found, dict) or not found.keys() <= _KEYS_OF_AN_ERROR:
        return False
    said = (found.get(key) for key in ("message", "detail"))
    is_worded = any(isinstance(each, str) and notice_in_message(each) for each in said)
    return bool(found.get("error") or found.get("errors") or is_worded)


def _folded(text: str) -> str:
    return " ".join(text.casefold().replace("\u2019", "'").replace("\u2018", "'").split())
