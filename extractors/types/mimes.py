"""The types that Harvester knows by name. The machine's own mime.types is never consulted: it varies."""

PDF = "application/pdf"
DOC = "application/msword"
XLS = "application/vnd.ms-excel"
PPT = "application/vnd.ms-powerpoint"
MSG = "application/vnd.ms-outlook"
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
PPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
XLSB = "application/vnd.ms-excel.sheet.binary.macroenabled.12"
ODT = "application/vnd.oasis.opendocument.text"
ODS = "application/vnd.oasis.opendocument.spreadsheet"
ODP = "application/vnd.oasis.opendocument.presentation"
RTF = "application/rtf"
WORDPERFECT = "application/vnd.wordperfect"
POSTSCRIPT = "application/postscript"
EPUB = "application/epub+zip"
HTML = "text/html"
XHTML = "application/xhtml+xml"
XML = "application/xml"
RSS = "application/rss+xml"
ATOM = "application/atom+xml"
SVG = "image/svg+xml"
JSON = "application/json"
TEXT = "text/plain"
CSV = "text/csv"
TSV = "text/tab-separated-values"
MARKDOWN = "text/markdown"
LATEX = "application/x-tex"
EML = "message/rfc822"
MBOX = "application/mbox"
ZIP = "application/zip"
TAR = "application/x-tar"
GZIP = "application/gzip"
BZIP2 = "application/x-bzip2"
XZ = "application/x-xz"
RAR = "application/vnd.rar"
SEVEN_ZIP = "application/x-7z-compressed"
# Microsoft's compound file, of no kind that we know; and one that wraps a password-locked docx, xlsx or pptx.
OLE = "application/x-ole-storage"
LOCKED_OFFICE = "application/encrypted"
EMPTY = "application/x-empty"
UNKNOWN = "application/octet-stream"

# The usual extension comes first.
EXTENSIONS = {
    PDF: "pdf",
    DOC: "doc dot",
    XLS: "xls xlt",
    PPT: "ppt pps",
    MSG: "msg",
    DOCX: "docx docm dotx dotm",
    XLSX: "xlsx xlsm xltx xltm",
    PPTX: "pptx pptm ppsx ppsm potx",
    XLSB: "xlsb",
    ODT: "odt ott",
    ODS: "ods ots",
    ODP: "odp otp",
    RTF: "rtf",
    WORDPERFECT: "wpd",
    POSTSCRIPT: "ps eps",
    EPUB: "epub",
    HTML: "html htm",
    XHTML: "xhtml",
    XML: "xml",
    RSS: "rss",
    ATOM: "atom",
    SVG: "svg",
    JSON: "json",
    TEXT: "txt",
    CSV: "csv",
    TSV: "tsv",
    MARKDOWN: "md markdown",
    LATEX: "tex",
    EML: "eml mht mhtml",
    MBOX: "mbox",
    ZIP: "zip",
    TAR: "tar",
    GZIP: "gz tgz",
    BZIP2: "bz2 tbz2",
    XZ: "xz txz",
    RAR: "rar",
    SEVEN_ZIP: "7z",
    "image/png": "png",
    "image/jpeg": "jpg jpeg",
    "image/tiff": "tif tiff",
    "image/gif": "gif",
    "image/bmp": "bmp",
    "image/webp": "webp",
    "image/jp2": "jp2",
    "audio/mpeg": "mp3",
    "audio/x-wav": "wav",
    "video/mp4": "mp4",
}
BY_EXTENSION = {extension: mime for mime, names in EXTENSIONS.items() for extension in names.split()}

_OTHER_NAMES = {
    PDF: "application/x-pdf application/acrobat application/vnd.pdf text/pdf text/x-pdf image/pdf",
    DOC: "application/vnd.ms-word application/x-msword application/ms-word application/word",
    XLS: "application/msexcel application/x-msexcel application/excel application/x-excel",
    PPT: "application/mspowerpoint application/powerpoint application/x-mspowerpoint",
    DOCX: "application/vnd.ms-word.document.macroenabled.12 application/vnd.ms-word.document.12",
    XLSX: "application/vnd.ms-excel.sheet.macroenabled.12",
    PPTX: "application/vnd.ms-powerpoint.presentation.macroenabled.12 "
    "application/vnd.openxmlformats-officedocument.presentationml.slideshow",
    RTF: "text/rtf application/x-rtf text/richtext",
    WORDPERFECT: "application/wordperfect application/wordperfect5.1",
    XML: "text/xml",
    JSON: "text/json",
    CSV: "text/comma-separated-values text/x-csv",
    MARKDOWN: "text/x-markdown",
    LATEX: "text/x-tex application/x-latex",
    ZIP: "application/x-zip application/x-zip-compressed multipart/x-zip",
    TAR: "application/x-gtar application/x-ustar",
    GZIP: "application/x-gzip application/x-compressed-tar application/x-gtar-compressed",
    RAR: "application/x-rar application/x-rar-compressed",
    OLE: "application/cdfv2 application/vnd.ms-office",
    "image/jpeg": "image/pjpeg",
    "image/png": "image/x-png",
    "image/bmp": "image/x-ms-bmp",
}
_ALIASES = {
    # Servers make up names such as application/docx and image/jpg.
    **{f"{kind}/{name}": mime for name, mime in BY_EXTENSION.items() for kind in ("application", "image")},
    **{alias: mime for mime, aliases in _OTHER_NAMES.items() for alias in aliases.split()},
}


def canonical(mime: str) -> str:
    """The one name that records use for a type, whatever its spelling and parameters."""
    name = mime.replace(",", ";").partition(";")[0].strip(" \t\"'").lower()
    return _ALIASES.get(name, name)
