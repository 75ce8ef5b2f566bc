"""`harvester move`, and the guards against an archive that is half here and half there."""

import shutil
from contextlib import suppress

import pytest

from harvester.archive import Archive
from harvester.archive.audit.checking import audit
from harvester.archive.moving import loading
from harvester.archive.moving.move import move
from harvester.config import load_config
from harvester.demo.pdf import build_pdf
from harvester.errors import HarvesterError
from tests.archive.damaging import flip_a_bit, original, sha256_of
from tests.crawling.harness import Harvest
from tests.support import zipped

REPORT = build_pdf(
    [f"The harbour dues were raised {'again ' * times}in the U.S. ports." for times in range(5)]
)
PAPERS = {
    "report.pdf": REPORT,
    "box.zip": zipped({"letter.txt": "Dear harbour master,\ta back\\slash", "Zoë.txt": "Café in 東京都"}),
    "long.txt": ("tide " * 20_000 + "well-known lighthouse keepers").encode(),
    "wrong.pdf": b"<html><body>Not found</body></html>",
}
QUERIES = [
    "harbour",
    "raise again",
    '"dues were raised"',
    "U.S.",
    "cafe",
    "東京",
    "well-known",
    '"lighthouse keeper',
]


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    harvest = Harvest(tmp_path_factory.mktemp("crawled"))
    (papers := harvest.folder / "papers").mkdir()
    for name, body in PAPERS.items():
        (papers / name).write_bytes(body)
    harvest.crawl("files", path=papers, tag="port", status=3)
    return harvest


@pytest.fixture
def before(crawled, harvest):
    """Copies the archive for the test, and gives what it shows. Ask for it before `database` or `bucket`."""
    shutil.copytree(crawled.archive, harvest.archive)
    return shown(harvest)


def shown(harvest):
    with Archive(harvest.archive) as archive:
        return list(archive.documents()), [archive.search(query, tag="port") for query in QUERIES]


def move_now(harvest, report=print):
    return move(load_config(overrides={"HARVESTER_ARCHIVE": harvest.archive}), report)


def test_the_moved_archive_shows_the_same_and_goes_on_growing(before, database, bucket, harvest):
    assert all(before[1])
    assert "6 copied" in harvest.run("move").stdout
    assert "0 copied, and 6 there already" in harvest.run("move").stdout
    shutil.rmtree(harvest.archive)

    assert shown(harvest) == before
    (harvest.folder / "new.txt").write_text("A new buoy")
    assert harvest.crawl("files", path="new.txt").counts == {"listed": 1, "new": 1}
    assert len(harvest.search("buoy")) == 1
    harvest.run("audit")


def test_a_move_that_is_stopped_at_any_step_can_be_repeated(before, postgres, harvest, monkeypatch):
    monkeypatch.setattr(loading, "ROWS_AT_A_TIME", 4)
    monkeypatch.setenv("HARVESTER_DATABASE_URL", postgres.new_database())

    steps = []

    def stop(step):
        steps.append(step)
        with pytest.raises(HarvesterError, match="being moved"):
            Archive(harvest.folder / "on-another-machine")
        raise KeyboardInterrupt

    moved = None
    while moved is None:
        with suppress(KeyboardInterrupt):
            moved = move_now(harvest, stop)
    assert len(steps) == len(set(steps)) > 8
    assert shown(harvest) == before


def test_the_parts_can_be_moved_one_after_the_other(before, database, harvest, monkeypatch):
    assert move_now(harvest).catalog
    monkeypatch.setenv("HARVESTER_STORE_URL", str(harvest.folder / "share"))
    assert move_now(harvest).originals == {"copied": 6}
    shutil.rmtree(harvest.archive / "originals")
    with Archive(harvest.archive) as archive:
        assert audit(archive).findings == []


def test_a_damaged_original_is_named_and_not_copied(before, harvest):
    flip_a_bit(original(harvest.archive, REPORT))
    said = harvest.run("move", env={"HARVESTER_STORE_URL": "share"}, status=3).stdout
    assert f"not copied: {sha256_of(REPORT)}" in said
    assert len(list(harvest.folder.glob("share/*/*"))) == 5


def test_a_database_with_another_archive_is_left_alone(before, database, crawled, harvest):
    move_now(harvest)
    other = Harvest(harvest.folder / "other")
    shutil.copytree(crawled.archive, other.archive)
    with Archive(
        config=load_config(overrides={"HARVESTER_ARCHIVE": other.archive, "HARVESTER_DATABASE_URL": ""})
    ) as archive:
        audit(archive)
    with pytest.raises(HarvesterError, match="cannot be merged"):
        move_now(other)
    assert shown(harvest) == before


@pytest.mark.parametrize("setting", ["HARVESTER_DATABASE_URL", "HARVESTER_STORE_URL"])
def test_a_setting_that_comes_too_early_or_is_forgotten_is_refused(
    before, postgres, harvest, monkeypatch, setting
):
    monkeypatch.setenv(
        setting, postgres.new_database() if "DATABASE" in setting else str(harvest.folder / "share")
    )
    with pytest.raises(HarvesterError, match="Run `harvester move` first"):
        Archive(harvest.archive, create=True)
    move_now(harvest)
    monkeypatch.delenv(setting)
    with pytest.raises(HarvesterError, match=f"elsewhere. Set {setting}"):
        Archive(harvest.archive, create=True)


def test_a_machine_that_does_not_see_the_store_cannot_crawl(before, database, harvest):
    move_now(harvest)
    refused = harvest.crawl("worker", HARVESTER_ARCHIVE=harvest.folder / "on-another-machine", status=1)
    assert "Every machine must use the same store" in refused.stderr
    doctor = harvest.run("doctor", "--archive", "on-another-machine", status=None)
    assert "Every machine must use the same store" in doctor.stdout
