import pkgutil
import re

from harvester import cli
from tests.support import harvester


def test_help_lists_every_command_once_under_a_task():
    shown = harvester("--help").stdout
    listed = re.findall(r"^  ([a-z]+)  ", shown, re.MULTILINE)
    commands = [module.name for module in pkgutil.iter_modules(cli.__path__) if module.name[0] != "_"]
    assert sorted(listed) == commands
    assert re.search(r"^Collect:\n  crawl ", shown, re.MULTILINE)
