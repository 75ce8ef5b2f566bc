"""`harvester demo`, and the steps that it suggests."""

import re
import shlex

from harvester import Archive
from tests.support import harvester


def test_the_demo_harvests_three_sources_apart_from_the_users_own_archive(tmp_path):
    (tmp_path / "harvester.toml").write_text('[spiders.gpo]\ncommittees = "senate-finance"')
    shown = harvester("demo", cwd=tmp_path, env={"HARVESTER_ARCHIVE": "mine"}).stdout
    assert not (tmp_path / "mine").exists()
    assert "lighthouse logbooks" in shown.partition("--limit 3")[2].lower()
    with Archive(tmp_path / "harvester-demo") as archive:
        records = list(archive.documents())
    assert {(each.source, each.status) for each in records} == {
        (source, "stored") for source in ("gpo", "scotus", "feeds")
    }
    assert all(
        "sample" in each.text.lower() for each in records if each.mime in ("application/pdf", "text/html")
    )

    steps = [shlex.split(step) for step in re.findall(r"^    \S+ (.*)", shown, re.MULTILINE)]
    assert "serve" in [step[0] for step in steps]
    for step in steps:
        if step[0] != "serve":
            done = harvester(*step, cwd=tmp_path)
            assert done.stdout or "intact" in done.stderr
