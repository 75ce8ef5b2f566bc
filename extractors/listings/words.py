"""What the words of a row look like: a label, a case's name, a docket, a title."""

import re

from extractors.listings.dates import DATE, is_date

# In words.
LONGEST_TITLE = 60
CASE_NAME = re.compile(
    r"\S (?:vs?\.?|VS?\.|VS|[Vv]ersus|VERSUS|Vs\.?|c\.) \S|\S v\.\w"
    r"|(?i:\b(?:in re|ex parte|(?:matter|interest) of)\b|^(?:estate|marriage|adoption|guardianship) of\b)"
)
CITATION = re.compile(
    r"\b(?:(?:19|20)\d\d[ -](?:[A-Z][A-Za-z]*\.? ?){1,3}(?:\(\w+\) \d+(?:-\w+)?|(?<=[ .])\d{1,4}(?![-\w]))"
    r"|(?:19|20)\d\d-[A-Z][a-z]{3,}-\d+|\d{1,3} (?:[A-Z][A-Za-z&]*\.(?:\dd|\dth)? ?|[A-Z&]{2,} ){1,4}\d+\b)"
)
_FILE_NOTE = re.compile(
    r"[(\[][^()\[\]]{0,30}\b(?:pdf|docx?|xlsx?|\d+ ?[km]b|new (?:window|tab))\b[^()\[\]]{0,30}[)\]]"
    r"|\b[\d.,]+ ?[km]i?b\b|\.(?:pdf|docx?)\b|\bpdf$"
    r"|\b(?:at )?\d\d?:\d\d(?![-\d]|[a-z]{2}\d) ?(?:[ap]\.?m\b\.?)?",
    re.I,
)
_PERSON = re.compile(r"(?:by |hon\.? |honorable |chief |judge |justice |[\w ]+: )+\w+ V\. \w", re.I)
_CONTACT = re.compile(r"\(\d{3}\) ?\d{3}-\d{4}|(?<=, )[A-Z]{2} \d{5}(?:-\d{4})?\b")
_WEEKDAY = re.compile(r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b", re.I)
_NUMBER = re.compile(r"(?<![\w§$/-])(?<!\d[.:])(?:[A-Z]{1,4} -(?=\d))?[A-Za-z0-9]+(?:[-–:/.][A-Za-z0-9]+)*")
_NUMBER_WORD = r"(?:(?:case|docket|appeal|civil action|cause) )?(?:nos?\b\.?|#|number)"
_EDGE = " -–—,;:|·•*([/"
# The words of a link that says what kind of thing it leads to, and not which.
_ACTIONS = (
    "click here to the a of in and for as view read open get see download downloads full text more details "
    "link file document doc docx pdf word html rtf format version print no id case docket number "
    "descargar ver télécharger herunterladen"
)
_KINDS = (
    "opinion opinions order orders decision judgment memorandum court majority dissent dissenting "
    "concurrence concurring per curiam published unpublished slip errata corrected revised amended "
    "agenda agendas minutes packet notice summary transcript attachment approved draft final meeting report"
)
_ACTION_WORDS = frozenset(_ACTIONS.split())
_LABEL_WORDS = _ACTION_WORDS | frozenset(_KINDS.split())


def words_of(text: str) -> list[str]:
    """Those without figures, in lower case."""
    found = re.findall(r"\w{2,}|\w(?:[-.]\w\b)+", text.lower())
    return [word for word in found if not re.search(r"\d", word)]


def is_label(text: str) -> bool:
    """Such as "Download PDF" or "Agenda"."""
    return _LABEL_WORDS.issuperset(words_of(text))


def begins_as_label(text: str) -> bool:
    """Such as "Opinion by Justice Moss", which names no case."""
    return is_label(" ".join(words_of(text)[:1]))


def is_action(text: str) -> bool:
    """Such as "Download PDF", which says nothing at all of the document."""
    return _ACTION_WORDS.issuperset(words_of(text))


def is_case_name(text: str) -> bool:
    """Not a summary that cites a case, nor a judge whose initial is V."""
    case = CASE_NAME.search(text)
    if not case or len(text.split()) > LONGEST_TITLE or _PERSON.match(text):
        return False
    return sum(word.islower() and len(word) > 3 for word in text[: case.start()].split()) <= 4


def numbers_in(text: str) -> list[re.Match[str]]:
    """The words that have figures in them, and are no date, citation or size."""
    text = DATE.sub(lambda found: " " * len(found[0]) if is_date(found) else found[0], text)
    for other in (CITATION, _FILE_NOTE, _CONTACT):
        text = other.sub(lambda found: " " * len(found[0]), text)
    return [found for found in _NUMBER.finditer(text) if re.search(r"\d", found[0])]


def is_like_docket(number: str) -> bool:
    """Such as `21-1449`, `S19A0166` or `1:20-cv-01234`; not a span of years, or a telephone's number."""
    if re.fullmatch(r"(?:FY)?(?:19|20)\d\d(?:[-–/](?:19|20)?\d\d)?|(?:1-)?\d{3}[-.]\d{3}[-.]\d{4}", number):
        return False
    figures = sum(map(str.isdigit, number))
    if re.search(r"[a-z]{4}", number) or re.fullmatch(r"[\d./]+", number):
        return number.isdigit() and figures >= 5
    return figures >= (3 if re.search("[-–]", number) else 4)


def as_title(text: str) -> str:
    """Without the docket, date and citation around it, and without notes on the file."""
    text = " ".join(_FILE_NOTE.sub(" ", text[:2000]).split())
    case = CASE_NAME.search(text)
    extras = [found.span() for found in DATE.finditer(text) if is_date(found) and not found["month_only"]]
    extras += [found.span() for found in _WEEKDAY.finditer(text) if extras]
    extras += [found.span() for found in numbers_in(text) if is_like_docket(found[0])]
    extras += [found.span() for found in CITATION.finditer(text)]
    start, end = 0, len(text)
    for first, last in sorted(extras):
        # A date may be part of the name, as in "In re Election of May 5, 2020".
        if re.search(r" (?:of|de|on|y)$", text[:first].rstrip()):
            continue
        if is_action(text[start:first]) or (case and last <= case.start() and is_label(text[start:first])):
            start = max(start, last)
        elif case and first >= case.end():
            end = min(end, first)
    title = text[start:end].lstrip(_EDGE + ".)]")
    if case and end < len(text):
        title = re.sub(rf"[ ,(]+(?:{_NUMBER_WORD}|filed|decided)[ :]*$", "", title, flags=re.I)
        title = re.sub(r"\([^)]*$", "", title)
    if case:
        title = re.sub(r"; [a-z].*| [Vv][Ss]?\.$", "", title)
    return title.rstrip(_EDGE)
