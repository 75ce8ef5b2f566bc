"""What lies on top of a page: links, comments, filled-in forms and attached files."""

import ctypes
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from extractors.errors import ExtractionError
from extractors.formats.containers.unpacking import Unpacker
from extractors.formats.pdf.document import DamagedPageError, Pdf
from extractors.formats.pdf.native.pdfium import Handle, raw, read_bytes, read_string
from extractors.options import MIB

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
# An embedded stream need not state its type, and Acrobat gives some only their parameters.
_SIGNS_OF_A_FILE = (re.compile(rb"/EmbeddedFile(?!s)"), re.compile(rb"/Params\b"))
# Acrobat Distiller files its own settings among the attachments.
_NOT_A_DOCUMENT = ".joboptions"


class Annotations:
    """Reads the annotations of one document's pages. Close it before the document."""

    def __init__(self, pdf: Pdf) -> None:
        self._pdf = pdf

    def read(self, page: Handle) -> tuple[str, list[str]]:
        """The comments and form fields, one to a line, and the addresses of links."""
        texts, links = [], []
        for kind, annotation in _each(page):
            if kind == raw.FPDF_ANNOT_LINK:
                links.append(self._address(annotation))
            elif raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
                continue
            elif kind == raw.FPDF_ANNOT_WIDGET:
                texts.append(self._field(annotation))
            elif kind != raw.FPDF_ANNOT_POPUP:
                texts.append(_string(annotation, b"Contents"))
        return "\n".join(dict.fromkeys(filter(None, texts))), list(filter(None, links))

    def close(self) -> None:
        if "form" in vars(self):
            raw.FPDFDOC_ExitFormFillEnvironment(self.form)

    @cached_property
    def form(self) -> Handle:
        # PDFium keeps a pointer to this.
        self._callbacks = raw.FPDF_FORMFILLINFO(version=1)
        return raw.FPDFDOC_InitFormFillEnvironment(self._pdf.handle, self._callbacks)

    def _address(self, annotation: Handle) -> str:
        action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
        address = read_bytes(raw.FPDFAction_GetURIPath, self._pdf.handle, action) if action else b""
        return address.rstrip(b"\0").decode(errors="replace")

    def _field(self, widget: Handle) -> str:
        kind = raw.FPDFAnnot_GetFormFieldType(self.form, widget)
        if kind in _BOXES:
            value = _string(widget, b"AS")
        else:
            value = read_string(raw.FPDFAnnot_GetFormFieldValue, self.form, widget).strip() or _string(
                widget, b"V"
            )
        if not value or (kind in _BOXES and value == "Off"):
            return ""
        names = (raw.FPDFAnnot_GetFormFieldAlternateName, raw.FPDFAnnot_GetFormFieldName)
        name = next(filter(None, (read_string(getter, self.form, widget).strip() for getter in names)), "")
        return f"{name.rstrip(':')}: {value}" if name else value


def unpack_attachments(pdf: Pdf, file: Path, unpacker: Unpacker) -> None:
    listed = raw.FPDFDoc_GetAttachmentCount(pdf.handle)
    for index in range(listed):
        _unpack(raw.FPDFDoc_GetAttachment(pdf.handle, index), unpacker)
    if not _may_hold_more(file, listed):
        return
    for number in range(1, pdf.page_count + 1):
        try:
            with pdf.page(number) as page:
                for kind, annotation in _each(page):
                    if kind == raw.FPDF_ANNOT_FILEATTACHMENT:
                        _unpack(raw.FPDFAnnot_GetFileAttachment(annotation), unpacker)
        except DamagedPageError:
            continue  # It is reported when its text is read.


def _may_hold_more(file: Path, listed: int) -> bool:
    """Loading every page is slow, so first count the embedded streams, whose heads are never compressed."""
    found = dict.fromkeys(_SIGNS_OF_A_FILE, 0)
    with file.open("rb") as stream:
        # Reading on to the end of a line keeps a name in one piece.
        while chunk := stream.read(MIB) + stream.readline(MIB):
            for sign in found:
                found[sign] += len(sign.findall(chunk))
            if max(found.values()) > listed or b"/FileAttachment" in chunk:
                return True
    return False


def _unpack(attachment: Handle, unpacker: Unpacker) -> None:
    name = read_string(raw.FPDFAttachment_GetName, attachment) or "attachment"
    if name.endswith(_NOT_A_DOCUMENT):
        return
    size = ctypes.c_ulong()
    if not raw.FPDFAttachment_GetFile(attachment, None, 0, size):
        unpacker.add_problem(name, ExtractionError("The PDF names this attachment, but does not hold it."))
        return
    unpacker.add(name, _contents(attachment, size.value), size.value)


def _contents(attachment: Handle, size: int) -> Iterator[bytes]:
    """Lazy, so that a file over the limit is not copied."""
    buffer = ctypes.create_string_buffer(size)
    raw.FPDFAttachment_GetFile(attachment, buffer, size, ctypes.c_ulong())
    yield buffer.raw


def _each(page: Handle) -> Iterator[tuple[int, Handle]]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            yield raw.FPDFAnnot_GetSubtype(annotation), annotation
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _string(annotation: Handle, key: bytes) -> str:
    return read_string(raw.FPDFAnnot_GetStringValue, annotation, key).strip()
