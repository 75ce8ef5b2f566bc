import pytest

from extractors.options import Limits, ReadOptions
from extractors.reading import read_document
from extractors.workers.pool import LocalPool


@pytest.fixture(scope="package")
def pool():
    with LocalPool(1, Limits()) as pool:
        yield pool


@pytest.fixture
def read(pool, tmp_path):
    """Reads bytes, or text in UTF-8, as a file whose name says nothing."""

    def read(data, **options):
        file = tmp_path / "file"
        file.write_bytes(data.encode() if isinstance(data, str) else data)
        options = ReadOptions(**{"ocr": "never", **options})
        return read_document(file, "file", pool=pool, options=options, scratch=tmp_path / "scratch")

    return read
