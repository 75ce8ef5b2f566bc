"""How an OpenDocument's styles make its text look."""

from dataclasses import replace

from extractors.text.looks import Look, Shift
from extractors.text.markup import Element, attribute

_LONGEST_ANCESTRY = 20


class TextStyles:
    def __init__(self, *parts: Element) -> None:
        self._styles = {attribute(style, "name"): style for part in parts for style in part.iter("{*}style")}
        # A font may be listed twice, the second time as "Symbol1".
        faces = (face for part in parts for face in part.iter("{*}font-face"))
        self._families = {attribute(face, "name"): attribute(face, "font-family") for face in faces}
        self._looks: dict[tuple[str, Look], Look] = {}

    def look_of(self, element: Element, inherited: Look) -> Look:
        name = attribute(element, "style-name")
        if name and (name, inherited) not in self._looks:
            self._looks[name, inherited] = self._apply(name, inherited, _LONGEST_ANCESTRY)
        return self._looks[name, inherited] if name else inherited

    def _apply(self, name: str, look: Look, generations: int) -> Look:
        style = self._styles.get(name)
        if style is None or not generations:
            return look
        look = self._apply(attribute(style, "parent-style-name"), look, generations - 1)
        for properties in style.iterfind("{*}text-properties"):
            if line := attribute(properties, "text-line-through-style"):
                look = replace(look, struck=line != "none")
            if position := attribute(properties, "text-position").split():
                look = replace(look, shift=_shift(position[0]))
            if font := attribute(properties, "font-name") or attribute(properties, "font-family"):
                look = replace(look, font=self._families.get(font) or font)
        return look


def _shift(position: str) -> Shift | None:
    """From "super", "sub" or a percentage."""
    if not position.strip("0.%"):
        return None
    return "lowered" if position.startswith(("sub", "-")) else "raised"
