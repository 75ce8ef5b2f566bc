"""The sheets that a run leaves for the operator."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from extractors.files import replacing
from extractors.sheets import SheetWriter
from extractors.theses.departments import Department, Departments, is_legible
from extractors.theses.words import words_of
from harvester.triage.theses import Thesis

TRIAGE_COLUMNS = (
    *("id", "file", "department", "handle", "page", "evidence", "status", "reason", "record"),
    *("restriction", "supplements"),
)
NAME_COLUMNS = ("department", "handle", "count", "spellings", "examples")
MARC_COLUMNS = ("problem", "id", "file", "detail")
_EXAMPLES = 3


def write_sheet(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    with replacing(path, durable=True) as draft, SheetWriter(draft, columns) as sheet:
        for row in rows:
            sheet.write(row)


def triage_row(thesis: Thesis) -> dict[str, object]:
    verdict = thesis.verdict
    reasons = {"imported": f"imported as {thesis.imported_as}", "held": f"restricted: {thesis.restriction}"}
    return {
        "id": thesis.id,
        "file": thesis.file,
        "department": verdict.department and verdict.department.name,
        "handle": verdict.department and verdict.department.handle,
        "page": verdict.page,
        "evidence": verdict.evidence,
        "status": thesis.status,
        "reason": reasons.get(thesis.status, verdict.doubt),
        "record": thesis.record and thesis.record.control_number,
        "restriction": thesis.restriction,
        "supplements": len(thesis.supplements),
    }


def unmatched_names(theses: Iterable[Thesis]) -> list[dict[str, object]]:
    """The names without a handle, most frequent first. Spellings that one handle would cover share a row."""
    ids: dict[str, list[str]] = {}
    for thesis in theses:
        if thesis.verdict.unmatched:
            ids.setdefault(thesis.verdict.unmatched, []).append(thesis.id)
    heads = Departments()
    groups: dict[str, list[str]] = {}
    for name in sorted(
        ids, key=lambda name: (-len(ids[name]), not is_legible(words_of(name)), name.isupper())
    ):
        head = heads.named(name)
        if head is None:
            head = Department(name)
            heads.add(head)
        groups.setdefault(head.name, []).append(name)
    counts = Counter({head: sum(len(ids[name]) for name in names) for head, names in groups.items()})
    return [
        {
            "department": head,
            "count": count,
            "spellings": "; ".join(groups[head][1:]),
            "examples": "; ".join(ids[head][:_EXAMPLES]),
        }
        for head, count in counts.most_common()
    ]
