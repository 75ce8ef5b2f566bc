"""One decision through its stages: which slip is its best, and which case with a page takes its place."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from extractors.usreports.model import Case, is_term
from harvester.derived.cases.edition import Correction, Edition, Print, volume_of

# Pages and flags belong to one text. The rest is true of the decision at any stage.
_LASTING = ("kind", "caption", "short_name", "docket", "other_dockets", "argued", "decided", "court_below")


class Term(Edition):
    """The slips of one Term, with a case for each decision.

    `successors` has, by a slip's id, the id of the case with a page that has taken its place. Such a slip
    stays among `cases`, so that an old sheet can still correct it.
    """

    def __init__(
        self,
        prints: Sequence[Print],
        corrections: Sequence[Correction] = (),
        successors: Mapping[str, str] | None = None,
    ) -> None:
        self.successors = dict(successors or {})
        # The id of each file's case, by the file's MD5.
        self.ids: dict[str, str] = {}
        super().__init__(prints, corrections)

    @property
    def standing(self) -> dict[str, Case]:
        current = (case for case in self.cases.values() if case.id not in self.successors)
        return {case.id: case for case in sorted(current, key=lambda case: (case.decided, case.id))}

    def as_written(self, md5s: set[str]) -> Edition:
        """An id depends on the slips that came before, so all of them are needed to tell it."""
        shown = Term(self.all_prints)
        shown.found = {
            self.ids[each.md5]: replace(each.cases[0], id=self.ids[each.md5])
            for each in self.all_prints
            if each.md5 in md5s
        }
        return shown

    def source(self, case: Case) -> Print:
        return self._sources[case.id]

    def find_successors(self, volumes: Iterable[Edition]) -> dict[str, str]:
        """Cases are compared both as found and as corrected, so that a correction never parts them."""
        paged: dict[str, list[Case]] = {}
        for edition in volumes:
            for case in (*edition.found.values(), *edition.cases.values()):
                paged.setdefault(case.decided, []).append(case)
        successors = {}
        for slip in (*self.cases.values(), *self.found.values()):
            fitting = [case for case in paged.get(slip.decided, []) if slip.decided and _succeeds(case, slip)]
            if fitting and slip.id not in successors:
                successors[slip.id] = max(fitting, key=lambda case: _likeness(case, slip)).id
        return successors

    @cached_property
    def _singles_in_use(self) -> set[str]:
        return {each.md5 for id_, each in self._sources.items() if id_ not in self.successors}

    def _choose(self, prints: Sequence[Print]) -> None:
        for each in prints:
            [case] = each.cases
            same = next((id_ for id_, other in self.found.items() if _is_same_text(case, other)), None)
            self.ids[each.md5] = id_ = same or self._free_id(case.id)
            if not same or each.revision >= self._sources[id_].revision:
                self.found[id_], self._sources[id_] = replace(case, id=id_), each
        self.prints = list(self._sources.values())

    def _misfits(self, cases: list[Case]) -> Iterator[tuple[Case, str]]:
        return iter(())


def edition_of(
    prints: Sequence[Print],
    corrections: Sequence[Correction] = (),
    successors: Mapping[str, str] | None = None,
) -> Edition:
    return (
        Term(prints, corrections, successors) if is_term(prints[0].volume) else Edition(prints, corrections)
    )


def passed_on(
    corrections: Iterable[Correction], successors: Mapping[str, str], volume: int
) -> Iterator[Correction]:
    """What was corrected in slips, as corrections of the volume's cases that have taken their places."""
    for each in corrections:
        heir = successors.get(each.case_id, "")
        values = {name: value for name, value in each.values.items() if name in _LASTING}
        if values and volume_of(heir) == volume:
            yield replace(each, case_id=heir, values=values, sheet=None)


def _is_same_text(one: Case, other: Case) -> bool:
    """Two Justices who write about one order may each have a file, and neither replaces the other."""
    authors = [{writing.author for writing in case.writings} - {None} for case in (one, other)]
    is_same_decision = one.decided == other.decided and _share_docket(one, other)
    return is_same_decision and bool(authors[0] & authors[1] or not all(authors))


def _share_docket(one: Case, other: Case) -> bool:
    return one.docket in other.dockets or other.docket in one.dockets


def _succeeds(case: Case, slip: Case) -> bool:
    """What has a syllabus is never printed among the orders, though an order may share its docket and day."""
    has_syllabus = any(writing.kind == "syllabus" for writing in slip.writings)
    return _share_docket(case, slip) and not (has_syllabus and case.kind == "TABLE")


def _likeness(case: Case, slip: Case) -> tuple[bool, bool, bool]:
    return case.kind != "TABLE", bool(case.writings), case.docket == slip.docket
