"""Pictures, and the OCR that comes with them."""

import re
from functools import partial

from extractors.types import mimes
from extractors.types.endings import closes_page, closes_root, end_mark, has_zip_directory
from extractors.types.registry import WEB_PAGE, Format

# A folder of page images, packed by `scans.folder`, and the member that tells it from other ZIP files.
PAGE_IMAGES = "application/x-page-images+zip"
PAGE_IMAGES_MARK = "harvester-page-images"

_READERS = "extractors.formats.scans"
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|html|div)", re.I)
_HOCR_PAGE = re.compile(rb"""<div\s[^<>]*class=["']ocr_page["']""")

_scan = partial(Format, reader=f"{_READERS}.image", paged=True)


def _is_hocr(head: bytes) -> bool:
    return bool(_MARKUP.match(head) and _HOCR_PAGE.search(head))


PICTURES = [
    _scan("image/png", ("png",), aliases=("image/x-png",), ending=end_mark(rb"IEND.{4}")),
    _scan(
        "image/jpeg", ("jpg", "jpeg"), aliases=("image/pjpeg",), ending=end_mark(rb"\xff\xd9(?!.*\xff\xda)")
    ),
    _scan("image/tiff", ("tif", "tiff")),
    _scan("image/gif", ("gif",), ending=end_mark(rb"\0;\0*\Z")),
    _scan("image/bmp", ("bmp",), aliases=("image/x-ms-bmp",)),
    _scan("image/webp", ("webp",)),
    _scan("image/jp2", ("jp2",)),
    _scan("image/jpx", ("jpx", "jpf")),
    _scan("image/x-jp2-codestream", ("j2k", "j2c"), recognize=lambda head: head[:4] == b"\xff\x4f\xff\x51"),
]
FORMATS = [
    *PICTURES,
    Format(
        PAGE_IMAGES,
        ("zip",),
        reader=f"{_READERS}.folder",
        paged=True,
        family="a folder of page images",
        also_fits=(mimes.ZIP,),
        ending=has_zip_directory,
        zip_member=PAGE_IMAGES_MARK,
    ),
    Format(
        "application/alto+xml",
        ("xml",),
        reader=f"{_READERS}.alto",
        also_fits=(mimes.XML,),
        ending=closes_root,
        xml_root="alto",
    ),
    Format(
        "text/vnd.hocr+html",
        ("hocr",),
        reader=f"{_READERS}.hocr",
        family=WEB_PAGE,
        also_fits=(mimes.XML,),
        ending=closes_page,
        recognize=_is_hocr,
    ),
]
