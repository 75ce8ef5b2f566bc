"""Corrects a first guess at an article's text by the structure of its page.

The body is where most of the guessed prose stands. What the guess has missed there is added, as are like
containers after an advertisement. Teasers and appeals are taken out.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from urllib.parse import urlsplit

from lxml import etree

from extractors.text.markup import Element, empty
from extractors.text.web.visible import holds_data, is_block, is_unseen

# In letters: the least that running text has, and the runs by which two texts are compared.
_PROSE = 60
_RUN = 12
# Comparing a longer text would take too much memory.
_LONGEST = 10**6
# The share of the guessed prose that makes an element the article's place.
_BULK = 0.7
# The share of the guess that must be found again on the page.
_LEAST_FOUND = 0.85
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_NO_TEXT = ("button", "select", "textarea", "noscript", "svg", "figcaption")
_PLAIN_WRAPPERS = ("ul", "ol", "li", "dl", "dd", "blockquote", "table", "thead", "tbody", "tr")
_SIDE_TAGS = ("aside", "nav", "header", "footer", "form")
_SIDE_NAME = re.compile(
    r"(?<![a-z])(newsletter|cta|related\w*|promo|subscribe|signup|share|sharing|comments?|caption|credit|byline"
    r"|bio|date|tags)(?![a-z])",
    re.I,
)
_POINTER = re.compile(
    r"\W*(related|read (more|also|next)|(see|also) (more|also|read|see)|more|don.t miss|must read|recommended"
    r"|you (may|might) (also )?like|leggi anche|lire aussi|lesen sie auch|lee también|leia (também|mais))\b"
    r"[\w ]{0,12}(:|\W*$)",
    re.I,
)
_APPEAL = re.compile(
    r"\bfollow (us|him|her|\w+( \w+){0,5}) on (twitter|facebook|instagram)"
    r"|\b(subscribe to|sign up (for|to))\b.{0,60}\bnewsletter",
    re.I,
)
_FILE = re.compile(r"\.(pdf|docx?|xlsx?|csv|zip)$", re.I)


@dataclass(eq=False, slots=True)
class _Paragraph:
    """The text that stands directly in one block element."""

    element: Element
    pieces: list[str] = field(default_factory=list)
    # Letters in all, in links, and in links to other pages of the site.
    size: int = 0
    linked: int = 0
    linked_within: int = 0

    @property
    def text(self) -> str:
        return " ".join("".join(self.pieces).split())

    @property
    def line(self) -> list[Element]:
        """Its element, and all that hold it."""
        return [self.element, *self.element.iterancestors()]

    @property
    def parent(self) -> Element:
        return next(self.element.iterancestors(), self.element)

    @property
    def is_prose(self) -> bool:
        return self.size - self.linked >= _PROSE and self.element.tag not in _HEADINGS


def cut_to_article(page: Element, guess: list[str], url: str | None) -> bool:
    """Takes all other text out of `page`. False, with the page unchanged, if its structure says nothing."""
    size = len(_letters("".join(guess)))
    if size > _LONGEST:
        return False
    paragraphs = _paragraphs(page, url)
    guessed = _found_again(paragraphs, guess)
    if sum(each.size for each in guessed) < _LEAST_FOUND * size or not any(each.is_prose for each in guessed):
        return False
    kept = _without_doubles(_Body(paragraphs, guessed).choose(), guess)
    # A page of tables or short entries has too little prose to show where its body is.
    if 2 * _unlinked(guessed.intersection(kept)) <= _unlinked(guessed):
        return False
    _keep_only(page, {each.element for each in kept})
    return True


class _Body:
    def __init__(self, paragraphs: list[_Paragraph], guessed: set[_Paragraph]) -> None:
        self._paragraphs, self._guessed = paragraphs, guessed
        # The guessed prose that each element holds directly, and at any depth.
        direct: Counter[Element] = Counter()
        self._held: Counter[Element] = Counter()
        for each in paragraphs:
            if each in guessed and each.is_prose:
                direct[each.parent] += each.size
                self._held.update(dict.fromkeys(each.line, each.size))
        self._total = direct.total()
        ((main, _),) = direct.most_common(1)
        self._containers = _like(main)
        self._main_line = [main, *main.iterancestors()]
        roomy = (each for each in self._main_line[2:] if self._held[each] >= _BULK * self._total)
        self._surroundings = next(roomy, self._main_line[-1])
        prose = [each for each in paragraphs if each.is_prose]
        ((self._usual, _),) = Counter(
            _kind(each.element) for each in prose if each.parent is main
        ).most_common(1)
        self._missed = (self._containers & {each.parent for each in prose}) - direct.keys()

    def choose(self) -> list[_Paragraph]:
        kept: list[_Paragraph] = []
        # What is kept only if more of the article follows it.
        waiting: list[_Paragraph] = []
        previous = None
        for each in self._paragraphs:
            if self._is_in_side_box(each) or _points_away(each):
                continue
            line, tag = each.line, each.element.tag
            container = next((element for element in line if element in self._containers), None)
            continues_as_list = tag == "li" and bool(kept) and previous is kept[-1]
            previous = each
            if each in self._guessed and self._surroundings in line:
                is_sure, may_open = True, container is not None
            elif container is not None and self._is_plain(each, line[1 : line.index(container)]):
                is_sure, may_open = container in self._missed or continues_as_list, False
            else:
                continue
            if is_sure and tag not in _HEADINGS:
                kept += [*waiting, each]
                waiting = []
            elif kept or may_open:
                waiting.append(each)
        return kept

    def _is_plain(self, paragraph: _Paragraph, wrappers: list[Element]) -> bool:
        """Whether it is a paragraph, heading, item or cell of the container's own, and no box within it."""
        if 2 * paragraph.linked_within > paragraph.size:
            return False
        if wrappers:
            return all(each.tag in _PLAIN_WRAPPERS for each in wrappers)
        return paragraph.element.tag in (*_HEADINGS, "pre") or _kind(paragraph.element) == self._usual

    def _is_in_side_box(self, paragraph: _Paragraph) -> bool:
        """Names mislead, so a box that holds much of the prose is none."""
        for element in paragraph.line:
            if element in self._main_line or element in self._containers:
                break
            is_named = element.tag in _SIDE_TAGS or _SIDE_NAME.search(element.get("class", ""))
            if is_named and self._held[element] <= (1 - _BULK) * self._total:
                return True
        return False


