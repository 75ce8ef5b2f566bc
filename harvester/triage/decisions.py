"""What the operator tells a run: the departments, single placements, and what is already imported."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from extractors.errors import InputError
from extractors.files import folded_name, replacing
from extractors.sheets import Row, SheetWriter, read_sheet
from extractors.theses.departments import Department, Departments
from extractors.theses.words import words_of
from harvester.exports.dspace import parse_handle, read_map_file
from harvester.triage.theses import Thesis, distinct_id

_ALIASES = {
    "department": ("department name", "dept", "name", "unit"),
    "handle": ("collection handle", "collection"),
    "access": ("embargo",),
    "id": ("thesis", "file", "file name"),
}


def read_departments(path: Path) -> list[Department]:
    departments, seen = [], dict[tuple[str, ...], tuple[str, int]]()
    for row in read_sheet(path, ["department", "handle"], aliases=_ALIASES):
        name, handle = " ".join(row["department"].split()), _handle(row, path)
        if not words_of(name):
            if handle:
                raise InputError(f"{path}, line {row.line}: the handle {handle} needs a department's name.")
            continue
        earlier, line = seen.setdefault(words_of(name), (handle, row.line)) if handle else ("", 0)
        if earlier != handle:
            raise InputError(
                f"{path}, line {row.line}: {name!r} has the handle {handle}, "
                f"but {earlier} on line {line}. Keep one of them."
            )
        departments.append(Department(name, handle))
    return departments


def read_filled_in(unmatched: Path, list_file: Path, listed: Sequence[Department]) -> list[Department]:
    """Handles that were typed into unmatched.csv. They count, and stay there, until the list has them too."""
    if not unmatched.exists():
        return []
    is_the_list = list_file.exists() and unmatched.samefile(list_file)
    settled = {words_of(each.name) for each in listed if each.handle and not is_the_list}
    return [
        each for each in read_departments(unmatched) if each.handle and words_of(each.name) not in settled
    ]


def read_imported(paths: Sequence[Path], remembered: Path) -> dict[str, str]:
    """The items in these map files or folders of them, and in all that earlier runs were given."""
    imported = read_map_file(remembered) if remembered.exists() else {}
    for path in paths:
        for file in sorted(path.glob("[!.]*")) if path.is_dir() else [path]:
            imported |= read_map_file(file)
    if paths:
        with replacing(remembered, durable=True) as draft:
            draft.write_text("".join(f"{item} {handle}\n" for item, handle in imported.items()), "utf-8")
    return imported


@dataclass(frozen=True, slots=True)
class _Placement:
    department: Department | None
    cells: dict[str, str]


class Placements:
    """The operator's decisions on single theses. The sheet that keeps them also asks for the next."""

    def __init__(self, theses: Sequence[Thesis], departments: Departments) -> None:
        self._departments = departments
        self._placed: dict[str, _Placement] = {}
        self._access: dict[str, str] = {}
        self._ids: dict[str, set[str]] = {}
        for thesis in theses:
            # A spreadsheet drops the leading zeros of a number, and may give it a decimal place.
            number = thesis.id.lstrip("0")
            names = [number, f"{number}.0", f"{number},0"] if thesis.id.isdecimal() else [number]
            for file in thesis.candidates or [thesis.file]:
                names += [file.stem, file.name, str(file), distinct_id(file)]
            for name in names:
                self._ids.setdefault(folded_name(name), set()).add(thesis.id)
        self._ids |= {folded_name(thesis.id): {thesis.id} for thesis in theses}

    def read(self, path: Path) -> list[str]:
        """Lay a sheet over those read before, and warn of each row that names no thesis of this run."""
        decided: dict[str, Department] = {}
        warnings = []
        for row in read_sheet(path, ["id"], ["department", "handle", "access"], aliases=_ALIASES):
            place = f"{path}, line {row.line}"
            if len(row.cells) == 1:
                raise InputError(f"{path} needs a column 'department', 'handle' or 'access' beside 'id'.")
            ids = self._ids.get(folded_name(row["id"]), set())
            thesis_id = min(ids) if len(ids) == 1 else row["id"]
            department = self._department(row, path)
            decides = department or row["access"]
            if decides and not thesis_id:
                raise InputError(f"{place}: the row names no thesis. Fill in an id from triage.csv.")
            if decides and len(ids) > 1:
                raise InputError(f"{place}: {thesis_id!r} names several files. Use an id from triage.csv.")
            if department and decided.setdefault(thesis_id, department).handle != department.handle:
                raise InputError(f"{place}: {thesis_id!r} is placed twice. Keep one of the rows.")
            if decides and not ids:
                warnings.append(f"{place}: no file of this run has the id {thesis_id!r}.")
            if row["access"]:
                self._access[thesis_id] = row["access"]
            if department or not self.department_of(thesis_id):
                self._placed[thesis_id] = _Placement(department, row.extras | row.cells | {"id": thesis_id})
        return warnings

    def department_of(self, thesis_id: str) -> Department | None:
        return self._placed[thesis_id].department if thesis_id in self._placed else None

    def access_of(self, thesis_id: str) -> str:
        return self._access.get(thesis_id, "")

    def write(self, path: Path, waiting: Iterable[Thesis]) -> None:
        rows = {
            thesis_id: placement.cells
            for thesis_id, placement in self._placed.items()
            if any(value for column, value in placement.cells.items() if column != "id")
        }
        for thesis in waiting:
            rows.setdefault(thesis.id, {"id": thesis.id})
        for thesis_id, access in self._access.items():
            rows.setdefault(thesis_id, {"id": thesis_id})["access"] = access
        columns = dict.fromkeys(
            ["id", "department", "handle", "access", *(name for row in rows.values() for name in row)]
        )
        with replacing(path, durable=True) as draft, SheetWriter(draft, list(columns)) as sheet:
            for row in rows.values():
                sheet.write(row)

    def _department(self, row: Row, path: Path) -> Department | None:
        name, handle = row["department"], _handle(row, path)
        if handle:
            return (
                Department(name, handle)
                if name
                else self._departments.with_handle(handle) or Department("", handle)
            )
        listed = self._departments.named(name)
        if name and not (listed and listed.handle):
            raise InputError(
                f"{path}, line {row.line}: {name!r} has no handle. "
                "Fill one in here, or list the department and give --departments."
            )
        return listed if name else None


def _handle(row: Row, path: Path) -> str:
    try:
        return parse_handle(row["handle"]) if row["handle"] else ""
    except ValueError as error:
        raise InputError(
            f"{path}, line {row.line}: {row['handle']!r} is no handle: {error}. "
            "If a spreadsheet took it for a date, format the column as text."
        ) from error
