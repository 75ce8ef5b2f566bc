"""Equations on one line, as people type them: `1/2`, `10^6`, `√(a+b)`. From Office's OMML and from MathML."""

import re
from collections.abc import Iterable

from extractors.text.markup import Element, attribute, local_name

_ONE_TERM = re.compile(r"[-−]?\d+(?:[.,]\d+)?|\S|\([^()]*\)")
_BUILT_UP = re.compile(r"[/^_√∛∜]")
_BUILT_UP_OR_WORD = re.compile(rf"{_BUILT_UP.pattern}|[^\W\d]{{2}}")
_ROOTS = {"": "√", "2": "√", "3": "∛", "4": "∜"}
_UNSHOWN = {"del", "annotation", "annotation-xml", "mphantom"}


def from_omml(element: Element | None) -> str:
    if element is None:
        return ""
    name = local_name(element)

    def part(tag: str) -> str:
        return from_omml(element.find(f"{{*}}{tag}"))

    def parts(tag: str) -> Iterable[str]:
        return map(from_omml, element.iterfind(f"{{*}}{tag}"))

    def setting(tag: str, default: str) -> str:
        found = element.find(f"{{*}}{name}Pr/{{*}}{tag}")
        return default if found is None else attribute(found, "val")

    match name:
        case "t":
            return element.text or ""
        case "f":
            return fraction(part("num"), part("den"), has_bar=setting("type", "bar") != "noBar")
        case "rad":
            return root(part("e"), part("deg"))
        case "sSup" | "sSub" | "sSubSup":
            return _base(part("e")) + _scripts(part("sub"), part("sup"))
        case "sPre":
            return f"{_scripts(part('sub'), part('sup'))} {part('e')}"
        case "limLow":
            return part("e") + _scripts(part("lim"), "")
        case "limUpp":
            return part("e") + _scripts("", part("lim"))
        case "nary":
            return f"{setting('chr', '∫')}{_scripts(part('sub'), part('sup'))} {part('e')}"
        case "func":
            return f"{part('fName')} {part('e')}"
        case "d":
            return setting("begChr", "(") + setting("sepChr", "|").join(parts("e")) + setting("endChr", ")")
        case "acc":
            return _term(part("e")) + setting("chr", "\N{COMBINING CIRCUMFLEX ACCENT}")
        case "bar":
            return _term(part("e")) + "\N{COMBINING OVERLINE}"
        case "m":
            return "; ".join(parts("mr"))
        case "mr":
            return ", ".join(parts("e"))
        case "eqArr":
            return "; ".join(parts("e"))
        case "oMathPara":
            return "; ".join(parts("oMath"))
    return "" if name in _UNSHOWN else _in_a_row(map(from_omml, element))


def from_mathml(element: Element) -> str:
    name = local_name(element).rpartition(":")[2]
    if not name or name in _UNSHOWN:
        return ""
    parts = [from_mathml(child) for child in element if local_name(child)]
    match name, parts:
        case "mfrac", [above, below]:
            return fraction(above, below, has_bar=element.get("linethickness") not in ("0", "0pt", "0px"))
        case "msqrt", _:
            return root(_in_a_row(parts), "")
        case "mroot", [radicand, degree]:
            return root(radicand, degree)
        case "msup" | "mover", [base, above]:
            return _base(base) + _scripts("", above)
        case "msub" | "munder", [base, below]:
            return _base(base) + _scripts(below, "")
        case "msubsup" | "munderover", [base, below, above]:
            return _base(base) + _scripts(below, above)
        case "mfenced", _:
            return element.get("open", "(") + ", ".join(parts) + element.get("close", ")")
        case "mtable", _:
            return "; ".join(parts)
        case "mtr" | "mmultiscripts", _:
            return ", ".join(filter(None, parts))
        case "mtext", []:
            return element.text or ""
    # A name of several letters, such as "sin", is a word.
    return _in_a_row((text.strip() for text in (element.text or "", *parts)), _BUILT_UP_OR_WORD)


def _in_a_row(parts: Iterable[str], stands_apart: re.Pattern[str] = _BUILT_UP) -> str:
    """A space keeps three and a half from reading as 31/2."""
    kept: list[str] = []
    for part in filter(None, parts):
        if (
            kept
            and kept[-1][-1].isalnum()
            and part[0].isalnum()
            and stands_apart.search(f"{kept[-1]} {part}")
        ):
            kept.append(" ")
        kept.append(part)
    return "".join(kept)


def _term(text: str) -> str:
    text = text.strip()
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _base(text: str) -> str:
    return text if not text or text.isalpha() else _term(text)


def fraction(above: str, below: str, has_bar: bool = True) -> str:
    return f"{_term(above)}/{_term(below)}" if has_bar else f"{above}; {below}"


def root(radicand: str, degree: str) -> str:
    if degree in _ROOTS:
        return _ROOTS[degree] + _term(radicand)
    return f"{_term(radicand)}^(1/{_term(degree)})"


def _scripts(below: str, above: str) -> str:
    return "".join(sign + _term(script) for sign, script in (("_", below), ("^", above)) if script)
