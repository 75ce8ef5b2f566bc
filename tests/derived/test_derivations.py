"""A new derived structure is one package: `shouts` joins the product without an edit to it."""

import subprocess
import sys
from pathlib import Path

import pytest

from harvester.archive import derivations
from harvester.derived.cases.derivation import Cases
from tests.support import environment, harvester, json_lines
from tests.web.serving import visiting

# `create_all` stands for the package's migration step.
WITH_SHOUTS = f"""
import runpy, harvester.derived
harvester.derived.__path__.append({str(Path(__file__).parent)!r})
from harvester.archive import Archive
from harvester.archive.db.subjects import all_tables
with Archive() as archive, archive.catalog.write() as db:
    all_tables().create_all(db)
runpy.run_module("harvester", run_name="__main__")
"""
NOTICE = (
    "Missing: the shouts of {} that an older Harvester read. Run `harvester crawl reprocess -a source=files`."
)


def with_shouts(folder, *arguments, **env):
    command = [sys.executable, "-c", WITH_SHOUTS, *arguments]
    done = subprocess.run(command, cwd=folder, env=environment(**env), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture(scope="module")
def reprocessed(tmp_path_factory):
    """An archive that was crawled without shouts; and a search from before it was read again."""
    folder = tmp_path_factory.mktemp("shouts")
    (folder / "in").mkdir()
    (folder / "in/loud.txt").write_text("The clerk cried OYEZ to the room.")
    (folder / "in/quiet.txt").write_text("The clerk said nothing to the room.")
    harvester("crawl", "files", "-a", "path=in", cwd=folder)
    before = with_shouts(folder, "search", "OYEZ", "--json")
    with_shouts(folder, "crawl", "reprocess", "-a", "source=files")
    return folder, before


def test_documents_that_it_never_read_get_a_notice_until_they_are_reprocessed(reprocessed):
    folder, before = reprocessed
    assert before.stderr.strip() == NOTICE.format("2 documents")
    assert "shout" not in json_lines(before.stdout)[0]

    after = with_shouts(folder, "search", "OYEZ", "--json")

    assert not after.stderr
    assert json_lines(after.stdout)[0] == {"shout": "OYEZ"}


def test_a_later_version_gives_a_notice_of_the_documents_that_pass_the_filters(reprocessed):
    def notice(*filters):
        return with_shouts(reprocessed[0], "search", "clerk", "--json", *filters, SHOUTS_VERSION="2").stderr

    assert notice().strip() == NOTICE.format("2 documents")
    assert not notice("--min-pages", "2")


def test_its_flags_await_review(reprocessed):
    listed = with_shouts(reprocessed[0], "review", "list", "--json").stdout

    assert json_lines(listed) == [{"id": "OYEZ", "status": "loud", "reason": "It is a shout."}]


def test_the_console_shows_its_notice_and_its_flags(reprocessed, monkeypatch):
    class Whispers(derivations.Derivation):
        name, version, gives = "whispers", 1, "the whispers"

        def flags(self, db, filters):
            return [derivations.Flag("psst", "faint", "It is hard to hear.")]

    monkeypatch.setattr(derivations, "registry", lambda: (Cases(), Whispers()))

    with visiting(reprocessed[0] / "archive") as visitor:
        visitor.go("/review")

        assert "the whispers of 2 documents" in visitor.texts("//p[@class='notice warn']")[0]
        assert "psst: It is hard to hear." in visitor.texts("//li[@class='card']/p")
