import json
import zipfile

import pytest

from harvester.archive import Archive
from tests.archive.frozen import ANSWERS, FOLDER, answers
from tests.archive.test_format import differences_from_schema


def as_far_as(now, then):
    """Later versions may add fields."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_far_as(now[key], then[key]) for key in now.keys() & then.keys()}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_far_as, now, then))
    return now


@pytest.mark.parametrize("name", sorted(file.name for file in FOLDER.glob("format-*.zip")))
def test_an_archive_of_every_format_version_opens_whole(harvest, name):
    with zipfile.ZipFile(FOLDER / name) as frozen:
        frozen.extractall(harvest.folder)
    then = json.loads((harvest.folder / ANSWERS).read_text())

    with Archive(harvest.archive) as archive:
        assert differences_from_schema(archive) == [], "A change to the schema needs a migration."
    assert as_far_as(answers(harvest, then), then) == then
    harvest.run("status")
    harvest.run("audit")
    statuses = harvest.statuses()
    harvest.crawl("reprocess", "-a", "status=stored")
    assert harvest.statuses() == statuses
