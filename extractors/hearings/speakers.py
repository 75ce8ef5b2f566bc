"""Gives each turn the full name and the role of whoever its label stands for."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from extractors.hearings.directory import Directory, Entry, named_in, state_in
from extractors.hearings.labels import Label
from extractors.hearings.model import Person, Role, Sitting, Turn
from extractors.hearings.names import TITLE, fold, has_surname, may_be_same, name_in, names_a_body

_PRESIDING = re.compile(r"(?:Hon\.|Honorable|Senator|Representative) (?:(?!Hon\.).)*?presiding")
_IN_CONGRESS = re.compile(
    r"(?i)(?<!state )\b(?:Senator|Representative|Congress(?:wo)?man|Delegate) (?:in Congress|from)"
    r"|U\.? ?S\.? (?:Senator|Representative|Congress)|Member of Congress|Ranking (?:\w+ )?Member"
    r"|Chair\w*, (?:\w+ )?(?:Sub)?committee on|^(?:Senator|Representative|Congress(?:wo)?man) "
)
_MEMBERS_TITLE = re.compile(r"(?i)Senator|Representative|Congress|Delegate|Ranking")
_PLAIN_TITLE = re.compile(r"(?i)(?:Mr|Mrs|Ms|Miss|Dr)\.?|.*Chair.*|Speaker|Leader")
_CALLED_AS_MEMBER = re.compile(r"(?i)gentle(?:man|woman|lady) from|colleague")
# How much of the turn before may say who is called on.
_CALL = 200


class Speakers:
    def __init__(self, directory: Directory, sittings: list[Sitting], labels: dict[str, Label]) -> None:
        self._directory = directory
        self._sittings = sittings
        self._labels = labels
        self._is_senate = any(re.search(r"(?i)present: +Senators", each.opening) for each in sittings)

    def identify(self) -> None:
        for sitting in self._sittings:
            self._identify_speeches(sitting)
        spoken = {
            turn.speaker: turn for each in self._sittings for turn in each.turns if turn.kind == "speech"
        }
        for sitting in self._sittings:
            for turn in sitting.turns:
                if turn.kind == "prepared statement":
                    self._identify_author(turn, list(spoken.values()))

    def _identify_speeches(self, sitting: Sitting) -> None:
        speeches = [turn for turn in sitting.turns if turn.kind == "speech"]
        calls: dict[str | None, list[str]] = {}
        for before, turn in zip([None, *speeches], speeches, strict=False):
            calls.setdefault(turn.speaker, []).append(before.paragraphs[-1][-_CALL:] if before else "")
        announced = [self._announced(turn, sitting) for turn in speeches]
        # Two witnesses may share a label. It stands for the first until a heading announces the second.
        known = {
            turn.speaker: who for turn, who in reversed(list(zip(speeches, announced, strict=True))) if who
        }
        for turn, who in zip(speeches, announced, strict=True):
            if who or turn.speaker not in known:
                known[turn.speaker] = who or self._look_up(self._label(turn), sitting, calls[turn.speaker])
            turn.name, turn.role = known[turn.speaker]

    def _label(self, turn: Turn) -> Label:
        return self._labels[turn.speaker or ""]

    def _announced(self, turn: Turn, sitting: Sitting) -> Person | None:
        """Whoever the heading before a turn names, if the label agrees."""
        label = self._label(turn)
        named = named_in(turn.heading or "")
        entry = next(
            iter(_with_surname(named, label.name) or _with_surname(named, label.name, loosely=True)), None
        )
        if entry is None:
            return None
        seats = _with_surname(self._directory.members, label.name)
        is_honorable = re.match(r"(?i)(?:the )?hon", entry.about) and "," not in entry.about
        is_member = (
            self._is_member(entry)
            or ((turn.heading or "").startswith("OPENING") and self._is_present(label, sitting))
            or bool(seats and is_honorable)
        )
        # A heading's capitals do not show how DeGette is spelt.
        name = entry.name if label.name[-1].isupper() else entry.name.replace(label.name.title(), label.name)
        return Person(name, "member" if is_member else "witness")

    def _look_up(self, label: Label, sitting: Sitting, calls: list[str]) -> Person:
        if not label.name:
            return self._holder_of_office(label, sitting)
        seats = _with_surname(self._directory.members, label.name)
        listed = _with_surname(self._directory.listed, label.name)
        witnesses = [each for each in listed if not self._is_member(each)]
        is_present = self._is_present(label, sitting)
        may_sit = bool(_PLAIN_TITLE.fullmatch(label.title)) and (not self._is_senate or "hair" in label.title)
        if (
            _MEMBERS_TITLE.match(label.title)
            or label.state
            or (may_sit and (is_present or (seats and not witnesses)))
        ):
            others = [each for each in listed if each not in witnesses]
            near = _with_surname(self._directory.members, label.name, loosely=True) if is_present else []
            return Person(
                self._member_name(label, seats or others or listed or near, sitting, calls), "member"
            )
        if listed:
            entry = (witnesses or listed)[0]
            return Person(entry.name, "witness" if witnesses else "member")
        if staff := _with_surname([*self._directory.staff, *_staff_present(sitting)], label.name):
            return Person(staff[0].name, "other")
        if near := _with_surname(self._directory.listed, label.name, loosely=True):
            return Person(near[0].name, "member" if self._is_member(near[0]) else "witness")
        role: Role | None = "witness" if self._directory.members or not may_sit else None
        if may_sit and any(
            _CALLED_AS_MEMBER.search(call) and label.name.lower() in call.lower() for call in calls
        ):
            role = "member"
        return Person(self._mentioned(label.name), role)

    def _holder_of_office(self, label: Label, sitting: Sitting) -> Person:
        office = label.text.lower()
        if "chair" not in office:
            return Person(None, "witness" if "witness" in office else "other")
        chairs = (each.name for each in self._directory.members if re.search(r", Chair\w*$", each.about))
        presiding = _presiding(sitting)
        if "vice" in office or "co" in office or "acting" in office:
            return Person(None, "member")
        # Where a subcommittee's chair speaks under a name, The Chairman is that of the full committee.
        first = next(turn for turn in sitting.turns if turn.kind == "speech")
        if presiding and not has_surname(presiding, self._label(first).name):
            return Person(presiding, "member")
        return Person(next(chairs, presiding), "member")

    def _member_name(
        self, label: Label, seats: list[Entry], sitting: Sitting, calls: list[str]
    ) -> str | None:
        """Of several members with one surname, the one whom the transcript points to."""
        presiding = _presiding(sitting)
        may_preside = not label.state and ("hair" in label.title or not calls[0])
        if presiding and may_preside and has_surname(presiding, label.name) and len(_people(seats)) != 1:
            return presiding
        if label.state and (of_state := _of_state(seats, label.state)):
            return of_state[0].name
        if len(_people(seats)) <= 1:
            return seats[0].name if seats else self._mentioned(label.name)
        in_list = re.search(rf"(?i){re.escape(label.name)} of ([\w ]+)", sitting.opening)
        called = [call for call in calls if label.name.lower() in call.lower()] or calls[:1]
        hints = [_of_state(seats, state_in(text) or "?") for text in [*called, in_list[1] if in_list else ""]]
        hints.append([each for each in seats if _is_among(each.name, self._directory.listed)])
        hints.append([each for each in seats if may_be_same(each.name, self._mentioned(label.name) or "")])
        # Those on the subcommittee's roster are listed twice.
        hints.append(
            [each for each in seats if sum(may_be_same(each.name, other.name) for other in seats) > 1]
        )
        return next((hint[0].name for hint in hints if len(_people(hint)) == 1), None)

    def _identify_author(self, statement: Turn, speeches: list[Turn]) -> None:
        entry = next(iter(named_in(statement.heading or "")), None)
        author = re.sub(r"(?i)^.*? (?:of|by|from) ", "", statement.heading or "").partition(",")[0]
        if entry:
            same = [turn for turn in speeches if turn.name and may_be_same(turn.name, entry.name)]
        else:
            same = [turn for turn in speeches if turn.speaker == (statement.speaker or author)]
            same = same or [turn for turn in speeches if has_surname(author, self._label(turn).name)]
        if same and (entry or len({turn.name for turn in same}) == 1):
            statement.speaker, statement.name, statement.role = same[0].speaker, same[0].name, same[0].role
        elif entry and (self._is_member(entry) or _is_a_person(entry)):
            statement.name, statement.role = entry.name, "member" if self._is_member(entry) else "witness"

    def _is_member(self, entry: Entry) -> bool:
        return bool(_IN_CONGRESS.search(entry.about)) or _is_among(entry.name, self._directory.members)

    def _is_present(self, label: Label, sitting: Sitting) -> bool:
        lists = (
            line for line in sitting.opening.split("\n")[1:] if "staff" not in line.partition(":")[0].lower()
        )
        members = f" {fold(' '.join(lists))} {fold(_presiding(sitting) or '')} "
        return f" {fold(label.name)} " in members

    def _mentioned(self, surname: str) -> str | None:
        """A full name that a speaker has said, as in introducing someone."""
        spelt = "|".join({re.escape(surname), re.escape(surname.title())})
        ends = re.finditer(rf" (?:{spelt})\b(?! [A-Z])", self._spoken)
        before = (self._spoken[max(end.start() - 40, 0) : end.start()] for end in ends)
        given = (re.search(rf"(?:[a-z,;] |{TITLE} )([A-Z][a-z]+(?: [A-Z]\.)?)$", text) for text in before)
        names = Counter(name for each in given if each and (name := name_in(f"{each[1]} {surname}")))
        return max(names, key=names.__getitem__, default=None)

    @cached_property
    def _spoken(self) -> str:
        return "\n".join(turn.text for each in self._sittings for turn in each.turns if turn.kind == "speech")


def _presiding(sitting: Sitting) -> str | None:
    match = _PRESIDING.search(sitting.opening)
    return name_in(match[0].removesuffix("presiding")) if match else None


def _is_a_person(author: Entry) -> bool:
    """An office, a title or an initial shows it. Mercy Corps has none of them."""
    has_sign = re.search(rf",|\b[A-Z]\. |^(?i:hon\.|{TITLE}) ", author.about)
    return bool(has_sign) and not names_a_body(author.about)


def _staff_present(sitting: Sitting) -> list[Entry]:
    lists = re.findall(r"(?i)staff[\w ]*: (.*)", sitting.opening)
    return [entry for each in lists for entry in named_in(each)]


def _with_surname(entries: Iterable[Entry], surname: str, *, loosely: bool = False) -> list[Entry]:
    return [each for each in entries if has_surname(each.name, surname, loosely=loosely)]


def _is_among(name: str, entries: Iterable[Entry]) -> bool:
    return any(may_be_same(name, each.name) for each in entries)


def _of_state(seats: list[Entry], state: str) -> list[Entry]:
    return [
        each for each in seats if each.about and fold(state).startswith(fold(each.about.partition(",")[0]))
    ]


def _people(entries: list[Entry]) -> list[Entry]:
    """Each once, however the name is spelt."""
    people: list[Entry] = []
    for entry in entries:
        state = state_in(entry.about)
        if not any(
            may_be_same(entry.name, each.name) or (state and state == state_in(each.about)) for each in people
        ):
            people.append(entry)
    return people
