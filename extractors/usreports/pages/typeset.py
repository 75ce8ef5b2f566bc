"""Reads pages as they were set: lines in their places, footnotes apart, and no typesetter's line.

PDFium is asked where each line starts and ends, and where its font changes. It is asked about single
characters only for footnote marks and for lines with wide gaps.
"""

import ctypes
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from math import hypot, inf

from extractors.formats.pdf.document import LINE_END_HYPHEN, DamagedPageError, Pdf, TextPage
from extractors.formats.pdf.mending.accents import place_accents
from extractors.formats.pdf.native.pdfium import kinds_at, raw
from extractors.formats.pdf.styles import Styles
from extractors.text.styles import Styled
from extractors.usreports.model import NOTE_MARK, RAISE, Leaf, Run
from extractors.usreports.pages.scans import first_note, one_layer

_RUN = re.compile(rf"[^\s{LINE_END_HYPHEN}][^\r\n{LINE_END_HYPHEN}]*{LINE_END_HYPHEN}?")
_WORD = re.compile(r"\S+")
_LINE_START = re.compile(r"[0-9]+|[^\s0-9]+")
_DIGITS = re.compile(r"(?<![/⁄])[0-9]{1,3}(?![0-9/⁄])")
_NUMERATOR = re.compile(r"(?<=[0-9])[0-9][/⁄][0-9]")
_CLOCK = re.compile(r"\d\d:\d\d:\d\d")
_JOB = re.compile(r"\b([5-9]\d\d)(?:us|ord)", re.I)
_FOLIO = re.compile(r"[0-9]{1,4}|[ivxlcdm]{1,12}|[IVXLCDM]{1,12}")
_NOTE_START = re.compile(NOTE_MARK)
_TYPED_RULE = re.compile("—{5,8}")
_WATERMARK = "Page Proof Pending Publication"
# The fonts of signs name their glyphs by number, such as H11003 for ×, and some volumes give that number
# as the code point, which is a Coptic or Chinese letter or another sign.
_SIGNS = {
    **dict(enumerate("+−×÷=±", 11001)),
    **dict(enumerate("+−×÷=±", 11501)),
    **dict(enumerate("<>", 11021)),
    **dict(enumerate("′″°", 11032)),
    **dict(enumerate("≤≥", 11349)),
    17015: "©",
    23041: "®",
}
# Recent prints give an opening quotation mark as a grave accent.
_MISREAD = {chr(code): sign for code, sign in _SIGNS.items()} | {"`": "‘", "\xad": "-"}
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f]")
# Each of these is one character of a line's text. A pair of surrogates counts once.
_SHOWN = re.compile("[^\\s\x00-\x1f\udc00-\udfff\uffff]")
# In ems: the mean width of a character, and the distance between baselines that shows as a blank line.
_CHARACTER_WIDTH = 0.43
_BLANK_LINE = 1.62
# In points. Opinions are set in 11, orders in 10, and footnotes and syllabuses in 9.
_SMALL_TYPE = 9.5
_SUPERSCRIPT_TYPE = 7.6
_LEAST_LEADING = 5
_OVERHANG = 5
_WIDEST_GAP = 120


def read_leaf(pdf: Pdf, number: int) -> Leaf:
    try:
        with pdf.text_page(number) as page:
            place_accents(page)
            return _Forme(page).read(number)
    except DamagedPageError:
        return Leaf(number, damaged=True)


