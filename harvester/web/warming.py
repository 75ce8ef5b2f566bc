"""Does beforehand what would make the first view of each kind the slowest."""

from importlib import import_module

from flask import Flask

from harvester.derived.cases.names import readings
from harvester.web.console import Console


def warm_up(app: Flask) -> None:
    console: Console = app.extensions["console"]
    console.painter.get_ready()
    for name in app.jinja_env.list_templates():
        app.jinja_env.get_template(name)
    # The abbreviations in the names of cases, and what finds a word with a `~`.
    readings("")
    import_module("rapidfuzz.process")
