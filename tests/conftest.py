import os

import pytest
from hypothesis import HealthCheck, settings

from tests.crawling.harness import Harvest
from tests.services.postgres import running_postgres
from tests.services.s3 import S3
from tests.sites.server import Site
from tests.support import DATA, lacking

# No test may reach a developer's own archive, database or bucket.
for name in [name for name in os.environ if name.startswith(("HARVESTER_", "AWS_", "PG"))]:
    del os.environ[name]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers():
    """One more than there are cores, as many tests wait for a server's pauses."""
    return os.cpu_count() + 1


@pytest.fixture(scope="session")
def data():
    """The folder of real files, which the repository does not hold."""
    if not DATA.is_dir():
        lacking(f"the real test files are not in {DATA}")
    return DATA


@pytest.fixture
def harvest(tmp_path):
    return Harvest(tmp_path)


@pytest.fixture
def site():
    with Site() as serving:
        yield serving


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture
def database(postgres, monkeypatch):
    """Puts the test's catalog in an empty PostgreSQL database, and gives its address."""
    monkeypatch.setenv("HARVESTER_DATABASE_URL", url := postgres.new_database())
    return url


@pytest.fixture(params=["sqlite", "postgresql"])
def either_database(request):
    """Runs the test on both. Gives the address on PostgreSQL, and None on SQLite."""
    return request.getfixturevalue("database") if request.param == "postgresql" else None


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    with S3(tmp_path_factory.mktemp("s3")) as server:
        yield server


@pytest.fixture
def bucket(s3, monkeypatch):
    """Puts the test's originals under `library/` in an empty bucket, and gives boto3's object for that."""
    for name, value in s3.env.items():
        monkeypatch.setenv(name, value)
    made = s3.new_bucket()
    monkeypatch.setenv("HARVESTER_STORE_URL", f"s3://{made.name}/library")
    return made
