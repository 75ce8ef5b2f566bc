"""Harvester turns documents scattered over the web into a citable, searchable, provably intact collection."""

from importlib import import_module

from harvester.version import __version__ as __version__

# Importing `typing` would hold up a command's first worker.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from harvester.api import detect, extract
    from harvester.archive import Archive

__all__ = ["Archive", "detect", "extract"]


def __getattr__(name: str) -> "Any":
    """Imports on first use, so that no command pays for what it does not need."""
    if name not in __all__:
        raise AttributeError(f"module 'harvester' has no attribute '{name}'")
    return getattr(import_module("harvester.archive" if name == "Archive" else "harvester.api"), name)
