import re

from tests.support import ROOT, harvester


def test_help_lists_every_command_once_under_a_task():
    shown = harvester("--help").stdout
    listed = re.findall(r"^  ([a-z]+)  ", shown, re.MULTILINE)
    commands = [path.stem for path in (ROOT / "harvester/cli").glob("[!_]*/[!_]*")]
    assert sorted(listed) == sorted(commands)
    assert re.search(r"^Collect:\n  crawl ", shown, re.MULTILINE)
