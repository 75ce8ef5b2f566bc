"""Four witnesses say what a file is: the HTTP header, the name, the content and the link's context."""

import re
from pathlib import Path

from extractors.errors import InputError
from extractors.model import TypeClaims
from extractors.types import mimes
from extractors.types.detection import detect_type
from extractors.types.registry import PLAIN_TEXT, WEB_PAGE, canonical, format_of, type_for_extension

_MIME = re.compile(r"[a-z0-9][\w.+-]*/[a-z0-9][\w.+-]*")
_SAYS_NOTHING = re.compile(r"octet|download|unknown|binary$|^binary/|/(save|save-as|file|data|force|x-file)$")
# These also name Graphviz drawings, message catalogues and much else.
_AMBIGUOUS_EXTENSIONS = {"dot", "msg", "ps"}
_WORDS = {"text": mimes.TEXT, "latex": mimes.LATEX, "gzip": mimes.GZIP}

_MEDIA = {"image": "an image", "audio": "sound or video", "video": "sound or video", "text": PLAIN_TEXT}


def gather_claims(file: Path, name: str, header: str | None = None, context: str | None = None) -> TypeClaims:
    """`name` is the file's name as served, `header` its Content-Type, `context` the expected type."""
    _, dot, extension = name.strip().lower().rpartition(".")
    content = detect_type(file)
    named = type_for_extension(extension) if dot else None
    if extension in _AMBIGUOUS_EXTENSIONS and _family(content) == PLAIN_TEXT:
        named = None
    # macOS keeps the attributes of "a.pdf" in "._a.pdf", in its ZIP files and on foreign disks.
    if name.rpartition("/")[2].startswith("._") and _family(content) is None:
        named = None
    return TypeClaims(header=_claim(header), extension=named, content=content, context=_claim(context))


def disagreement(claims: TypeClaims) -> str | None:
    """Why the file cannot be accepted, in words that are the same for every such file; else None."""
    content = claims.content or mimes.UNKNOWN
    if content == mimes.EMPTY:
        return "The file is empty."
    witnesses = {
        "the link promised": claims.context,
        "the name says": claims.extension,
        "the server says": None if _is_excusable_header(claims) else claims.header,
    }
    for witness, claim in witnesses.items():
        if claim and not _fits(claim, content):
            found = _family(content) or "of an unknown type"
            return f"The content is {found}, but {witness} {_family(claim) or 'another type'}."
    return None


def expected_type(word: str) -> str:
    """The context claim for what an operator typed: `pdf`, `.PDF` or `application/pdf`."""
    name = word.strip().lower().lstrip(".")
    if mime := type_for_extension(name) or _WORDS.get(name) or _claim(name):
        return mime
    raise InputError(
        f"{word!r} is not a known file type. Give an extension such as pdf, docx or zip, "
        "or a MIME type such as application/pdf."
    )


def looks_cut_off(file: Path, mime: str) -> bool:
    """Whether the end mark that this format must have is missing. False for a format that has none."""
    has_ending = format_of(mime).ending
    with file.open("rb") as stream:
        return has_ending is not None and not has_ending(stream)


def _claim(stated: str | None) -> str | None:
    mime = canonical(stated or "")
    return mime if _MIME.fullmatch(mime) and not _SAYS_NOTHING.search(mime) else None


def _family(mime: str) -> str | None:
    if family := format_of(mime).family:
        return family
    return _MEDIA.get(mime.partition("/")[0]) or (PLAIN_TEXT if mime.endswith(("+xml", "+json")) else None)


def _fits(claim: str, content: str) -> bool:
    claimed, found = _family(claim), _family(content)
    if claimed == found or claim in format_of(content).also_fits:
        return True
    # A type that we do not know may be built on any other, but it is no web page.
    if claimed is None:
        return found != WEB_PAGE
    # Any text will show in a browser, and Markdown may be all tags.
    return (claimed, found) == (WEB_PAGE, PLAIN_TEXT) or (claim, found) == (mimes.MARKDOWN, WEB_PAGE)


def _is_excusable_header(claims: TypeClaims) -> bool:
    """Habits of servers that are harmless where the name bears the content out."""
    if not (claims.extension and claims.content and _fits(claims.extension, claims.content)):
        return False
    # Windows calls every .csv an Excel file, and code hosts serve pages as plain text.
    if claims.header == mimes.XLS:
        return claims.extension in (mimes.CSV, mimes.TSV)
    return claims.header in (mimes.TEXT, mimes.XML) and _family(claims.extension) == WEB_PAGE
