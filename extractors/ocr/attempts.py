"""The readings of one page. Each after the first answers a doubt, so a sound page is read once."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from statistics import median

from PIL import Image

from extractors.ocr import tesseract
from extractors.ocr.boxes import Boxes, Frame, Line
from extractors.ocr.languages import CODES, SCRIPTS, installed_languages, without_word_list
from extractors.ocr.lines import LARGE_LETTER, letter_height, skew_of, turned
from extractors.ocr.quality import detect_language, has_english_names_and_words

# Good pages reach 0.9, and a page that is upside down about 0.35.
_CONFIDENT = 0.6
_SOUND = 0.85
_CLEAN = 0.9
# In pixels. Tesseract reads lower lines less well.
_LOWEST_LINE = 28
# Large type reads as well at two thirds of its size, and a fifth faster.
_REDUCED = 2 / 3
_LOWEST_REDUCED_LINE = 24
_MOST_PIXELS_TO_ENLARGE = 8_000_000
# A reading in a better order or the right language may be this much less confident.
_GRACE = 0.05
_MOST_TRIALS = 3
_FEWEST_WORDS_FOR_A_TRIAL = 10
_FEWEST_ROWS = 5


@dataclass(frozen=True)
class Attempt:
    """A way to read a page, and what it gives."""

    # The page, turned by `degrees`.
    image: Image.Image
    page_size: tuple[int, int]
    degrees: float
    dpi: float
    languages: str
    scale: float = 1
    block: tuple[int, int] | None = None

    @property
    def frame(self) -> Frame:
        sizes = self.page_size, self.image.size
        page, canvas = ((round(width * self.scale), round(height * self.scale)) for width, height in sizes)
        return Frame(page, canvas, self.degrees)

    @cached_property
    def result(self) -> tesseract.Recognition:
        resampling = Image.Resampling.LANCZOS if self.scale > 1 else Image.Resampling.BOX
        image = self.image.resize(self.frame.canvas, resampling)
        return tesseract.read(image, self.dpi * min(self.scale, 1), self.languages, self.block)

    @cached_property
    def language_seen(self) -> str | None:
        return CODES.get(detect_language(self.result.text) or "")

    @cached_property
    def orientation(self) -> tesseract.Orientation:
        return tesseract.detect_orientation(self.image, self.dpi)

    @property
    def confidence(self) -> float:
        return self.result.confidence

    @property
    def line_height(self) -> float:
        return median([line.bottom - line.top for line in self.result.lines] or [0])

    @property
    def is_sideways(self) -> bool:
        """Tesseract reads lines that run down the page, but not in order."""
        long = [(line, word) for line in self.result.lines for word in line.words if len(word.text) > 3]
        return sum(word.right - word.left < line.bottom - line.top for line, word in long) > len(long) / 2


class Recognizer:
    """Remembers the last page's language and tries that first, so that a French book is not read twice."""

    def __init__(self) -> None:
        self._last_language: str | None = None

    def read(self, page: Image.Image, dpi: float, languages: str | None) -> tuple[Attempt, Boxes]:
        """With no `languages`, the page is read in its own."""
        missing = None
        if languages:
            best = _upright(page, _straightened(page, dpi, languages))
        else:
            best, missing = self._in_own_language(page, dpi)
        if best.scale < 1 and (best.line_height < _LOWEST_REDUCED_LINE or not _is_latin(best.languages)):
            # Small figures and capitals pass for large letters, and other scripts have finer strokes.
            best = replace(best, scale=1)
        if best.confidence < _CLEAN and _is_small_print(best):
            best = max(best, replace(best, scale=2), key=lambda each: each.confidence)
        if _is_torn_list(best.result.lines):
            best = _unless_worse(replace(best, block=_type_area(best)), best)
        return best, Boxes(best.frame, best.result.lines, missing)

    def _in_own_language(self, page: Image.Image, dpi: float) -> tuple[Attempt, str | None]:
        installed = installed_languages()
        usual = "eng" if "eng" in installed else installed[0]
        guess = _straightened(page, dpi, self._last_language or usual)
        if guess.languages not in (usual, guess.language_seen) and guess.language_seen in installed:
            guess = replace(guess, languages=guess.language_seen)
        if guess.languages != usual:
            if guess.language_seen == guess.languages and guess.confidence >= _CONFIDENT:
                self._last_language = guess.languages
                return _upright(page, guess), None
            # A wrong guess leaves no trace, or the text would depend on which pages a worker had before.
            guess = replace(guess, languages=usual)
        best, missing = _among_scripts(_upright(page, guess), installed)
        seen = best.language_seen
        if seen in installed and seen != best.languages:
            best = _unless_worse(replace(best, languages=seen), best)
        elif seen and seen not in installed and best.languages not in SCRIPTS["Fraktur"]:
            missing = missing or seen
        if seen:
            self._last_language = best.languages if best.languages == seen else None
        return best, missing


