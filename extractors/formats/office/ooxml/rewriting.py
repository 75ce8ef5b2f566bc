"""Rewrites as ordinary text what both parsers would misread or drop in an OOXML package.

That is symbols, equations, fields, text under ruby, inserted files, and formatted runs in cells.
"""

import copy
import io
import re
import zipfile

from lxml import etree

from extractors.formats.office.fields import drawn_by
from extractors.formats.office.ooxml.chunks import Chunks
from extractors.formats.office.package import Package
from extractors.text.equations import from_omml
from extractors.text.looks import Look, Shift
from extractors.text.markup import Element, attribute, local_name, text_of
from extractors.text.symbol_fonts import MENTION, as_drawn, sign_at

_WORD_PART = re.compile(r"word/(document|header|footer|footnotes|endnotes|comments)\d*\.xml", re.I)
_DRAWN_PART = re.compile(r"(ppt/(\w+/)?(notes)?slide|xl/drawings/drawing)\d*\.xml", re.I)
_COMMENTS_PART = re.compile(r"xl/comments\d*\.xml", re.I)
_STRINGS_PART = "xl/sharedstrings.xml"
_WORD_SIGNS = (b"sym ", b"oMath>", b"oMath ", b"ruby>", b"altChunk ")
_DRAWING_FIELD = re.compile(rb'[>"] ?(?:EQ|SYMBOL)[ <]', re.I)
_CELL_SIGNS = (b"<strike", b"<vertAlign")
# How UTF-8 begins the private characters of symbol fonts.
_PRIVATE_BYTES = re.compile(rb"\xef[\x80-\x83]|&#xF0", re.I)
_PRIVATE = range(0xF020, 0xF100)
_SHIFTS: dict[str, Shift] = {"superscript": "raised", "subscript": "lowered"}
_KEEP_SPACES = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}


def rewritten(package: Package, chunks: Chunks) -> bytes | None:
    """The package for the parsers. None if it needs no rewriting, as most do."""
    parts = {name: root for name in package.names if (root := _part(package, name, chunks)) is not None}
    if not parts:
        return None
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in dict.fromkeys(package.names):
            archive.writestr(name, etree.tostring(parts[name]) if name in parts else package.read(name))
    return buffer.getvalue()


def _part(package: Package, name: str, chunks: Chunks) -> Element | None:
    if _WORD_PART.fullmatch(name):
        data = package.read(name)
        if any(sign in data for sign in _WORD_SIGNS) or (b"instr" in data and _DRAWING_FIELD.search(data)):
            return _word_part(package, name, chunks)
    elif _DRAWN_PART.fullmatch(name):
        data = package.read(name)
        has_grouped_boxes = name.startswith("xl/") and b"grpSp>" in data
        if has_grouped_boxes or b"oMath" in data or _PRIVATE_BYTES.search(data):
            return _drawn_part(package.xml(name))
    elif name.lower() == _STRINGS_PART:
        data = package.read(name)
        if b"rPr>" in data and (MENTION.search(data) or any(sign in data for sign in _CELL_SIGNS)):
            return _strings_part(package.xml(name))
    elif _COMMENTS_PART.fullmatch(name) and b"commentPr" in package.read(name):
        # The numbers that place a comment would be taken for its text.
        root = package.xml(name)
        etree.strip_elements(root, "{*}commentPr")
        return root
    return None


def _word_part(package: Package, name: str, chunks: Chunks) -> Element:
    root = package.xml(name)
    for symbol in list(root.iter("{*}sym")):
        code = attribute(symbol, "char")
        if re.fullmatch("[0-9A-Fa-f]{1,4}", code) and int(code, 16) >= ord(" "):
            _replace_in_run(symbol, [_symbol_run(symbol, sign_at(int(code, 16), attribute(symbol, "font")))])
    _draw_fields(root)
    for ruby in list(root.iter("{*}ruby")):
        _replace_in_run(ruby, ruby.findall("{*}rubyBase/*"))
    for equation in _equations(root):
        _replace(equation, _run(root, _equation_text(equation)))
    inserted = list(root.iter("{*}altChunk"))
    for chunk, target in zip(inserted, package.targets(name, inserted), strict=True):
        paragraph = _new(root, "p")
        paragraph.append(_run(root, chunks.text_for(target, local_name(_parent(chunk)) == "body")))
        _replace(chunk, paragraph)
    return root


