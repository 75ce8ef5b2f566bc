"""The MODS record of a volume of the U.S. Reports, which lists a granule for each case."""

import re
from dataclasses import dataclass

from extractors.errors import ExtractionError
from extractors.govinfo.mods import path_in_package
from extractors.text.markup import Element, local_name, parse_xml, text_of

_CITATION = re.compile(r"(\d{1,3}) U\. ?S\. (?:\([^)]*\) )?(\d{1,4}|[ivxlcdm]+)", re.I)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True, slots=True)
class Granule:
    id: str
    # CASE, FRONTMATTER or BACKMATTER.
    kind: str
    title: str
    # Its PDF's place in the package's folder.
    file: str | None
    # As printed. Only a case has one.
    first_page: str
    # Among the cases that start on that page.
    position: int
    argued: str
    # A day, or only a year.
    decided: str


def read_granules(data: bytes) -> list[Granule]:
    root = parse_xml(data)
    if local_name(root) != "mods":
        raise ExtractionError(f"not a MODS record: its root element is <{local_name(root)}>")
    granules = map(_granule, root.iterfind(".//{*}relatedItem[@type='constituent']"))
    return [each for each in granules if each.id]


def _granule(item: Element) -> Granule:
    def field(name: str) -> str:
        return _text(item, f"{{*}}extension/{{*}}{name}")

    kind, position = field("granuleClass").upper(), field("pagePosition")
    cited = _CITATION.match(field("usCitation"))
    return Granule(
        id=field("accessId"),
        kind=kind,
        title=_text(item, "{*}titleInfo/{*}title").replace("&(and)", "&"),
        file=path_in_package(_text(item, "{*}location/{*}url[@displayLabel='PDF rendition']")),
        first_page=(cited[2].lower() if cited else field("reportNumber")) if kind == "CASE" else "",
        position=int(position) if re.fullmatch(r"[0-9]{1,3}", position) else 1,
        argued=day if _DAY.fullmatch(day := _date(item, "dateArgument")) else "",
        decided=_date(item, "decisionDate"),
    )


def _date(item: Element, name: str) -> str:
    """A date that is marked `notSpecified` is given as the first of January, and tells only the year."""
    element = item.find(f"{{*}}extension/{{*}}{name}")
    if element is None or not (day := _DAY.match(text_of(element))):
        return ""
    return day[0][:4] if element.get("notSpecified") else day[0]


def _text(item: Element, path: str) -> str:
    element = item.find(path)
    return "" if element is None else text_of(element)
