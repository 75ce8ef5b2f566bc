"""Finds what the subjects add to the archive. A subject is a package in `derived` or in `sources`."""

import pkgutil
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Literal

from sqlalchemy import MetaData

from harvester.archive.db import schema

_HOMES = ("harvester.derived", "harvester.sources")


@cache
def subject_modules(name: str) -> list[ModuleType]:
    """The module of this name, such as `store.tables`, of every subject that has one."""
    found = []
    for home in _HOMES:
        packages = pkgutil.iter_modules(import_module(home).__path__, f"{home}.")
        for wanted in sorted(f"{package.name}.{name}" for package in packages if package.ispkg):
            try:
                found.append(import_module(wanted))
            except ModuleNotFoundError as error:
                if not f"{wanted}.".startswith(f"{error.name}."):
                    raise
    return found


def subject_help(topic: str) -> list[str]:
    """The sentences that the subjects add to the help of a general command or filter."""
    helps = (getattr(module, "HELP", {}) for module in subject_modules("vocabulary"))
    return [each[topic] for each in helps if topic in each]


def subject_keys(name: Literal["HEADING_KEYS", "PUBLIC_KEYS", "LISTED_BY_SHEETS"]) -> list[str]:
    return [key for module in subject_modules("vocabulary") for key in getattr(module, name, ())]


def all_tables() -> MetaData:
    """The archive's own, and those of each subject's `store/tables.py`."""
    subject_modules("store.tables")
    return schema.tables
