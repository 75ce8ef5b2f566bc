"""Fonts that draw other signs in the place of letters: an "m" in Symbol is a "μ"."""

import re
from functools import lru_cache

# Word files a symbol font's characters here, in the private use area.
_PRIVATE = 0xF000
_UNKNOWN = "\ufffd"
# Each font's signs, in runs, by the code of the first. Of the picture fonts, only those that text uses.
_SYMBOL = {
    0x21: "!∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    0xA1: "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
    0xE0: "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪",
    0xF1: "⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
}
_WINGDINGS = {
    0x21: "✏✂✁",
    0x28: "☎✆✉",
    0x41: "✌👌👍👎☜☞☝☟✋☺😐☹",
    0x6C: "●❍■□◻❑❒⬧⧫◆❖⬥⌧",
    0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
    0x9E: "·•",
    0xA1: "○",
    0xA4: "◉◎",
    0xA7: "▪☐",
    0xAB: "★",
    0xD8: "➢",
    0xDF: "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⇔⇕",
    0xFB: "✗✓☒☑",
}
_DINGBATS = {0x33: "✓✔✕✖✗✘", 0x48: "★", 0x6C: "●❍■❏❐❑❒▲▼◆❖", 0xAC: "①②③④⑤⑥⑦⑧⑨⑩❶❷❸❹❺❻❼❽❾❿", 0xD4: "➔→↔↕"}
_FONTS = {
    "symbol": _SYMBOL,
    "symbolmt": _SYMBOL,
    "wingdings": _WINGDINGS,
    "wingdings2": {0x4F: "✗✓☒☑☒☒", 0x69: "⓪①②③④⑤⑥⑦⑧⑨⑩", 0xA3: "☐"},
    "wingdings3": {0x70: "▲▼△▽◀▶◁▷"},
    "webdings": {0x61: "✓", 0x63: "□", 0x72: "✗"},
    "zapfdingbats": _DINGBATS,
    "monotypesorts": _DINGBATS,
}
# Finds most files that have no use for this module.
MENTION = re.compile(rb"Symbol|[Dd]ing(?:s|bats)|Monotype Sorts")


def is_symbol_font(font: str) -> bool:
    return bool(_signs(font))


def as_drawn(text: str, font: str) -> str:
    """What the text shows in that font. A picture that is not known here is U+FFFD, and never a letter."""
    return text.translate(signs) if (signs := _signs(font)) else text


def sign_at(code: int, font: str) -> str:
    """A character that a document names by its font and its place in that font."""
    if _PRIVATE < code <= _PRIVATE + 0xFF and not is_symbol_font(font):
        return _UNKNOWN
    return as_drawn(chr(code), font)


@lru_cache(maxsize=256)
def _signs(font: str) -> dict[int, str]:
    runs = _FONTS.get(re.sub(r"\W", "", font).lower())
    if runs is None:
        return {}
    known = {first + offset: sign for first, run in runs.items() for offset, sign in enumerate(run)}
    signs = {_PRIVATE + 0x20: " "}
    for code in range(0x21, 0x100):
        # A parser may have taken the byte for Windows' code page.
        misread = bytes([code]).decode("cp1252", "ignore") or chr(code)
        signs |= dict.fromkeys((code, _PRIVATE + code, ord(misread)), known.get(code, _UNKNOWN))
    del signs[ord("\N{NO-BREAK SPACE}")]
    return signs
