"""OCR with Tesseract. Each worker process keeps its engines, and each engine uses one thread."""

import os
import shutil
import sys
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from extractors.ocr.hyphens import join_broken_words, mark_breaks
from extractors.ocr.junk import is_junk
from extractors.ocr.quality import score_text
from extractors.options import ReadOptions
from extractors.text.layout import Word, lay_out

if TYPE_CHECKING:
    from PIL.Image import Image

DPI = 300
# Pictures are scaled down to this. It is a broadsheet newspaper at 300 dpi, and takes about 1 GB to read.
MOST_PIXELS = 40_000_000

_LONGEST_SIDE = 32_000
_ORIENTATION_DATA = "osd"
_DATA_FOLDERS = ("share/tesseract-ocr/*/tessdata", "share/tessdata", "share/tesseract/tessdata")
# Good pages reach 0.9, and a page that is upside down about 0.35.
_CONFIDENT = 0.6
_FAINTEST_INK = 24


class Reading(NamedTuple):
    text: str
    # Tesseract's own, from 0 to 1.
    confidence: float


def installed_languages() -> list[str]:
    """Tesseract's codes, such as "eng". Empty when there is no language data, and so no OCR."""
    folder = _data_folder()
    names = {file.stem for file in folder.glob("*.traineddata")} if folder else set()
    return sorted(names - {_ORIENTATION_DATA})


def can_read(options: ReadOptions) -> bool:
    return options.ocr != "never" and set(options.ocr_languages) <= set(installed_languages())


def recognize(image: "Image", dpi: float, options: ReadOptions) -> Reading:
    """Read a grey picture of a page, whichever way up it is."""
    darkest, lightest = image.getextrema()
    if lightest - darkest < _FAINTEST_INK:  # type: ignore[operator]
        return Reading("", 1)
    if max(image.size) > _LONGEST_SIDE:
        image = image.reduce(max(image.size) // _LONGEST_SIDE + 1)
    reading, sideways = _read(image, dpi, options)
    if reading.confidence >= _CONFIDENT and not sideways:
        return reading
    for angle in _detected_turn(image, dpi, otherwise=_possible_turns(reading, sideways)):
        turned, _ = _read(image.rotate(angle, expand=True), dpi, options)
        if turned.confidence > reading.confidence - 0.05 * sideways:
            reading, sideways = turned, False
        if reading.confidence >= _CONFIDENT and not sideways:
            break
    return reading


def is_better(reading: Reading, text: str) -> bool:
    """Whether OCR found clearly more good text than a page already had."""
    if not text.strip() or is_junk(text):
        return bool(reading.text) or not text.strip()
    new, old = score_text(reading.text), score_text(text)
    if new is None or old is None:
        # Too few words to judge, or a language with no word list: the old text has the benefit of the doubt.
        return _amount(reading.text) * reading.confidence > 1.1 * _amount(text)
    return _amount(reading.text) * new**2 > 1.05 * _amount(text) * old**2


def _amount(text: str) -> int:
    return sum(map(str.isalnum, text))


def _read(image: "Image", dpi: float, options: ReadOptions) -> tuple[Reading, bool]:
    """Also whether the lines run down the page. Tesseract reads those, but not in order."""
    engine = _engine("+".join(options.ocr_languages))
    _show(engine, image, dpi)
    text = engine.GetUTF8Text().strip()
    confidence = engine.MeanTextConf() / 100 if text else 0
    words = list(_words(engine)) if text else []
    engine.Clear()
    long = [word for word in words if len(word.text) > 3]
    sideways = sum(word.right - word.left < word.size for word in long) > len(long) / 2
    return Reading(
        lay_out(words) if options.layout else join_broken_words(mark_breaks(text)), confidence
    ), sideways


def _words(engine: Any) -> Iterator[Word]:
    from tesserocr import RIL, iterate_level

    for word in iterate_level(engine.GetIterator(), RIL.WORD):
        if not word.Empty(RIL.WORD) and (text := word.GetUTF8Text(RIL.WORD).strip()):
            left, _, right, _ = word.BoundingBox(RIL.WORD)
            # The whole line's height, so that the words of a skewed scan stay together.
            _, top, _, bottom = word.BoundingBox(RIL.TEXTLINE)
            yield Word(text, left, right, -bottom, bottom - top)


def _possible_turns(reading: Reading, sideways: bool) -> list[int]:
    if not reading.text:
        return [180, 90, 270]
    return [90, 270] if sideways else [180]


def _detected_turn(image: "Image", dpi: float, otherwise: list[int]) -> list[int]:
    """Degrees counter-clockwise. Tesseract's detector needs its own data file, and a few lines of text."""
    folder = _data_folder()
    if folder and (folder / f"{_ORIENTATION_DATA}.traineddata").exists():
        detector = _engine(_ORIENTATION_DATA)
        _show(detector, image, dpi)
        verdict = detector.DetectOrientationScript()
        detector.Clear()
        if verdict and verdict["orient_conf"] >= 1:
            return [verdict["orient_deg"]] if verdict["orient_deg"] else []
    return otherwise


def _show(engine: Any, image: "Image", dpi: float) -> None:
    # SetImage would encode the picture as a file first.
    engine.SetImageBytes(image.tobytes(), image.width, image.height, 1, image.width)
    engine.SetSourceResolution(max(round(dpi), 70))


@lru_cache(maxsize=3)
def _engine(languages: str) -> Any:
    # Workers already fill the cores, and Tesseract's own threads would only wait for each other.
    os.environ["OMP_THREAD_LIMIT"] = "1"
    from tesserocr import PSM, PyTessBaseAPI

    mode = PSM.OSD_ONLY if languages == _ORIENTATION_DATA else PSM.AUTO
    return PyTessBaseAPI(
        path=str(_data_folder()), lang=languages, psm=mode, variables={"debug_file": os.devnull}
    )


def _data_folder() -> Path | None:
    return _find_data(os.environ.get("TESSDATA_PREFIX"))


@cache
def _find_data(chosen: str | None) -> Path | None:
    if chosen:
        folders = [Path(chosen), Path(chosen, "tessdata")]
    else:
        program = shutil.which("tesseract")
        roots: list[str | Path] = [
            *([Path(program).parent.parent] if program else []),
            sys.prefix,
            "/usr",
            "/usr/local",
            "/opt/homebrew",
        ]
        folders = [
            folder
            for root in roots
            for name in _DATA_FOLDERS
            for folder in sorted(Path(root).glob(name), reverse=True)
        ]
    return next((folder for folder in folders if any(folder.glob("*.traineddata"))), None)
