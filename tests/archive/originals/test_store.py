import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harvester.archive.originals.store import FolderStore
from tests.archive.damaging import sha256_of
from tests.support import environment

BODY = b"Tides " * 100_000
# The kernel ends this process when a file that it writes reaches the size.
DIES_IN_MID_COPY = """
import pathlib, resource, signal, sys
from harvester.archive.originals.store import FolderStore

signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
FolderStore(pathlib.Path(sys.argv[1])).put(pathlib.Path(sys.argv[2]), sys.argv[3])
"""


@pytest.fixture
def other_disk(tmp_path):
    memory = Path("/dev/shm")
    if not memory.is_dir() or memory.stat().st_dev == tmp_path.stat().st_dev:
        pytest.skip("there is no second file system")
    with tempfile.TemporaryDirectory(dir=memory) as folder:
        yield Path(folder)


def test_a_copy_to_another_disk_is_whole_or_absent_and_a_killed_one_is_swept_up(tmp_path, other_disk):
    store, file, sha256 = FolderStore(other_disk), tmp_path / "file", sha256_of(BODY)
    file.write_bytes(BODY)
    command = [sys.executable, "-c", DIES_IN_MID_COPY, other_disk, file, sha256]
    assert subprocess.run(command, env=environment()).returncode == -signal.SIGXFSZ
    assert list(store.names()) and not store.has(sha256)

    with ThreadPoolExecutor(4) as rivals:
        list(rivals.map(store.put, [file] * 40, [sha256] * 40))

    assert list(store.names()) == [sha256]
    assert store.local_file(sha256, tmp_path).read_bytes() == BODY
