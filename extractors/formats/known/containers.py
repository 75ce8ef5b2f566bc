"""Archives and compressed files."""

import bz2
import gzip
import lzma
from functools import partial

from extractors.types import mimes
from extractors.types.endings import compressed_end, end_mark, has_zip_directory
from extractors.types.registry import Format

_tar = partial(Format, reader="extractors.formats.containers.tar", family="a tar or compressed file")
_libarchive = partial(Format, reader="extractors.formats.containers.libarchive")

FORMATS = [
    Format(
        mimes.ZIP,
        ("zip",),
        reader="extractors.formats.containers.zip",
        family="a ZIP archive",
        aliases=("application/x-zip", "application/x-zip-compressed", "multipart/x-zip"),
        ending=has_zip_directory,
    ),
    _tar(
        mimes.TAR,
        ("tar",),
        aliases=("application/x-gtar", "application/x-ustar"),
        ending=end_mark(rb"\0{512}\Z"),
    ),
    _tar(
        mimes.GZIP,
        ("gz", "tgz"),
        aliases=("application/x-gzip", "application/x-compressed-tar", "application/x-gtar-compressed"),
        ending=compressed_end(gzip.open),
    ),
    _tar(mimes.BZIP2, ("bz2", "tbz2"), ending=compressed_end(bz2.open)),
    _tar(mimes.XZ, ("xz", "txz"), ending=compressed_end(lzma.open)),
    _libarchive(
        mimes.RAR,
        ("rar",),
        family="a RAR archive",
        aliases=("application/x-rar", "application/x-rar-compressed"),
    ),
    _libarchive(mimes.SEVEN_ZIP, ("7z",), family="a 7z archive"),
]
