"""What neither parser reads of a presentation."""

import struct
from collections.abc import Iterator

from extractors.formats.office.ole import Storage
from extractors.formats.office.package import Package
from extractors.text.markup import text_of

# The kinds of record in a ppt file (MS-PPT).
_SLIDE_PLACE, _STRING, _SLIDE_LIST, _COMMENT = 0x03F3, 0x0FBA, 0x0FF0, 0x2EE0
_TAGS = (0x1388, 0x138A, 0x138B)
_HEADER = struct.Struct("<HHI")
_COMMENT_START = struct.pack("<HH", 0x000F, _COMMENT)


def margins_of_notes(package: Package) -> Iterator[list[str]]:
    """For each slide, the header and footer of its notes page."""
    main = package.related("", "officeDocument")
    for slide in package.targets(main, package.xml(main).iterfind("{*}sldIdLst/{*}sldId")):
        notes = package.xml(package.related(slide, "notesSlide"))
        yield [
            text_of(shape.find("{*}txBody"))
            for shape in notes.iter("{*}sp")
            if any(holder.get("type") in ("hdr", "ftr") for holder in shape.iter("{*}ph"))
        ]


def comments_by_slide(storage: Storage) -> Iterator[list[str]]:
    """Of a ppt file. Its stream keeps earlier states too, so only the slides of the last one are visited."""
    data = storage.read("powerpoint document")
    if _COMMENT_START not in data:
        return
    places, document_id = _last_state(data, _integer(storage.read("current user"), 16))
    for instance, slides in _children(_content_at(data, places.get(document_id)), _SLIDE_LIST):
        # The other lists are of masters and notes.
        if instance == 0:
            for _, slide in _children(slides, _SLIDE_PLACE):
                yield list(_comments(_content_at(data, places.get(_integer(slide, 0)))))


def _last_state(data: bytes, place: int) -> tuple[dict[int, int], int]:
    """Where each object lies, and the document's id. Each saved edit points to the one before it."""
    places: dict[int, int] = {}
    document_id = _integer(_content_at(data, place), 16)
    while place:
        edit = _content_at(data, place)
        directory, start = _content_at(data, _integer(edit, 12)), 0
        while start < len(directory):
            count, first = divmod(_integer(directory, start), 1 << 20)
            for offset in range(count):
                places.setdefault(first + offset, _integer(directory, start + 4 + 4 * offset))
            start += 4 + 4 * count
        earlier = _integer(edit, 8)
        place = earlier if earlier < place else 0
    return places, document_id


def _comments(content: bytes) -> Iterator[str]:
    for kind in _TAGS:
        for _, tag in _children(content, kind):
            yield from _comments(tag)
    for _, comment in _children(content, _COMMENT):
        strings = {
            number: text.decode("utf-16-le", "replace") for number, text in _children(comment, _STRING)
        }
        author, text = strings.get(0), strings.get(1, "")
        yield f"Comment by {author}: {text}" if author else text


def _children(content: bytes, wanted: int) -> Iterator[tuple[int, bytes]]:
    """The instance number and content of each record of that kind."""
    place = 0
    while place + _HEADER.size <= len(content):
        version, kind, size = _HEADER.unpack_from(content, place)
        if kind == wanted:
            yield version >> 4, _content_at(content, place)
        place += _HEADER.size + size


def _content_at(data: bytes, place: int | None) -> bytes:
    if place is None:
        return b""
    start = place + _HEADER.size
    return data[start : start + _integer(data, place + 4)]


def _integer(data: bytes, place: int) -> int:
    return int.from_bytes(data[place : place + 4], "little")
