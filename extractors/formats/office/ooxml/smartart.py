"""The text of the SmartArt on an xlsx file's sheets, which neither parser reads."""

from collections.abc import Iterator

from extractors.formats.office.package import Package
from extractors.text.markup import text_of


def smartart_by_sheet(package: Package) -> Iterator[list[str]]:
    """For each sheet, the paragraphs of its SmartArt."""
    if not any("diagrams/" in name for name in package.names):
        return
    main = package.related("", "officeDocument")
    for sheet in package.targets(main, package.xml(main).iterfind("{*}sheets/{*}sheet")):
        drawings = package.all_related(sheet, "drawing")
        diagrams = (name for drawing in drawings for name in package.all_related(drawing, "diagramData"))
        yield [text_of(paragraph) for name in diagrams for paragraph in package.xml(name).iter("{*}p")]
