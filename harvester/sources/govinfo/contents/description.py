"""Lays what MODS says over a package and its files."""

from typing import Any

from extractors.govinfo import mods
from extractors.govinfo.premis import RECORDS, place_of
from extractors.model import Document
from harvester.items import Description, Job
from harvester.sources.govinfo.committees import known_key
from harvester.sources.govinfo.contents.renditions import repeated_pages, searched_files
from harvester.sources.govinfo.packages import said_by_id


def describe_package(job: Job, package: Document, record: mods.Mods | None) -> None:
    entry = job.entry
    from_id = said_by_id(entry.key)
    listed = entry.listed.get("metadata", {}).get("committee", [])
    parts = {place: part for part in record.parts for place in part.files} if record else {}
    files = searched_files(package.members, parts)
    searched, repeated = {file.name for file in files}, repeated_pages(files)
    if record:
        _apply(job.descriptions.setdefault(entry.id, Description()), record.package, from_id, [])
    for member in package.members:
        place = place_of(member.name)
        for record_id, _, _ in member.walk(f"{entry.id}!/{member.name}"):
            job.descriptions.setdefault(record_id, Description()).searchable = member.name in searched
        description = job.descriptions[f"{entry.id}!/{member.name}"]
        description.repeated_pages = repeated.get(member.name, frozenset())
        if record and place not in RECORDS:
            _apply(description, parts.get(place, record.package), from_id, listed)


def _apply(to: Description, said: mods.Description, from_id: dict[str, Any], listed: Any) -> None:
    to.title, to.date = said.title, said.date
    to.metadata |= said.metadata | from_id
    # A list of addresses may have a column of this name.
    keys = [*(listed if isinstance(listed, list) else []), *filter(None, map(known_key, said.committees))]
    if keys:
        to.metadata["committee"] = list(dict.fromkeys(keys))