def _draw_fields(root: Element) -> None:
    """Those that have no result of their own."""
    for field in list(root.iter("{*}fldSimple")):
        if not text_of(field) and (shown := drawn_by(attribute(field, "instr"))):
            _replace(field, _run(root, shown))
    instruction = ""
    for element in list(root.iter("{*}fldChar", "{*}instrText", "{*}t")):
        kind = attribute(element, "fldCharType")
        if local_name(element) == "instrText":
            instruction += element.text or ""
        elif kind != "separate":
            if kind == "end" and (shown := drawn_by(instruction)):
                _parent(element).addnext(_run(root, shown))
            instruction = ""


def _drawn_part(root: Element) -> Element:
    for run in root.iter("{*}r"):
        font, text = run.find("{*}rPr/{*}sym"), run.find("{*}t")
        if font is not None and text is not None and not (text.text or "").isascii():
            # This font is only for the private characters.
            signs = {code: as_drawn(chr(code), font.get("typeface", "")) for code in _PRIVATE}
            text.text = (text.text or "").translate(signs)
    if local_name(root) == "wsDr":
        # On a sheet, the texts of a group's boxes would run together.
        for shape in root.findall(".//{*}grpSp/{*}sp"):
            etree.SubElement(root, _name(root, "absoluteAnchor")).append(shape)
    for choice in list(root.iter("{*}Choice")):
        # The fallback is a picture of the whole shape.
        if _equations(choice) and len(choice) == 1:
            _replace(_parent(choice), choice[0])
    for equation in _equations(root):
        wrapper = _parent(equation)
        _replace(wrapper, _run(_parent(wrapper), from_omml(equation)))
    return root


def _strings_part(root: Element) -> Element:
    for run in root.iter("{*}r"):
        properties, text = run.find("{*}rPr"), run.find("{*}t")
        if properties is not None and text is not None:
            stated = {local_name(each): each.get("val", "true") for each in properties}
            struck, shift = stated.get("strike") in ("true", "1"), _SHIFTS.get(stated.get("vertAlign", ""))
            text.text = Look(struck, shift, stated.get("rFont", "")).mark(text.text or "")
            run.remove(properties)
    return root


def _equations(root: Element) -> list[Element]:
    """Without those that are part of another."""
    kinds = ("{*}oMathPara", "{*}oMath")
    return [each for each in root.iter(*kinds) if next(each.iterancestors(*kinds), None) is None]


def _equation_text(equation: Element) -> str:
    """A space keeps it from a number that stands before it."""
    before = equation.getprevious()
    follows_digit = before is not None and "".join(map(str, before.itertext()))[-1:].isdigit()
    return f" {from_omml(equation)}" if follows_digit else from_omml(equation)


def _symbol_run(symbol: Element, sign: str) -> Element:
    """With the look of the symbol's run, but in an ordinary font, or it would be translated again."""
    run = _run(symbol, sign)
    own = _parent(symbol).find("{*}rPr")
    properties = _new(symbol, "rPr") if own is None else copy.deepcopy(own)
    etree.strip_elements(properties, "{*}rFonts")
    fonts = _new(symbol, "rFonts")
    for script in ("ascii", "hAnsi"):
        fonts.set(_name(symbol, script), "Times New Roman")
    properties.insert(0, fonts)
    run.insert(0, properties)
    return run


def _replace_in_run(element: Element, runs: list[Element]) -> None:
    """Splits the element's run, and puts `runs` between its halves."""
    run, rest = _parent(element), _new(element, "r")
    rest.extend([*map(copy.deepcopy, run.findall("{*}rPr")), *element.itersiblings()])
    run.remove(element)
    for each in reversed([*runs, rest]):
        run.addnext(each)


def _replace(old: Element, new: Element) -> None:
    _parent(old).replace(old, new)


def _run(relative: Element, text: str) -> Element:
    run = _new(relative, "r")
    etree.SubElement(run, _name(relative, "t"), _KEEP_SPACES).text = text
    return run


def _new(relative: Element, name: str) -> Element:
    return etree.Element(_name(relative, name))


def _name(relative: Element, name: str) -> str:
    """In the namespace of `relative`."""
    return etree.QName(etree.QName(relative).namespace, name).text


def _parent(element: Element) -> Element:
    return next(element.iterancestors())
