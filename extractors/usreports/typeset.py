"""Reads pages as they were set: lines in their places, footnotes apart, and no typesetter's line.

PDFium is asked where each line starts and ends. It is asked about single characters only for footnote
marks and for lines with wide gaps.
"""

import ctypes
import re
from collections import Counter
from collections.abc import Iterator
from math import hypot

from extractors.formats.pdf.document import LINE_END_HYPHEN, DamagedPageError, Pdf, TextPage
from extractors.formats.pdf.mending.accents import place_accents
from extractors.formats.pdf.pdfium import raw
from extractors.usreports.model import NOTE_MARK, RAISE, Leaf, Run
from extractors.usreports.scans import first_note, one_layer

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
_TO_MEND = re.compile(f"[{''.join(_MISREAD)}\x00-\x08\x0b-\x1f\ud800-\udfff\uffff]")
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
        self._x, self._y, self._matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()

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
        rows = self._rows([run for run in runs if not run.turn])
        sideways = self._rows([run for run in runs if run.turn])
        foot = [rows.pop()] if rows and _FOLIO.fullmatch(rows[-1].text) else []
        margin = _margin(rows)
        cut = self._first_note(rows, margin)
        body, notes = rows[:cut], [row for row in rows[cut:] if not _TYPED_RULE.fullmatch(row.text)]
        self._raise_marks(body, notes)
        blocks = [_lay_out(body, margin), _lay_out(sideways, _margin(sideways))]
        text = "\n\n".join(filter(None, blocks))
        below = _lay_out(notes, margin), _lay_out(foot, margin)
        return Leaf(number, "", text, *below, scanned=self._is_scan, set_for=job and int(job[1]))

    def _runs(self) -> Iterator[Run]:
        for match in _RUN.finditer(self._page.chars.replace(_WATERMARK, "\n" * len(_WATERMARK))):
            yield from self._runs_of(match.start(), match[0].rstrip())

    def _runs_of(self, start: int, chars: str) -> Iterator[Run]:
        stop = start + len(chars)
        text = chars if chars.isprintable() else self._page.text(start, stop)
        if not text:
            return
        size, turn = self._type_at(start)
        run = Run(start, stop, text, *self._origin(start, turn), size, turn)
        last_x, last_y = self._origin(stop - 1, turn)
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
        raw.FPDFText_GetCharOrigin(self._page.handle, index, self._x, self._y)
        x, y = self._x.value, self._y.value
        return (turn * y, -turn * x) if turn else (x, y)

    def _type_at(self, index: int) -> tuple[float, int]:
        """A character's size, and whether it runs up the page (1), down it (-1) or across (0)."""
        raw.FPDFText_GetMatrix(self._page.handle, index, self._matrix)
        across, up = self._matrix.a, self._matrix.b
        size = hypot(across, up) * raw.FPDFText_GetFontSize(self._page.handle, index)
        return max(size, 1.0), 0 if abs(across) >= abs(up) else 1 if up > 0 else -1

    def _spread(self, run: Run) -> None:
        """Restore the gaps between columns, which PDFium gives as single spaces."""
        text, last_x = "", run.x
        for word in _WORD.finditer(self._page.chars, run.start, run.stop):
            x = self._origin(word.start(), run.turn)[0]
            if text:
                text = _padded(text, x - run.x, run.size) if x - last_x > 2 * run.size else text + " "
            text += self._page.text(*word.span())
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
        for run in runs:
            if text and run.x - end > 0.12 * main.size:
                text = (
                    _padded(text, run.x - runs[0].x, main.size) if run.x - end > 2 * main.size else text + " "
                )
            is_mark = run.size < 0.75 * main.size and run.y > main.y + 1 and run.text.isdigit()
            text += run.text.translate(RAISE) if is_mark else run.text
            last = run.stop - 1
            end = self._origin(last, run.turn)[0] + 0.5 * run.size if run.turn else self._page.box(last).right
        return Run(main.start, main.stop, text, runs[0].x, main.y, main.size, main.turn)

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
        for index in range(raw.FPDFPage_CountObjects(self._page.page)):
            drawn = raw.FPDFPage_GetObject(self._page.page, index)
            if raw.FPDFPageObj_GetType(drawn) == raw.FPDF_PAGEOBJ_PATH:
                raw.FPDFPageObj_GetBounds(drawn, left, bottom, right, top)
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


def _lay_out(rows: list[Run], margin: float) -> str:
    lines = []
    above = rows[0].y if rows else 0
    for row in rows:
        if above - row.y > _BLANK_LINE * row.size:
            lines.append("")
        indent = _columns(row.x - margin, max(row.size, 9)) if row.x > margin + 1 else 0
        lines.append(" " * indent + row.text)
        above = row.y
    return _TO_MEND.sub(lambda char: _MISREAD.get(char[0], ""), "\n".join(lines))
