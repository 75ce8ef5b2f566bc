"""What neither parser reads of a pptx file."""

from collections.abc import Iterator

from extractors.formats.office.package import Package, resolve
from extractors.text.markup import text_of


def margins_of_notes(package: Package) -> Iterator[list[str]]:
    """For each slide, the header and footer of its notes page."""
    main = package.related("", "officeDocument")
    targets = {link.get("Id"): link.get("Target", "") for link in package.relationships(main)}
    for slide in package.xml(main).iterfind("{*}sldIdLst/{*}sldId"):
        key = next((str(value) for name, value in slide.items() if str(name).endswith("}id")), None)
        notes = package.xml(package.related(resolve(main, targets.get(key, "")), "notesSlide"))
        yield [
            text_of(shape.find("{*}txBody"))
            for shape in notes.iter("{*}sp")
            if any(holder.get("type") in ("hdr", "ftr") for holder in shape.iter("{*}ph"))
        ]
