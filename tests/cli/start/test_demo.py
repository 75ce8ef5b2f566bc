"""`harvester demo`, and the steps that it suggests."""

import re
import shlex

from harvester import Archive
from tests.support import harvester


def test_the_demo_harvests_four_sources_apart_from_the_users_own_archive(tmp_path):
    (tmp_path / "harvester.toml").write_text('[spiders.gpo]\ncommittees = "senate-finance"')
    shown = harvester("demo", cwd=tmp_path, env={"HARVESTER_ARCHIVE": "mine"}).stdout
    assert not (tmp_path / "mine").exists()
    for found in ("900.US.1 in scotus/900bv", "in Ms. Reef (Nora Reef)", "a glazier be sent"):
        assert found in shown
    with Archive(tmp_path / "harvester-demo") as archive:
        records = list(archive.documents())
    assert {(each.source, each.status) for each in records} == {
        ("site", "quarantined"),
        *((source, "stored") for source in ("gpo", "scotus", "feeds", "site")),
    }
    texts = [each.text for each in records if each.pages and each.mime in ("application/pdf", "text/html")]
    assert all("sample" in text.lower() for text in texts)

    steps = [shlex.split(step) for step in re.findall(r"^    \S+ (.*)", shown, re.MULTILINE)]
    assert "serve" in [step[0] for step in steps]
    for step in steps:
        if step[0] != "serve":
            assert harvester(*step, cwd=tmp_path).stdout
