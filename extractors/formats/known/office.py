"""The files of word processors, spreadsheets and presentation programs."""

from functools import partial

from extractors.types import mimes
from extractors.types.endings import end_mark, has_zip_directory
from extractors.types.registry import WORD_PROCESSOR, Format

_SPREADSHEET, _PRESENTATION = "a spreadsheet", "a presentation"
_MICROSOFT_TYPES = (mimes.DOC, mimes.DOCX, mimes.XLS, mimes.XLSX, mimes.XLSB, mimes.PPT, mimes.PPTX)
_MICROSOFT = "extractors.formats.office.microsoft"

_compound = partial(Format, reader=_MICROSOFT)
_zipped = partial(Format, also_fits=(mimes.ZIP,), ending=has_zip_directory)
_ooxml = partial(_zipped, reader=_MICROSOFT)
_opendocument = partial(_zipped, reader="extractors.formats.office.opendocument.reader")

FORMATS = [
    _compound(mimes.LOCKED_OFFICE, also_fits=_MICROSOFT_TYPES, ole_streams=("encryptedpackage",)),
    _compound(
        mimes.OLE,
        aliases=("application/cdfv2", "application/vnd.ms-office"),
        also_fits=(*_MICROSOFT_TYPES, mimes.MSG),
    ),
    _compound(
        mimes.DOC,
        ("doc", "dot"),
        family=WORD_PROCESSOR,
        aliases=(
            "application/vnd.ms-word",
            "application/x-msword",
            "application/ms-word",
            "application/word",
        ),
        ole_streams=("worddocument",),
    ),
    _compound(
        mimes.XLS,
        ("xls", "xlt"),
        family=_SPREADSHEET,
        aliases=("application/msexcel", "application/x-msexcel", "application/excel", "application/x-excel"),
        ole_streams=("workbook", "book"),
    ),
    _compound(
        mimes.PPT,
        ("ppt", "pps"),
        family=_PRESENTATION,
        aliases=("application/mspowerpoint", "application/powerpoint", "application/x-mspowerpoint"),
        ole_streams=("powerpoint document",),
    ),
    _ooxml(
        mimes.DOCX,
        ("docx", "docm", "dotx", "dotm"),
        family=WORD_PROCESSOR,
        aliases=("application/vnd.ms-word.document.macroenabled.12", "application/vnd.ms-word.document.12"),
        main_part=rb"(wordprocessingml|ms-word)\.[\w.]+\.main\+xml",
    ),
    _ooxml(
        mimes.XLSX,
        ("xlsx", "xlsm", "xltx", "xltm"),
        family=_SPREADSHEET,
        aliases=("application/vnd.ms-excel.sheet.macroenabled.12",),
        main_part=rb"(spreadsheetml|ms-excel)\.[\w.]+\.main\+xml",
    ),
    _ooxml(
        mimes.PPTX,
        ("pptx", "pptm", "ppsx", "ppsm", "potx"),
        family=_PRESENTATION,
        aliases=(
            "application/vnd.ms-powerpoint.presentation.macroenabled.12",
            "application/vnd.openxmlformats-officedocument.presentationml.slideshow",
        ),
        main_part=rb"(presentationml|ms-powerpoint)\.[\w.]+\.main\+xml",
    ),
    _ooxml(mimes.XLSB, ("xlsb",), family=_SPREADSHEET, zip_member="xl/workbook.bin"),
    _opendocument(mimes.ODT, ("odt", "ott"), family=WORD_PROCESSOR),
    _opendocument(mimes.ODS, ("ods", "ots"), family=_SPREADSHEET),
    _opendocument(mimes.ODP, ("odp", "otp"), family=_PRESENTATION),
    Format(
        mimes.RTF,
        ("rtf",),
        reader="extractors.formats.office.rtf.reader",
        family=WORD_PROCESSOR,
        aliases=("text/rtf", "application/x-rtf", "text/richtext"),
        also_fits=(mimes.TEXT,),
        ending=end_mark(rb"\}[\s\0]*\Z"),
    ),
    # Read as plain ZIP files, these would seem read although their text is lost.
    _zipped("application/vnd.apple.iwork", zip_member="index/document.iwa"),
    _zipped("application/vnd.ms-xpsdocument", ("xps", "oxps"), main_part=rb"xps-fixeddocumentsequence"),
    _zipped("application/vnd.ms-visio.drawing", ("vsdx",), main_part=rb"ms-visio\.[\w.]+\.main\+xml"),
]
