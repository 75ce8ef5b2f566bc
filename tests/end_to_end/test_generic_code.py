"""Generic code names no subject. import-linter holds that for imports, and this for names and texts."""

import ast
import re
import tomllib

from tests.support import ROOT, harvester

SUBJECT = re.compile(
    r"(?<![a-z])(cases?|dockets?|opinions?|scotus|usreports|feeds|govinfo|gpo|sudoc|granules?|committees?"
    r"|congress(es)?|hearings?|speech(es)?|speakers?)(?![a-z])|\bfeed[_ ](?!export)",
    re.IGNORECASE,
)
TEMPLATES = ("base", "front", "results", "review", "search_form")


def generic_files():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
    (contract,) = (each for each in contracts if each["name"].startswith("Generic code"))
    for module in contract["source_modules"]:
        path = ROOT / module.replace(".", "/")
        files = path.rglob("*.py") if path.is_dir() else [path.with_suffix(".py")]
        # One chain of migrations serves all subjects.
        yield from (file for file in files if "migrations" not in file.parts)


def names_and_texts(file):
    """A comment or a docstring may give a subject as an example, unless it is a command's help."""
    nodes = list(ast.walk(ast.parse(file.read_text("utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr) and "cli" not in file.parts}
    for node in nodes:
        if isinstance(node, ast.Constant) and node not in docstrings:
            yield str(node.value)
        # `case` is SQL's.
        yield from {getattr(node, field, None) or "" for field in ("id", "attr", "name", "arg")} - {"case"}


def test_no_name_or_text_in_generic_code_is_a_subjects():
    texts = [(file.name, text) for file in generic_files() for text in names_and_texts(file)]
    for name in TEMPLATES:
        lines = (ROOT / f"harvester/web/templates/{name}.html").read_text("utf-8").splitlines()
        texts += [(name, line) for line in lines]
    assert [(name, text) for name, text in texts if SUBJECT.search(text)] == []


def test_subjects_add_to_the_help_of_general_commands():
    shown = " ".join(harvester("search", "--help").stdout.split())
    assert "docket (91-311)" in shown
    assert "A speech has a speaker" in shown
