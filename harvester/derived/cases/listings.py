"""What the listing of a file says about its case."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from extractors.usreports.pages.known import Known


def may_hold_cases(listed: Mapping[str, Any]) -> bool:
    """govinfo tells the front and back matter of a volume from its cases."""
    return bool((listed.get("metadata") or {}).get("granule_class", "CASE") == "CASE")


def known(listed: Mapping[str, Any], of_file: Known) -> Known:
    """A listing outranks the file's own name and title."""
    metadata, decided = listed.get("metadata") or {}, listed.get("date") or ""
    if "first_page" in metadata:
        return Known(
            volume=metadata["volume"],
            page=str(metadata["first_page"]),
            position=metadata.get("page_position", 1),
            name=metadata.get("case_name", ""),
            argued=metadata.get("argued", ""),
            decided=decided,
        )
    if "dockets" in metadata:
        name = listed.get("title") or of_file.name
        return replace(of_file, name=name, dockets=tuple(metadata["dockets"]), decided=decided)
    return of_file
