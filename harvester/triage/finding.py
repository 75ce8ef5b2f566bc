"""Which files of a delivery are theses, and which belong to one."""

import os
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from extractors.theses.records import numbers_in
from extractors.theses.submissions import Submission, read_submission
from harvester.triage.folders import SUFFIXES, is_of_one_thesis, main_candidates
from harvester.triage.theses import WORK_FOLDER, Thesis, distinct_id, plain_id

# Catalogue records, and what file managers leave behind.
_NO_CONTENT = ("*.mrc", "*.marc", "*.unx", "thumbs.db", "desktop.ini")


@dataclass(slots=True)
class Delivery:
    theses: list[Thesis] = field(default_factory=list)
    # Files that are neither a thesis nor part of one.
    other_files: int = 0
    # ProQuest's XML for which no thesis was found.
    strays: list[Submission] = field(default_factory=list)


def find_theses(paths: Sequence[Path], known: Container[str]) -> Delivery:
    """Each file is taken once. `known` has the ProQuest numbers of the MARC records."""
    files, folders = _list_files(paths)
    given = set(paths)
    beside = (xml for parent in {path.parent for path in given & set(files)} for xml in parent.iterdir())
    submissions = {file: found for file in {*files, *beside} if (found := read_submission(file))}
    delivery, taken = Delivery(), set[Path]()
    for folder, inside in folders.items():
        its_own = [submissions[file] for file in inside if file in submissions]
        if inside[0] in taken or not is_of_one_thesis(folder, inside, len(its_own), known):
            continue
        if content := [file for file in inside if file not in submissions and _is_content(file)]:
            taken.update(inside)
            delivery.theses.append(_from_folder(folder, content, its_own))
    for file in files:
        if file in taken or file in submissions:
            continue
        if file in given or file.suffix.lower() in SUFFIXES:
            delivery.theses.append(Thesis(file))
        else:
            delivery.other_files += 1
    places = {file: place for place, file in enumerate(files)}
    delivery.theses.sort(key=lambda thesis: places[thesis.file])
    _give_ids(delivery.theses)
    loose = [submissions[file] for file in sorted(submissions.keys() - taken)]
    delivery.strays = [each for each in _join(loose, delivery.theses) if each.file in places]
    return delivery


def _list_files(paths: Sequence[Path]) -> tuple[list[Path], dict[Path, list[Path]]]:
    """The files; and each folder that has a number in its name, outer ones first, with all that it holds."""
    files: dict[Path, Path] = {}
    folders = defaultdict[Path, list[Path]](list)
    for path in paths:
        is_numbered = bool(numbers_in(path.resolve().name))
        for file in _walk(path) if path.is_dir() else [path]:
            if files.setdefault(file.resolve(), file) is not file or file == path:
                continue
            for parent in reversed(file.relative_to(path).parents):
                if numbers_in(parent.name) if parent.name else is_numbered:
                    folders[path / parent].append(file)
    return list(files.values()), folders


def _is_content(file: Path) -> bool:
    return not any(map(Path(file.name.lower()).match, _NO_CONTENT))


def _from_folder(folder: Path, content: list[Path], submissions: list[Submission]) -> Thesis:
    candidates = main_candidates(folder, content, submissions)
    return Thesis(candidates[0], folder, content, candidates, submissions)


def _give_ids(theses: list[Thesis]) -> None:
    names = [plain_id(thesis.named_after) for thesis in theses]
    uses = Counter(map(str.casefold, names))
    for thesis, name in zip(theses, names, strict=True):
        thesis.id = name if uses[name.casefold()] == 1 else distinct_id(thesis.named_after)


def _join(submissions: list[Submission], theses: list[Thesis]) -> Iterator[Submission]:
    """Give each to every thesis that it may be about, and yield those that are about none."""
    by_name = defaultdict[str, list[Thesis]](list)
    for thesis in theses:
        for name in {thesis.file.name, thesis.file.stem, *numbers_in(thesis.id)}:
            by_name[name.casefold()].append(thesis)
    for each in submissions:
        stem = each.file.stem.casefold().removesuffix("_data")
        named = [*by_name[each.main_name.casefold()], *by_name[stem]]
        named = named or [thesis for number in numbers_in(stem) for thesis in by_name[number.casefold()]]
        near = [thesis for thesis in named if thesis.file.parent == each.file.parent]
        attached = (thesis for name in each.attachments for thesis in by_name[name.casefold()])
        about = [*(near or named), *(one for one in attached if one.file.is_relative_to(each.file.parent))]
        for thesis in about:
            if each not in thesis.submissions:
                thesis.submissions.append(each)
        if not named:
            yield each


def _walk(folder: Path) -> Iterator[Path]:
    entered = set()
    for parent, folders, names in os.walk(folder, onerror=_raise, followlinks=True):
        real = Path(parent).resolve()
        if real in entered or (WORK_FOLDER in folders and Path(parent) != folder):
            folders.clear()
            continue
        entered.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def _raise(error: OSError) -> None:
    raise error
