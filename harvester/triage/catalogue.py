"""Joins MARC records to files by ProQuest number."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from extractors.theses.marc import DamagedRecord, read_marc
from extractors.theses.records import ThesisRecord, numbers_in
from harvester.triage.theses import Thesis


class Catalogue:
    def __init__(self, files: Sequence[Path]) -> None:
        self.damaged: list[tuple[Path, DamagedRecord]] = []
        self._records: dict[object, ThesisRecord] = {}
        for file in files:
            for record in read_marc(file):
                if isinstance(record, DamagedRecord):
                    self.damaged.append((file, record))
                else:
                    # A record that is delivered again is a correction.
                    self._records[record.numbers[:1] or record] = record
        self._by_number = {number: record for record in self._records.values() for number in record.numbers}

    def __len__(self) -> int:
        return len(self._records)

    def __contains__(self, number: object) -> bool:
        return number in self._by_number

    def record_of(self, thesis: Thesis) -> ThesisRecord | None:
        """By the number in the file's name; else in its folder's name, or on its microfilm card."""
        folder = thesis.folder.resolve() if thesis.folder else thesis.file.parent
        for text in (thesis.file.stem, folder.name, thesis.findings.order_number or ""):
            records = {self._by_number[number] for number in numbers_in(text) if number in self._by_number}
            if len(records) == 1:
                return records.pop()
        return None

    def problems(self, theses: Sequence[Thesis]) -> Iterator[dict[str, object]]:
        for thesis in theses:
            if thesis.record is None:
                yield {"problem": "file without record", "id": thesis.id, "file": thesis.file}
        joined = {thesis.record for thesis in theses}
        for record in self._records.values():
            if record not in joined:
                yield {"problem": "record without file", "id": record.control_number, "detail": record.title}
        for file, damaged in self.damaged:
            detail = f"record {damaged.position}: {damaged.reason}"
            yield {"problem": "damaged record", "file": file, "detail": detail}
