"""`harvester export`. Each module here that defines `command` is the format of that name."""

import pkgutil

from harvester.cli import ModuleGroup

_FORMATS = [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]

command = ModuleGroup(
    "export",
    "Write out the collection, or a selection of it.",
    {name: f"{__name__}.{name}" for name in _FORMATS},
)
