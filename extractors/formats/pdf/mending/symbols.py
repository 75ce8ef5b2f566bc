"""Gives the signs of Symbol and similar fonts, where a file maps them to private codes or letters."""

import re

from extractors.formats.pdf.native.page import TextPage
from extractors.text.symbol_fonts import as_drawn

_PRIVATE = re.compile("[\uf020-\uf0ff]")
# Asking for the font of every letter would be slow. This one turns micrograms into milligrams.
_MICRO = re.compile(r"m(?<=[0-9 (/]m)(?:[gLlmsMAVF]|mol)\b")
_FONT_NAME = re.compile(r"(?:[A-Z]{6}\+)?(.*?)(?:[-,](?:Regular|Bold|Italic|Identity).*)?")


def read_symbols(page: TextPage) -> None:
    chars = page.chars
    private = _PRIVATE.finditer(chars) if _PRIVATE.search(page.signs) else ()
    for match in (*_MICRO.finditer(chars), *private):
        index = match.start()
        if name := _FONT_NAME.fullmatch(page.font_name(index)):
            sign = as_drawn(chars[index], name[1])
            if sign not in (chars[index], "\ufffd"):
                page.put(index, sign)
