"""Does beforehand what would make the first view of each kind the slowest."""

from importlib import import_module

from flask import Flask

from harvester.web.console import Console
from harvester.web.subject import subjects


def warm_up(app: Flask) -> None:
    console: Console = app.extensions["console"]
    console.painter.get_ready()
    for name in app.jinja_env.list_templates():
        app.jinja_env.get_template(name)
    for subject in subjects():
        subject.warm_up()
    # It finds a word with a `~`.
    import_module("rapidfuzz.process")
