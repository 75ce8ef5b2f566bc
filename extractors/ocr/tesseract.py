"""Calls to Tesseract. Each worker process keeps its engines, and each engine uses one thread."""

import os
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from extractors.ocr.boxes import Line, WordBox
from extractors.ocr.languages import ORIENTATION_DATA, data_folder, installed_data

if TYPE_CHECKING:
    from PIL.Image import Image


class Recognition(NamedTuple):
    text: str
    # Tesseract's own, from 0 to 1.
    confidence: float
    lines: list[Line]


class Orientation(NamedTuple):
    """None where the detector cannot tell."""

    # Counter-clockwise, to set the page upright.
    degrees: int | None = None
    script: str | None = None


def read(image: "Image", dpi: float, languages: str, block: tuple[int, int] | None = None) -> Recognition:
    """`block` gives the left and right of a page that is to be read straight across, as one block."""
    from tesserocr import PSM

    engine = _engine(languages)
    engine.SetPageSegMode(PSM.SINGLE_BLOCK if block else PSM.AUTO)
    _show(engine, image, dpi)
    if block:
        engine.SetRectangle(block[0], 0, block[1] - block[0], image.height)
    text = engine.GetUTF8Text().strip()
    found = Recognition(text, engine.MeanTextConf() / 100, list(_lines(engine))) if text else None
    engine.Clear()
    return found or Recognition("", 0, [])


def detect_orientation(image: "Image", dpi: float) -> Orientation:
    """The detector needs its own data file, and a few lines of text."""
    if ORIENTATION_DATA not in installed_data():
        return Orientation()
    detector = _engine(ORIENTATION_DATA)
    _show(detector, image, dpi)
    verdict = detector.DetectOrientationScript()
    detector.Clear()
    if not verdict:
        return Orientation()
    return Orientation(
        verdict["orient_deg"] if verdict["orient_conf"] >= 1 else None,
        verdict["script_name"] if verdict["script_conf"] >= 1 else None,
    )


def _lines(engine: Any) -> Iterator[Line]:
    from tesserocr import RIL, iterate_level

    words: list[WordBox] = []
    for word in iterate_level(engine.GetIterator(), RIL.WORD):
        if not word.Empty(RIL.WORD) and (text := word.GetUTF8Text(RIL.WORD).strip()):
            left, _, right, _ = word.BoundingBox(RIL.WORD)
            words.append(WordBox(text, left, right))
        if words and word.IsAtFinalElement(RIL.TEXTLINE, RIL.WORD):
            _, top, _, bottom = word.BoundingBox(RIL.TEXTLINE)
            yield Line(top, bottom, words)
            words = []


def _show(engine: Any, image: "Image", dpi: float) -> None:
    # SetImage would encode the picture as a file first.
    engine.SetImageBytes(image.tobytes(), image.width, image.height, 1, image.width)
    engine.SetSourceResolution(max(round(dpi), 70))


@lru_cache(maxsize=5)
def _engine(languages: str) -> Any:
    # Workers already fill the cores, and Tesseract's own threads would only wait for each other.
    os.environ["OMP_THREAD_LIMIT"] = "1"
    from tesserocr import PSM, PyTessBaseAPI

    mode = PSM.OSD_ONLY if languages == ORIENTATION_DATA else PSM.AUTO
    return PyTessBaseAPI(
        path=str(data_folder()), lang=languages, psm=mode, variables={"debug_file": os.devnull}
    )
