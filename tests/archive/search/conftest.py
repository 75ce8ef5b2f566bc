import pytest

from harvester.archive import Archive
from harvester.config import load_config


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def empty_archive(request, tmp_path_factory):
    url = request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else None
    folder = tmp_path_factory.mktemp("archive")
    config = load_config(overrides={"HARVESTER_ARCHIVE": folder, "HARVESTER_DATABASE_URL": url})
    with Archive(config=config, create=True) as archive:
        yield archive
