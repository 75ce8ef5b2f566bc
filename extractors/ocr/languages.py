"""Tesseract's languages: which are installed, and which of them a page is in."""

import os
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

ORIENTATION_DATA = "osd"
_DATA_FOLDERS = ("share/tesseract-ocr/*/tessdata", "share/tessdata", "share/tesseract/tessdata")

# By Tesseract's codes: the name, and the ISO 639-1 code if a word list tells the language.
_LANGUAGES = {
    "eng": ("English", "en"),
    "fra": ("French", "fr"),
    "deu": ("German", "de"),
    "spa": ("Spanish", "es"),
    "ita": ("Italian", "it"),
    "por": ("Portuguese", "pt"),
    "nld": ("Dutch", "nl"),
    "cat": ("Catalan", "ca"),
    "ron": ("Romanian", "ro"),
    "swe": ("Swedish", "sv"),
    "nor": ("Norwegian", "nb"),
    "dan": ("Danish", "da"),
    "isl": ("Icelandic", "is"),
    "fin": ("Finnish", "fi"),
    "hun": ("Hungarian", "hu"),
    "lit": ("Lithuanian", "lt"),
    "lav": ("Latvian", "lv"),
    "pol": ("Polish", "pl"),
    "ces": ("Czech", "cs"),
    "slk": ("Slovak", "sk"),
    "slv": ("Slovene", "sl"),
    "hrv": ("Croatian", "sh"),
    "tur": ("Turkish", "tr"),
    "ind": ("Indonesian", "id"),
    "fil": ("Filipino", "tl"),
    "vie": ("Vietnamese", "vi"),
    "ell": ("Greek", "el"),
    "rus": ("Russian", "ru"),
    "ukr": ("Ukrainian", "uk"),
    "bul": ("Bulgarian", "bg"),
    "mkd": ("Macedonian", "mk"),
    "ara": ("Arabic", None),
    "hye": ("Armenian", None),
    "ben": ("Bengali", None),
    "hin": ("Hindi", None),
    "frk": ("Fraktur", None),
    "chi_sim": ("Chinese", None),
    "kor": ("Korean", None),
    "heb": ("Hebrew", None),
    "jpn": ("Japanese", None),
    "tam": ("Tamil", None),
    "tha": ("Thai", None),
}
CODES = {iso: code for code, (_, iso) in _LANGUAGES.items() if iso}
# By the names that Tesseract's detector gives to scripts. The commonest language comes first.
SCRIPTS = {
    "Arabic": ("ara", "fas", "urd"),
    "Armenian": ("hye",),
    "Bengali": ("ben",),
    "Cyrillic": ("rus", "ukr", "bul", "srp", "mkd", "bel"),
    "Devanagari": ("hin", "mar", "nep", "san"),
    "Fraktur": ("frk", "deu_latf"),
    "Greek": ("ell", "grc"),
    "Han": ("chi_sim", "chi_tra", "jpn"),
    "Hangul": ("kor",),
    "Hebrew": ("heb", "yid"),
    "Hiragana": ("jpn",),
    "Japanese": ("jpn",),
    "Katakana": ("jpn",),
    "Korean": ("kor",),
    "Tamil": ("tam",),
    "Thai": ("tha",),
}


def installed_languages() -> list[str]:
    """Tesseract's codes, such as "eng". Empty when there is no language data, and so no OCR."""
    return sorted(installed_data() - {ORIENTATION_DATA})


def installed_data() -> set[str]:
    folder = data_folder()
    return {file.stem for file in folder.glob("*.traineddata")} if folder else set()


def without_word_list(codes: Iterable[str]) -> list[str]:
    """Those, such as Latin, that only a trial reading can tell."""
    known = {*CODES.values(), *(code for script in SCRIPTS.values() for code in script)}
    return [code for code in codes if code not in known]


def package_of(code: str) -> str:
    """Debian's name."""
    return f"tesseract-ocr-{code.replace('_', '-')}"


def advice_on(code: str) -> str:
    return (
        f"Some pages seem to be in {_LANGUAGES[code][0]}, which Tesseract lacks, so their text may be "
        f"wrong. Install the language (Debian: {package_of(code)}), and read them again."
    )


def data_folder() -> Path | None:
    return _find_data(os.environ.get("TESSDATA_PREFIX"))


@cache
def _find_data(chosen: str | None) -> Path | None:
    if chosen:
        folders = [Path(chosen), Path(chosen, "tessdata")]
    else:
        import shutil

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
