"""Word's fields that draw their text and store no result: SYMBOL, and EQ for ruby, fractions and roots."""

import re

from extractors.text.equations import fraction, root
from extractors.text.symbol_fonts import sign_at

_SYMBOL = re.compile(r"SYMBOL\s+(0x[0-9a-f]{2,4}|\d{2,5})\b", re.I)
_FONT = re.compile(r'\\f\s*"([^"]*)"')
_EQUATION = re.compile(r"EQ\s(.*)", re.I | re.S)
_FORMATTING = re.compile(r'\\\*\s*("[^"]*"|\S+)')
_RUBY = re.compile(r"\\o(?:\\a\w)?\(\\s\\(?:up|do)\s*\d+\([^()]*\)[,;](.*)\)", re.I)
# A command whose arguments hold no further one.
_INNERMOST = re.compile(r"\\([a-z])((?:\s*\\[a-z]+\s*\d*)*)\s*\(([^()]*)\)", re.I)
# While commands are replaced, these stand for the brackets of what they gave.
_HIDE_BRACKETS, _SHOW_BRACKETS = str.maketrans("()", "\0\1"), str.maketrans("\0\1", "()")
_LONGEST = 2000


def drawn_by(instruction: str) -> str | None:
    """None for any other field."""
    instruction = instruction.strip()
    if symbol := _SYMBOL.match(instruction):
        code = int(symbol[1], 16 if "x" in symbol[1].lower() else 10)
        font = _FONT.search(instruction)
        return sign_at(code, font[1] if font else "")
    if len(instruction) < _LONGEST and (equation := _EQUATION.match(instruction)):
        return _equation(_FORMATTING.sub("", equation[1]).strip())
    return None


def _equation(text: str) -> str:
    if ruby := _RUBY.fullmatch(text):
        return ruby[1]
    while command := _INNERMOST.search(text):
        shown = _command(command[1].lower(), command[2].lower(), command[3].translate(_SHOW_BRACKETS))
        before = text[: command.start()]
        space = " " if before[-1:].isdigit() and shown[:1].isdigit() else ""
        text = before + space + shown.translate(_HIDE_BRACKETS) + text[command.end() :]
    return text.translate(_SHOW_BRACKETS)


def _command(name: str, options: str, content: str) -> str:
    # Where the comma is the decimal sign, semicolons part the arguments.
    arguments = content.split(";" if ";" in content else ",")
    match name, arguments:
        case "f", [above, below]:
            return fraction(above, below)
        case "r", [*degree, radicand]:
            return root(radicand, "".join(degree))
        case "s", [script]:
            return f"^{script}" if "\\up" in options else f"_{script}"
    return f"({content})" if name == "b" else content
