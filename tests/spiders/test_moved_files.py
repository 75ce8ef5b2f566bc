"""A local file keeps its record when it is moved, renamed or edited."""

import pytest

from tests.crawling.harness import Harvest

FILES = {
    "plain.txt": "It only moves.",
    "renamed.txt": "It gets another name.",
    "edited.txt": "The first draft.",
    "a/twin.txt": "One of two.",
    "b/twin.txt": "One of two.",
    "private.txt": "It is erased.",
    "copied.txt": "It is copied.",
}


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    """The folder `old` is crawled, becomes `new`, and is crawled again beside a fresh `old`."""
    harvest = Harvest(tmp_path_factory.mktemp("moved"))
    root = harvest.folder / "papers"
    old, new = root / "old", root / "new"
    for name, text in FILES.items():
        (old / name).parent.mkdir(parents=True, exist_ok=True)
        (old / name).write_text(text)

    def crawl():
        return harvest.crawl("files", path=root, status=None)

    crawl()
    harvest.run("remove", f"files{old}/private.txt", "--erase", "--yes")
    old.rename(new)
    (new / "renamed.txt").rename(new / "other name.txt")
    (new / "private.txt").rename(new / "secret.txt")
    (new / "edited.txt").write_text("The second draft.")
    (new / "a copy.txt").write_text(FILES["copied.txt"])
    harvest.counts = [crawl().counts]
    old.mkdir()
    (old / "plain.txt").write_text("Another file at the old path.")
    (new / "plain.txt").write_text("It has moved, and is edited.")
    harvest.counts.append(crawl().counts)
    harvest.found = {
        name.removeprefix(f"files{root}/"): (record.url.removeprefix(f"{root.as_uri()}/"), record.version)
        for name, record in harvest.records().items()
    }
    return harvest


@pytest.mark.parametrize(
    ("record", "place", "version"),
    [
        ("old/plain.txt", "new/plain.txt", 2),
        ("old/plain.txt~2", "old/plain.txt", 1),
        ("old/renamed.txt", "new/other%20name.txt", 1),
        ("old/edited.txt", "new/edited.txt", 2),
        ("old/a/twin.txt", "new/a/twin.txt", 1),
        ("old/b/twin.txt", "new/b/twin.txt", 1),
        ("old/copied.txt", "new/copied.txt", 1),
        ("new/a copy.txt", "new/a%20copy.txt", 1),
    ],
)
def test_a_record_follows_its_file(moved, record, place, version):
    assert moved.found[record] == (place, version)


def test_no_record_is_doubled_and_an_erased_file_stays_out(moved):
    assert len(moved.found) == 8
    assert moved.search("erased") == []
    assert moved.counts == [
        {"listed": 8, "new": 1, "changed": 1, "unchanged": 5, "skipped": 1},
        {"listed": 9, "new": 1, "changed": 1, "unchanged": 6, "skipped": 1},
    ]
