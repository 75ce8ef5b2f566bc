"""The operator's departments, and the decision to place a thesis in one or to abstain."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from extractors.ocr.wordlists import word_list
from extractors.theses.mentions import Mention, Rank, Reading
from extractors.theses.words import words_of

_UNIT = "(?:departments?|dept|school|college|faculty|division|program|committee)"
_UNIT_WORDS = re.compile(rf"^(?:the )?(?:graduate )?{_UNIT} (?:of|in|on) (?:the )?|^the | {_UNIT}$")
_LETTERS_PER_EDIT = 5
_MAX_EDITS = 4
# OCR reads one letter as two. That is one error, though two edits.
_SPLIT_LETTERS = {"ll": "u", "ii": "u", "rn": "m", "cl": "d", "li": "h", "vv": "w"}
_SPLIT_LETTER = re.compile("|".join(_SPLIT_LETTERS))


@dataclass(frozen=True, slots=True)
class Department:
    name: str
    # Empty until the operator has filled it in.
    handle: str = ""


@dataclass(frozen=True, slots=True)
class Verdict:
    """Either a department with a handle, or the doubt that kept the thesis from one."""

    department: Department | None = None
    page: int | None = None
    evidence: str = ""
    doubt: str = ""
    # A name that was found, but has no handle.
    unmatched: str = ""


@dataclass(frozen=True, slots=True)
class _Match:
    mention: Mention
    reading: Reading
    department: Department | None = None

    @property
    def handle(self) -> str:
        return self.department.handle if self.department else ""


class Departments:
    def __init__(self, departments: Iterable[Department] = ()) -> None:
        self._listed: dict[str, list[Department]] = {}
        for department in departments:
            self.add(department)

    def add(self, department: Department) -> None:
        self._listed.setdefault("".join(_bare(words_of(department.name))), []).append(department)

    def named(self, name: str) -> Department | None:
        """The department of this name, give or take OCR damage."""
        found = self._nearest([Reading(words_of(name), name, name)])
        return found[1] if found else None

    def with_handle(self, handle: str) -> Department | None:
        return next((each for same in self._listed.values() for each in same if each.handle == handle), None)

    def decide(self, mentions: Sequence[Mention]) -> Verdict:
        matches = [match for mention in mentions if (match := self._match(mention))]
        printed = _strongest([match for match in matches if match.mention.page])
        recorded = [match for match in matches if not match.mention.page]
        deciding = _weigh(printed, recorded)
        if not deciding:
            return Verdict(doubt="no department was found")
        first = deciding[0]
        evidence = " | ".join(dict.fromkeys(match.reading.evidence for match in deciding))
        if unplaced := next((match for match in deciding if not match.handle), None):
            name = unplaced.department.name if unplaced.department else unplaced.reading.printed
            return Verdict(None, first.mention.page, evidence, "the name has no handle", name)
        if len({match.handle for match in deciding}) > 1:
            return Verdict(None, first.mention.page, evidence, "several departments are named")
        return Verdict(first.department, first.mention.page, evidence)

    def _match(self, mention: Mention) -> _Match | None:
        if found := self._nearest(mention.readings):
            return _Match(mention, *found)
        return None if mention.tentative else _Match(mention, mention.readings[0])

    def _nearest(self, readings: Sequence[Reading]) -> tuple[Reading, Department] | None:
        """The listed name that explains the most letters, unless another collection's does as well."""
        scored = []
        for reading in readings:
            read = _bare(reading.words)
            letters = "".join(read)
            for key, edits in self._near(letters):
                for department in self._listed[key]:
                    listed = words_of(department.name)
                    if edits == 0 or not _is_another_name(read, _bare(listed)):
                        # "School of Music" and "Department of Music" may both be listed.
                        verbatim = "".join(words_of(reading.evidence)).endswith("".join(listed))
                        score = (
                            len(letters) - 2 * edits,
                            len(listed) if verbatim else 0,
                            bool(department.handle),
                        )
                        scored.append((score, reading, department))
        top = max((score for score, _, _ in scored), default=None)
        best = [(reading, department) for score, reading, department in scored if score == top]
        return best[0] if len({department.handle for _, department in best}) == 1 else None

    def _near(self, letters: str) -> Iterator[tuple[str, int]]:
        """The keys of the names that these letters may be, each with the number of errors."""
        allowed = min(len(letters) // _LETTERS_PER_EDIT, _MAX_EDITS)
        spellings = {letters: 0}
        for split in _SPLIT_LETTER.finditer(letters) if allowed else ():
            spellings[letters[: split.start()] + _SPLIT_LETTERS[split[0]] + letters[split.end() :]] = 1
        for spelling, errors in spellings.items():
            near = process.extract(
                spelling, self._listed.keys(), scorer=Levenshtein.distance, score_cutoff=allowed - errors
            )
            yield from ((key, edits + errors) for key, edits, _ in near)


def is_legible(words: Iterable[str]) -> bool:
    return all(map(_is_word, words))


def _strongest(matches: list[_Match]) -> list[_Match]:
    """The mentions of the best rank on the first page that has one, less any that OCR has garbled."""
    clear = [match for match in matches if match.department or is_legible(match.reading.words)]
    # A garbled name yields to a clear one, but still shows that the thesis is not just its school's.
    if not any(match.mention.rank <= Rank.FIELD for match in clear):
        best = min((match.mention.rank for match in matches), default=None)
        clear = [match for match in clear if match.mention.rank == best] or matches
    if not clear:
        return []
    rank, page = min((match.mention.rank, match.mention.page or 0) for match in clear)
    strongest = [match for match in clear if (match.mention.rank, match.mention.page) == (rank, page)]
    if rank == Rank.SCHOOL:
        # Most pages name a faculty that is no one's collection, beside the school that is.
        return [match for match in strongest if match.handle] or strongest
    # A department on the approval form may be an examiner's, so it cannot overrule the title page's field.
    fields = [match for match in clear if match.handle and match.mention.rank == Rank.FIELD]
    return strongest + [match for match in fields if (match.mention.page or 0) < page]


def _weigh(printed: list[_Match], recorded: list[_Match]) -> list[_Match]:
    """The page and the record must agree, unless one names only a school, or nothing that is listed."""
    witnesses = [matches for matches in (printed, recorded) if matches]
    specific = [matches for matches in witnesses if matches[0].mention.rank <= Rank.FIELD] or witnesses
    listed = [matches for matches in specific if any(match.handle for match in matches)] or specific
    return [match for matches in listed for match in matches]


def _bare(words: tuple[str, ...]) -> list[str]:
    return _UNIT_WORDS.sub("", " ".join(words)).split()


def _is_another_name(read: list[str], listed: list[str]) -> bool:
    """Damage makes nonsense. A real word in the place of another, "Wood" for "Food", is another subject."""
    stems = {word.removesuffix("s") for word in listed}
    others = [word for word in read if word.removesuffix("s") not in stems and _is_word(word)]
    if len(read) == len(listed):
        return any(len(word) > 3 for word in others)
    # The pieces of a split word are often words themselves.
    return any(len(word) > 5 and not any(whole.startswith(word) for whole in listed) for word in others)


def _is_word(word: str) -> bool:
    return word_list("en").frequency(word) > 0