class _Forme:
    """The type of one page."""

    def __init__(self, page: TextPage) -> None:
        self._page = page
        self._is_scan = False

    def read(self, number: int) -> Leaf:
        runs = list(self._runs())
        self._is_scan = bool(runs) and self._is_invisible(runs[len(runs) // 2])
        if self._is_scan:
            runs = one_layer(runs)
        first_line = runs[0].text if runs else ""
        job = _JOB.search(first_line) if _CLOCK.search(first_line) else None
        runs = self._without_typesetters_line(runs)
        if not runs:
            return Leaf(number)
        # The Table of Cases changes its font twice in a line, and is never shown.
        if not self._is_scan and "TABLE OF CASES REPORTED" not in self._page.chars[:200]:
            self._read_styles(runs)
        rows = self._rows([run for run in runs if not run.turn])
        sideways = self._rows([run for run in runs if run.turn])
        foot = [rows.pop()] if rows and _FOLIO.fullmatch(rows[-1].text) else []
        margin = _margin(rows)
        cut = self._first_note(rows, margin)
        body, notes = rows[:cut], [row for row in rows[cut:] if not _TYPED_RULE.fullmatch(row.text)]
        self._raise_marks(body, notes)
        leaf = Leaf(number, scanned=self._is_scan, set_for=job and int(job[1]))
        leaf.body, leaf.body_styles = _lay_out((body, margin), (sideways, _margin(sideways)))
        leaf.notes, leaf.note_styles = _lay_out((notes, margin))
        leaf.foot = _lay_out((foot, margin))[0]
        leaf.measures = _measures([*body, *sideways, *notes, *foot], margin)
        return leaf

    def _runs(self) -> Iterator[Run]:
        for match in _RUN.finditer(self._page.chars.replace(_WATERMARK, "\n" * len(_WATERMARK))):
            yield from self._runs_of(match.start(), match[0].rstrip())

    def _runs_of(self, start: int, chars: str) -> Iterator[Run]:
        stop = start + len(chars)
        text = self._text(start, stop)
        if not text or text.isspace():
            return
        size, turn = self._type_at(start)
        last_x, last_y = self._origin(stop - 1, turn)
        run = Run(start, stop, text, *self._origin(start, turn), size, turn, last_x)
        if run.y - last_y > _LEAST_LEADING and (following := self._next_line(run)):
            yield from self._runs_of(start, chars[: following - start].rstrip())
            yield from self._runs_of(following, chars[following - start :])
            return
        if size < _SUPERSCRIPT_TYPE and (full_size := self._type_at(stop - 1)[0]) > 1.2 * size:
            run.text = _DIGITS.sub(_raised, text, 1) if text[0].isdigit() else text
            run.y, run.size = last_y, full_size
        elif last_x - run.x > (0.55 * len(text) + 2) * size:
            self._spread(run)
        if "/" in text or "⁄" in text:
            self._part_fractions(run)
        yield run

    def _text(self, start: int, stop: int) -> str:
        text = self._page.chars[start:stop].replace(LINE_END_HYPHEN, "-")
        return text if text.isprintable() else _CONTROL.sub("", self._page.text(start, stop))

    def _read_styles(self, runs: list[Run]) -> None:
        styles, chars = Styles(self._page), self._page.chars
        for run in runs:
            if not (found := styles.of_line(run.start, run.stop)):
                continue
            start, text = run.start, run.text
            if len(text) == run.stop - start and text.count(" ") == chars.count(" ", start, run.stop):
                run.styles = [(first - start, end - start, style) for first, end, style in found]
                continue
            # Spaces were added or accents merged, so places are found by counting the characters that show.
            indexes = [each.start() for each in _SHOWN.finditer(chars, start, run.stop)]
            places = [each.start() for each in _SHOWN.finditer(text)]
            counted = ((bisect_left(indexes, first), bisect_left(indexes, end), s) for first, end, s in found)
            run.styles = [(places[a], places[b - 1] + 1, s) for a, b, s in counted if a < b <= len(places)]

    def _part_fractions(self, run: Run) -> None:
        """Only the size of its figures tells 3 1/2 from 31/2."""
        for fraction in _NUMERATOR.finditer(self._page.chars, run.start, run.stop):
            if self._type_at(fraction.start())[0] < 0.75 * run.size:
                whole = self._page.chars[fraction.start() - 1]
                run.text = run.text.replace(whole + fraction[0], f"{whole} {fraction[0]}", 1)

    def _next_line(self, run: Run) -> int | None:
        """PDFium may run two lines together, if the second is centred or starts with a footnote's number."""
        starts = (each.start() for each in _LINE_START.finditer(self._page.chars, run.start, run.stop))
        floor = run.y - _LEAST_LEADING
        return next((index for index in starts if self._origin(index, run.turn)[1] < floor), None)

    def _origin(self, index: int, turn: int) -> tuple[float, float]:
        x, y = self._page.origin(index)
        return (turn * y, -turn * x) if turn else (x, y)

    def _type_at(self, index: int) -> tuple[float, int]:
        """A character's size, and whether it runs up the page (1), down it (-1) or across (0)."""
        size, across, up, _, _ = self._page.setting(index)
        return max(hypot(across, up) * size, 1.0), 0 if abs(across) >= abs(up) else 1 if up > 0 else -1

    def _spread(self, run: Run) -> None:
        """Restore the gaps between columns, which PDFium gives as single spaces."""
        text, last_x = "", run.x
        for word in _WORD.finditer(self._page.chars, run.start, run.stop):
            x = self._origin(word.start(), run.turn)[0]
            if text:
                text = _padded(text, x - run.x, run.size) if x - last_x > 2 * run.size else text + " "
            text += self._text(*word.span())
            last_x = self._origin(word.end() - 1, run.turn)[0]
        run.text = text

    def _without_typesetters_line(self, runs: list[Run]) -> list[Run]:
        """Its wording varies. It has a clock and leads the page, or stands in the waste of a letter sheet."""
        top = max((run.y for run in runs if not run.turn), default=0)
        leading = [run for run in runs if run.start < 80 or run.turn or run.y > top - 2]
        for clock in [run for run in leading if _CLOCK.search(run.text)]:
            runs = [run for run in runs if run.turn != clock.turn or abs(run.y - clock.y) > 2]
        if self._is_scan or not 780 < raw.FPDF_GetPageHeightF(self._page.page) < 800:
            return runs
        return [run for run in runs if run.y <= 735]

    def _is_invisible(self, run: Run) -> bool:
        """Text that lies unseen over a scan."""
        text_object = raw.FPDFText_GetTextObject(self._page.handle, run.start)
        return bool(raw.FPDFTextObj_GetTextRenderMode(text_object) == raw.FPDF_TEXTRENDERMODE_INVISIBLE)

    def _rows(self, runs: list[Run]) -> list[Run]:
        """From the top down, with the runs of one baseline joined."""
        groups: list[list[Run]] = []
        for run in sorted(runs, key=lambda run: -run.y):
            drop = groups[-1][0].y - run.y if groups else _LEAST_LEADING
            if drop < _LEAST_LEADING and drop < 0.5 * max(run.size, groups[-1][0].size):
                groups[-1].append(run)
            else:
                groups.append([run])
        return [group[0] if len(group) == 1 else self._joined(group) for group in groups]

    def _joined(self, runs: list[Run]) -> Run:
        runs.sort(key=lambda run: run.x)
        main = max(runs, key=lambda run: run.size)
        text, end = "", runs[0].x
        styles: list[Styled] = []
        for run in runs:
            if text and run.x - end > 0.12 * main.size:
                text = (
                    _padded(text, run.x - runs[0].x, main.size) if run.x - end > 2 * main.size else text + " "
                )
            is_mark = run.size < 0.75 * main.size and run.y > main.y + 1 and run.text.isdigit()
            styles += [(len(text) + start, len(text) + stop, style) for start, stop, style in run.styles]
            text += run.text.translate(RAISE) if is_mark else run.text
            last = run.stop - 1
            end = self._origin(last, run.turn)[0] + 0.5 * run.size if run.turn else self._page.box(last).right
        return Run(
            main.start, main.stop, text, runs[0].x, main.y, main.size, main.turn, runs[-1].last_x, styles
        )

    def _first_note(self, rows: list[Run], margin: float) -> int:
        """Size cannot tell footnotes from a syllabus, but a short rule at the margin stands above them."""
        if self._is_scan:
            return first_note(rows)
        # A slip opinion's rule is a row of dashes.
        for index, row in enumerate(rows):
            if row.text[0] == "—" and row.x < margin + 4 and _TYPED_RULE.fullmatch(row.text):
                return index
        if not rows or rows[-1].size > _SMALL_TYPE:
            return len(rows)
        if (rule := self._rule(margin)) is not None:
            return next((index for index, row in enumerate(rows) if index and row.y < rule), len(rows))
        for index, row in enumerate(rows[1:], 1):
            stands_off = rows[index - 1].y - row.y > _BLANK_LINE * row.size
            has_mark = _NOTE_START.match(row.text) and row.text.strip("* ")
            if stands_off and has_mark and all(later.size <= _SMALL_TYPE for later in rows[index:]):
                return index
        return len(rows)

    def _rule(self, margin: float) -> float | None:
        left, bottom, right, top = (ctypes.c_float() for _ in range(4))
        page = self._page.page
        for index, kind in enumerate(kinds_at(page, range(raw.FPDFPage_CountObjects(page)))):
            if kind == raw.FPDF_PAGEOBJ_PATH:
                raw.FPDFPageObj_GetBounds(raw.FPDFPage_GetObject(page, index), left, bottom, right, top)
                is_short_rule = 44 < right.value - left.value < 58 and top.value - bottom.value < 3
                if is_short_rule and abs(left.value - margin) < 4:
                    return bottom.value
        return None

    def _raise_marks(self, body: list[Run], notes: list[Run]) -> None:
        if not notes or self._is_scan:
            return
        for row in body:
            for figure in _DIGITS.finditer(self._page.chars, row.start + 1, row.stop):
                if self._type_at(figure.start())[0] < 0.75 * row.size:
                    before = self._page.text(max(row.start, figure.start() - 6), figure.start())
                    row.text = row.text.replace(before + figure[0], before + _raised(figure), 1)


def _raised(figure: re.Match[str]) -> str:
    return figure[0].translate(RAISE)


def _margin(rows: list[Run]) -> float:
    """Where lines start that are not indented. A quotation mark or a page number may hang outside it."""
    least = min((row.x for row in rows), default=0)
    starts = Counter(round(row.x, 1) for row in rows if row.x < least + _OVERHANG)
    return max(starts, key=starts.__getitem__, default=0)


def _columns(distance: float, size: float) -> int:
    return min(round(distance / (_CHARACTER_WIDTH * size)), _WIDEST_GAP)


def _padded(text: str, distance: float, size: float) -> str:
    return (text + "  ").ljust(_columns(distance, size))


def _lay_out(*blocks: tuple[list[Run], float]) -> tuple[str, list[Styled]]:
    """Each block is rows, and their margin. A style that goes on after a space or a line's end is one."""
    text = ""
    styles: list[Styled] = []
    for rows, margin in blocks:
        above = inf
        for row in rows:
            if text:
                text += "\n\n" if above - row.y > _BLANK_LINE * row.size else "\n"
            if row.x > margin + 1:
                text += " " * _columns(row.x - margin, max(row.size, 9))
            at, above = len(text), row.y
            text += row.text
            for start, stop, style in row.styles:
                if styles and styles[-1][2] == style and not text[styles[-1][1] : at + start].strip():
                    styles[-1] = (styles[-1][0], at + stop, style)
                else:
                    styles.append((at + start, at + stop, style))
    for char, meant in _MISREAD.items():
        if char in text:
            text = text.replace(char, meant)
    return text, styles


def _measures(rows: list[Run], margin: float) -> list[int]:
    measures: list[int] = []
    for row in rows:
        size = 0 if row.turn else int(10 * row.size + 0.5)
        measures += int(10 * (row.x - margin)), int(10 * (row.last_x - margin)), size
    return measures
