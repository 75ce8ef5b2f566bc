"""OpenDocument files that are one XML document. Read as mere XML, they would lose what their styles mean."""

import re
from functools import partial
from pathlib import Path

from extractors.model import Content
from extractors.options import ReadOptions
from extractors.types import mimes
from extractors.types.endings import closes_root
from extractors.types.registry import PLAIN_TEXT, Format

_FLAT = "-flat-xml"
_ROOT = re.compile(rb"""[^<]{0,8}(?:<\?[^>]*>\s*)*<office:document\s[^>]*office:mimetype=["']([^"']*)""")


def _declares(mime: str, head: bytes) -> bool:
    root = _ROOT.match(head)
    return root is not None and root[1] == mime.encode()


FORMATS = [
    Format(
        mime + _FLAT,
        (extension,),
        reader=__name__,
        family=PLAIN_TEXT,
        ending=closes_root,
        recognize=partial(_declares, mime),
    )
    for mime, extension in ((mimes.ODT, "fodt"), (mimes.ODS, "fods"), (mimes.ODP, "fodp"))
]


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    import zipfile

    from extractors.formats.office.opendocument import reader

    mime = mime.removesuffix(_FLAT)
    scratch.mkdir(parents=True, exist_ok=True)
    packed = scratch / "packed"
    with zipfile.ZipFile(packed, "w") as package:
        package.writestr("mimetype", mime)
        # Of each part, the reader takes only what belongs there.
        for part in ("content.xml", "styles.xml", "meta.xml"):
            package.writestr(part, file.read_bytes())
    return reader.read(packed, mime, options, scratch)
