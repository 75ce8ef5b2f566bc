"""LaTeX, without its markup. Nothing is run, and no other file is read in."""

import logging
import re
from pathlib import Path
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

from extractors.formats.contents import make_content
from extractors.formats.textual.text import read_text
from extractors.model import Content, Page
from extractors.options import ReadOptions

# Each macro's arguments, in pylatexenc's notation, and which of them is text to keep.
_MACROS: dict[str, tuple[str, int | None]] = {
    "href": ("{{", 1),
    "url": ("{", 0),
    "footnote": ("[{", 1),
    "caption": ("*[{", 2),
    "multicolumn": ("{{{", 2),
    "textcolor": ("[{{", 2),
    **dict.fromkeys(("texttt", "textsf", "mbox", "thanks"), ("{", 0)),
    **dict.fromkeys(("title", "author", "date"), ("[{", 1)),
    **dict.fromkeys(("part", "chapter", "section", "subsection", "subsubsection", "paragraph"), ("*[{", 2)),
    **dict.fromkeys(("includegraphics", "ref", "eqref", "vspace", "hspace", "bibitem"), ("*[{", None)),
    **dict.fromkeys(("cite", "citep", "citet"), ("*[[{", None)),
    **dict.fromkeys(("input", "include", "pagestyle", "thispagestyle", "bibliographystyle"), ("{", None)),
    **dict.fromkeys(("maketitle", "today"), ("", None)),
}
_INLINE = {"href", "url", "multicolumn", "textcolor", "texttt", "textsf", "mbox"}
_VERBATIM = re.compile(r"\\begin\{(verbatim\*?|lstlisting)\}(.*?)\\end\{\1\}|\\verb\*?([^\w\s])(.*?)\3", re.S)
_LINK = re.compile(r"\\(?:href|url)\{([^{}]*)\}")

logging.getLogger("pylatexenc").setLevel(logging.ERROR)


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    source = read_text(file, options)
    converter = _Converter()
    preamble, _, body = source.rpartition("\\begin{document}")
    # The preamble is mostly commands; of it, only the title, author and date are text.
    converter.convert(preamble)
    opening = list(converter.stated.values())
    text = "\n\n".join([*opening, converter.convert(body.partition("\\end{document}")[0])])
    text = re.sub(r"\n\s*\n", "\n\n", text).strip()
    facts = {**converter.stated, "created": converter.stated.get("date"), "date": None}
    return make_content([Page(1, text)], options, facts, _LINK.findall(source))


class _Converter:
    def __init__(self) -> None:
        self.stated: dict[str, str] = {}
        self._syntax = latexwalker.get_default_latex_context_db()
        self._syntax.add_context_category(
            "harvester",
            macros=[macrospec.MacroSpec(name, arguments) for name, (arguments, _) in _MACROS.items()],
            environments=[macrospec.EnvironmentSpec(name, "[{") for name in ("multicols", "thebibliography")],
            prepend=True,
        )
        rules = latex2text.get_default_latex_context_db()
        macros = [latex2text.MacroTextSpec(name, self._macro) for name in _MACROS]
        words = [latex2text.MacroTextSpec(name, name) for name in ("LaTeX", "TeX")]
        words.append(latex2text.MacroTextSpec("and", "and "))
        rules.add_context_category("harvester", macros=macros + words, prepend=True)
        self._writer = latex2text.LatexNodes2Text(latex_context=rules)

    def convert(self, source: str) -> str:
        """pylatexenc would drop verbatim text, so a private-use mark holds its place meanwhile."""
        kept = iter([match[2] or match[4] or "" for match in _VERBATIM.finditer(source)])
        text = self._writer.latex_to_text(_VERBATIM.sub("\uf8ff", source), latex_context=self._syntax)
        return re.sub("\uf8ff", lambda _: next(kept, ""), text)

    def _macro(self, node: Any) -> str:
        wanted = _MACROS[node.macroname][1]
        arguments = node.nodeargd.argnlist if node.nodeargd else []
        if wanted is None or wanted >= len(arguments) or arguments[wanted] is None:
            return ""
        text = str(self._writer.nodelist_to_text([arguments[wanted]]))
        if node.macroname in ("title", "author", "date"):
            self.stated[node.macroname] = text
        if node.macroname in ("footnote", "thanks"):
            return f" ({text})"
        return text if node.macroname in _INLINE else f"\n\n{text}\n\n"
