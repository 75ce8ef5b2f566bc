import subprocess
import sys
from importlib import import_module

from extractors.types.registry import canonical, known_formats, type_for_extension

NEW_FORMAT = """
from extractors.model import Content, Page
from extractors.types.endings import end_mark
from extractors.types.registry import Format

FORMATS = [
    Format("application/x-tides", ("tides",), reader=__name__, family="a tide table",
           ending=end_mark(b"END"), recognize=lambda head: head.startswith(b"TIDES "))
]

def read(file, mime, options, scratch):
    return Content([Page(1, file.read_text().removeprefix("TIDES "))])
"""
USE_IT = """
import sys, pathlib, extractors.formats.known
extractors.formats.known.__path__.append(sys.argv[1])
from extractors.types.claims import gather_claims, looks_cut_off
file = pathlib.Path(sys.argv[1], "a")
claims = gather_claims(file, "a.tides")
content = extractors.formats.format_for(claims.content).read(file, claims.content, None, None)
print(claims.extension, claims.content, looks_cut_off(file, claims.content), content.pages[0].text)
print(*{"lxml", "PIL", "pypdfium2", "anydoc", "office_oxide"} & sys.modules.keys())
"""


def test_one_module_adds_a_format_and_no_parser_is_loaded_for_it(tmp_path):
    (tmp_path / "tides.py").write_text(NEW_FORMAT)
    (tmp_path / "a").write_text("TIDES high")
    printed = subprocess.check_output([sys.executable, "-c", USE_IT, tmp_path], text=True)
    assert printed == "application/x-tides application/x-tides True high\n\n"


def test_every_declaration_holds_together():
    for mime, known in known_formats().items():
        assert {canonical(name) for name in (mime, *known.aliases)} == {mime}
        assert {type_for_extension(name) for name in known.extensions} <= {mime, *known.also_fits}
        if known.reader:
            assert hasattr(import_module(known.reader), "outline" if known.paged else "read")
