"""Finds the system's Chromium. Harvester downloads no browser of its own."""

import shutil

_NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
REMEDY = "install it (Debian: apt-get install chromium), or name its program in HARVESTER_CHROMIUM"


def find_chromium(setting: str | None) -> str | None:
    return next(filter(None, map(shutil.which, [setting] if setting else _NAMES)), None)