def _points_away(paragraph: _Paragraph) -> bool:
    """Whether it is a teaser for another page, the label of some, or an appeal to the reader."""
    if paragraph.size > 3 * _PROSE or paragraph.element.tag == "pre":
        return False
    text = paragraph.text
    is_label = len(text.split()) < 4
    if _POINTER.match(text) and (is_label or 2 * paragraph.linked > paragraph.size):
        return True
    is_teaser = not is_label and paragraph.linked_within > 0.8 * paragraph.size
    return is_teaser or bool(paragraph.linked and _APPEAL.search(text))


def _without_doubles(paragraphs: list[_Paragraph], guess: list[str]) -> list[_Paragraph]:
    """A page may hold its text twice, for two sizes of screen."""
    allowed = Counter(map(_letters, guess))
    met: Counter[str] = Counter()
    kept = []
    for each in paragraphs:
        letters = _letters(each.text)
        met[letters] += 1
        if not (each.is_prose and 0 < allowed[letters] < met[letters]):
            kept.append(each)
    return kept


def _unlinked(paragraphs: set[_Paragraph]) -> int:
    return sum(each.size - each.linked for each in paragraphs)


def _kind(element: Element) -> tuple[str, ...]:
    return (str(element.tag), *element.get("class", "").split()[:1])


def _like(main: Element) -> set[Element]:
    """The containers that stand as it does, within one article. Without a class, nothing shows likeness."""
    line = [main, *islice(main.iterancestors(), 3)]
    if not any(each.get("class") for each in line[:2]):
        return {main}
    line = line[: next((at + 1 for at, each in enumerate(line) if each.tag == "article"), None)]
    level = [line[-1]]
    for model in reversed(line[:-1]):
        level = [
            child
            for parent in level
            for child in parent
            if child is model or (_kind(child) == _kind(model) and child.find(".//h1") is None)
        ]
    return set(level)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def _found_again(paragraphs: list[_Paragraph], guess: list[str]) -> set[_Paragraph]:
    """Whole, or else by their likeness to the lines that no paragraph matches whole."""
    lines = dict.fromkeys(map(_letters, guess))
    on_page = {_letters(each.text) for each in paragraphs}
    rest = "".join(line for line in lines if line not in on_page)
    runs = {rest[at : at + _RUN] for at in range(len(rest))}
    found = set()
    for each in paragraphs:
        letters = _letters(each.text)
        own = [letters[at : at + _RUN] in runs for at in range(0, len(letters) - _RUN + 1, _RUN // 2)]
        if letters in lines or (len(own) > 2 and sum(own) >= 0.7 * len(own)):
            found.add(each)
    return found


def _texts(page: Element) -> Iterator[tuple[Element, str, Element, Element | None]]:
    """Each visible text: its element, whether it is that one's `text` or `tail`, its block and its link."""
    open_ones: list[tuple[Element, Element | None]] = [(page, None)]
    walk = etree.iterwalk(page, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            open_ones.pop()
            yield element, "tail", *open_ones[-1]
            continue
        block, link = open_ones[-1]
        is_link = element.tag == "a" and element.get("href")
        open_ones.append((element if is_block(element) else block, element if is_link else link))
        if is_unseen(element) or element.tag in _NO_TEXT:
            walk.skip_subtree()
        else:
            yield element, "text", *open_ones[-1]


def _paragraphs(page: Element, url: str | None) -> list[_Paragraph]:
    found: dict[Element, _Paragraph] = {}
    for element, part, block, link in _texts(page):
        text = getattr(element, part) or ""
        if not (text.strip() or block in found):
            continue
        paragraph = found.setdefault(block, _Paragraph(block))
        paragraph.pieces.append(text)
        size = len(_letters(text))
        paragraph.size += size
        if link is not None:
            paragraph.linked += size
            if _leads_within(link.get("href", ""), url):
                paragraph.linked_within += size
    return list(found.values())


def _leads_within(href: str, url: str | None) -> bool:
    try:
        target, own = urlsplit(href), urlsplit(url or "")
    except ValueError:
        return False
    is_same_site = (
        not target.hostname or target.hostname.split(".")[-2:] == (own.hostname or "").split(".")[-2:]
    )
    return bool(is_same_site and target.path and target.scheme != "mailto" and not _FILE.search(target.path))


def _keep_only(page: Element, blocks: set[Element]) -> None:
    holders = {holder for block in blocks for holder in (block, *block.iterancestors())}
    # A table with cells left blank would mislead.
    tables = [each for each in holders if each.tag == "table" and holds_data(each)]
    blocks = blocks.union(*(table.iter("*") for table in tables))
    holders |= blocks
    for element, part, block, _ in list(_texts(page)):
        if block not in blocks:
            setattr(element, part, None)
    for element in list(page.iter("*")):
        if element.tag in _NO_TEXT or (is_block(element) and element not in holders):
            empty(element)
