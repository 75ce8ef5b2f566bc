"""Pictures."""

from functools import partial

from extractors.types.endings import end_mark
from extractors.types.registry import Format

_scan = partial(Format, reader="extractors.formats.image", paged=True)

FORMATS = [
    _scan("image/png", ("png",), aliases=("image/x-png",), ending=end_mark(rb"IEND.{4}")),
    _scan(
        "image/jpeg", ("jpg", "jpeg"), aliases=("image/pjpeg",), ending=end_mark(rb"\xff\xd9(?!.*\xff\xda)")
    ),
    _scan("image/tiff", ("tif", "tiff")),
    Format("image/gif", ("gif",), ending=end_mark(rb"\0;\0*\Z")),
    Format("image/bmp", ("bmp",), aliases=("image/x-ms-bmp",)),
    Format("image/webp", ("webp",)),
    Format("image/jp2", ("jp2",)),
]