def _straightened(page: Image.Image, dpi: float, languages: str, quarter_turn: int = 0) -> Attempt:
    upright = turned(page, quarter_turn)
    skew = skew_of(upright)
    image = turned(upright, skew)
    scale = _REDUCED if _is_latin(languages) and letter_height(image) >= LARGE_LETTER else 1
    return Attempt(image, page.size, quarter_turn + skew, dpi, languages, scale)


def _is_latin(languages: str) -> bool:
    return not any(code in of_script for code in languages.split("+") for of_script in SCRIPTS.values())


def _upright(page: Image.Image, first: Attempt) -> Attempt:
    best = first
    if first.confidence >= _CONFIDENT and not first.is_sideways:
        return first
    for turn in _turns_to_try(first):
        attempt = _straightened(page, first.dpi, first.languages, turn)
        best = max(best, attempt, key=lambda each: each.confidence - (_GRACE if each.is_sideways else 0))
        if best.confidence >= _CONFIDENT and not best.is_sideways:
            break
    return best


def _turns_to_try(attempt: Attempt) -> list[int]:
    if (detected := attempt.orientation.degrees) is not None:
        return [detected] if detected else []
    if not attempt.result.text:
        return [180, 90, 270]
    return [90, 270] if attempt.is_sideways else [180]


def _among_scripts(attempt: Attempt, installed: list[str]) -> tuple[Attempt, str | None]:
    """For a page whose words tell no language, or read badly. Also gives a language that it lacks."""
    words = sum(len(line.words) for line in attempt.result.lines)
    enough = _CONFIDENT if attempt.language_seen else _SOUND
    if attempt.confidence >= enough or (
        words < _FEWEST_WORDS_FOR_A_TRIAL and attempt.confidence >= _CONFIDENT
    ):
        return attempt, None
    of_script = SCRIPTS.get(attempt.orientation.script or "", ()) if words else ()
    codes = [code for code in of_script if code in installed]
    if of_script and not codes:
        # The detector takes a column of X's for Cyrillic.
        return attempt, None if has_english_names_and_words(attempt.result.text) else of_script[0]
    if not codes and words >= _FEWEST_WORDS_FOR_A_TRIAL and not attempt.language_seen:
        codes = without_word_list(installed)
    for code in codes[:_MOST_TRIALS]:
        attempt = max(attempt, replace(attempt, languages=code, scale=1), key=lambda each: each.confidence)
        if attempt.confidence >= _SOUND:
            break
    return attempt, None


def _unless_worse(wanted: Attempt, other: Attempt) -> Attempt:
    return wanted if wanted.confidence >= other.confidence - _GRACE else other


def _is_small_print(attempt: Attempt) -> bool:
    fits = attempt.scale == 1 and attempt.image.width * attempt.image.height <= _MOST_PIXELS_TO_ENLARGE
    return fits and attempt.confidence >= _CONFIDENT and attempt.line_height < _LOWEST_LINE


def _type_area(attempt: Attempt) -> tuple[int, int]:
    """Its left and right. Read straight across, the specks beyond them would become letters."""
    words = [word for line in attempt.result.lines for word in line.words if word.text[:2].isalnum()]
    width = attempt.frame.canvas[0]
    margin = width // 100
    left = min((word.left for word in words), default=0) - margin
    right = max((word.right for word in words), default=width) + margin
    return max(left, 0), min(right, width)


def _is_torn_list(lines: list[Line]) -> bool:
    """Whether a list's numbers or prices were taken for columns of their own, and so parted from its rows."""
    wordy = [line for line in lines if sum(char.isalpha() for word in line.words for char in word.text) > 3]
    figures = [line for line in lines if line not in wordy and any(map(str.isdigit, line.words[0].text))]
    torn = sum(any(_side_by_side(figure, line) for line in wordy) for figure in figures)
    if torn < max(_FEWEST_ROWS, len(wordy) / 4):
        return False
    # True columns of text must not be read across.
    return sum(_side_by_side(*pair) for pair in combinations(wordy, 2)) <= len(wordy) / 8


def _side_by_side(one: Line, other: Line) -> bool:
    return other.top < (one.top + one.bottom) / 2 < other.bottom
