"""Builds small files of each format, and looks into what was read."""

import io
import tarfile

from extractors.types import mimes
from tests.support import zipped

_OOXML = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_OOXML}/officeDocument/2006/relationships"
_CORE = (
    f'<cp:coreProperties xmlns:cp="{_OOXML}/package/2006/metadata/core-properties" '
    'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:t="http://purl.org/dc/terms/">'
    "<dc:title>Tide tables</dc:title><dc:creator>Zoë Marsh</dc:creator>"
    "<t:created>2020-01-02T03:04:05Z</t:created><t:modified>2021-02-03T04:05:06Z</t:modified>"
    "</cp:coreProperties>"
)
_ODF = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {"o": "office", "x": "text", "t": "table", "d": "drawing", "m": "meta"}.items()
)
_ODF += ' xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xlink="http://www.w3.org/1999/xlink"'


def texts(document):
    return [page.text for page in document.content.pages]


def members(document):
    """The text of everything nested, or the reason why there is none, by path."""
    _, *nested = document.walk("")
    return {path[2:]: each.reason or "\n".join(texts(each)) for path, _, each in nested}


def tarred(parts, compression=""):
    """A part is its bytes, or the target of a symbolic link."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, data in parts.items():
            entry = tarfile.TarInfo(name)
            if isinstance(data, str):
                entry.type, entry.linkname, data = tarfile.SYMTYPE, data, b""
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def docx(body, parts=None, links=()):
    word = f"{_OOXML}/wordprocessingml/2006/main"
    document = (
        f'<document xmlns="{word}" xmlns:w="{word}" xmlns:r="{_RELATIONS}"><body>{body}</body></document>'
    )
    links = [("hyperlink", "https://example.org/tides"), *links]
    return _ooxml(mimes.DOCX, "word/document.xml", document, links, parts or {})


def word_paragraph(text):
    return f"<p><r><t>{text}</t></r></p>"


def xlsx(sheets, others=None):
    namespace = f'xmlns="{_OOXML}/spreadsheetml/2006/main"'
    listed, parts = "", {}
    for number, (name, rows) in enumerate(sheets.items(), 1):
        listed += f'<sheet name="{name}" sheetId="{number}" r:id="r{number}"/>'
        cells = "".join(_row(index, row) for index, row in enumerate(rows, 1))
        parts[f"xl/sheet{number}.xml"] = f"<worksheet {namespace}><sheetData>{cells}</sheetData></worksheet>"
    workbook = f'<workbook {namespace} xmlns:r="{_RELATIONS}"><sheets>{listed}</sheets></workbook>'
    links = [("worksheet", name.removeprefix("xl/")) for name in parts]
    return _ooxml(mimes.XLSX, "xl/workbook.xml", workbook, links, parts | (others or {}))


def pptx(slides):
    namespaces = f'xmlns="{_OOXML}/presentationml/2006/main" xmlns:a="{_OOXML}/drawingml/2006/main"'
    listed, parts = "", {}
    for number, text in enumerate(slides, 1):
        listed += f'<sldId id="{255 + number}" r:id="r{number}"/>'
        shape = f"<sp><txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></txBody></sp>" if text else ""
        parts[f"ppt/slide{number}.xml"] = f"<sld {namespaces}><cSld><spTree>{shape}</spTree></cSld></sld>"
    main = f'<presentation {namespaces} xmlns:r="{_RELATIONS}"><sldIdLst>{listed}</sldIdLst></presentation>'
    links = [("slide", name.removeprefix("ppt/")) for name in parts]
    return _ooxml(mimes.PPTX, "ppt/presentation.xml", main, links, parts)


def opendocument(mime, body, parts=None):
    meta = (
        "<dc:title>Tide tables</dc:title><m:initial-creator>Zoë Marsh</m:initial-creator>"
        "<m:creation-date>2020-01-02T03:04:05Z</m:creation-date><dc:date>2021-02-03T04:05:06Z</dc:date>"
    )
    kind = mime.rpartition(".")[2]
    content = f"<o:document-content {_ODF}><o:body><o:{kind}>{body}</o:{kind}></o:body></o:document-content>"
    meta = f"<o:document-meta {_ODF}><o:meta>{meta}</o:meta></o:document-meta>"
    return zipped({"mimetype": mime, "content.xml": content, "meta.xml": meta, **(parts or {})})


def epub(chapters, parts=None):
    """The chapters are packed in the reverse of their reading order."""
    items = "".join(f'<item id="{name}" href="{name}.xhtml"/>' for name in chapters)
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    contents = (
        '<package xmlns:dc="http://purl.org/dc/elements/1.1/"><metadata><dc:title>Tide tables</dc:title>'
        "<dc:creator>Zoë Marsh</dc:creator><dc:date>2020-01-02</dc:date><dc:language>ja-JP</dc:language>"
        f"</metadata><manifest>{items}</manifest><spine>{spine}</spine></package>"
    )
    pages = {
        f"book/{name}.xhtml": f"<html><head><title/></head><body><p>{text}</p></body></html>"
        for name, text in reversed(chapters.items())
    }
    container = '<container><rootfile full-path="book/content.opf"/></container>'
    front = {"mimetype": mimes.EPUB, "META-INF/container.xml": container, "book/content.opf": contents}
    return zipped(front | pages | (parts or {}))


def _row(number, texts):
    cells = (
        f'<c r="{column}{number}" t="inlineStr"><is><t>{text}</t></is></c>'
        for column, text in zip("ABCDEFG", texts, strict=False)
        if text
    )
    return f'<row r="{number}">{"".join(cells)}</row>'


def _ooxml(mime, main, content, links, parts):
    folder, name = main.split("/")
    front = {
        "[Content_Types].xml": f'<Types xmlns="{_OOXML}/package/2006/content-types">'
        '<Default Extension="xml" ContentType="application/xml"/>'
        f'<Override PartName="/{main}" ContentType="{mime}.main+xml"/></Types>',
        "_rels/.rels": relationships([("officeDocument", main)]),
        "docProps/core.xml": _CORE,
        f"{folder}/_rels/{name}.rels": relationships(links),
    }
    return zipped({**front, main: content, **parts})


def relationships(links):
    listed = "".join(
        f'<Relationship Id="r{number}" Type="{_RELATIONS}/{kind}" Target="{target}" '
        f'TargetMode="{"External" if kind == "hyperlink" else "Internal"}"/>'
        for number, (kind, target) in enumerate(links, 1)
    )
    return f'<Relationships xmlns="{_OOXML}/package/2006/relationships">{listed}</Relationships>'
