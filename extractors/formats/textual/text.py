"""Plain text, in any common encoding."""

from pathlib import Path

from extractors.formats.contents import make_content
from extractors.model import Content, Page
from extractors.options import ReadOptions
from extractors.text.charsets import decode


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    text = read_text(file, options)
    return make_content([Page(1, text)], options)


def read_text(file: Path, options: ReadOptions) -> str:
    """The file's text with Unix line ends, and without DOS's end-of-file mark."""
    text = decode(file.read_bytes(), options.charset)
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
