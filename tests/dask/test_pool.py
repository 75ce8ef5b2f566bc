"""A real scheduler and two real workers."""

import os
import random
import signal
import socket
import sys

import pytest

from extractors.errors import WorkerError
from extractors.options import MIB
from harvester.config import load_config
from harvester.demo.pdf import build_pdf
from harvester.doctor.machine import check_machine
from harvester.errors import HarvesterError
from tests.extractors import stand_ins
from tests.extractors.test_reading import PROSE, zipped
from tests.extractors.workers.test_pool import eventually
from tests.services.dask import dask_cluster  # noqa: F401
from tests.support import harvester


def open_pool(address, **settings):
    return load_config(overrides={"HARVESTER_DASK_ADDRESS": address, **settings}).open_pool()


@pytest.fixture(scope="module")
def pool(dask_cluster):  # noqa: F811
    with open_pool(dask_cluster.address, HARVESTER_MAX_PARSE_MEMORY="200MiB") as pool:
        yield pool


def test_the_cluster_gives_the_same_records_as_one_machine(dask_cluster, tmp_path):  # noqa: F811
    long = build_pdf([f"{PROSE} {number}" for number in range(600)])
    noise = random.Random(1).randbytes(9 * MIB)
    (tmp_path / "in.zip").write_bytes(
        zipped(("long", long), ("noise", noise), ("z", zipped(("note", PROSE))))
    )
    # The module's pool may be open already, and keeps its own files there.
    held_for_others = set(dask_cluster.folder.glob("worker*/**/harvester/*"))
    arguments = ["extract", "in.zip", "--format", "json"]
    remote = harvester(*arguments, cwd=tmp_path, env={"HARVESTER_DASK_ADDRESS": dask_cluster.address})
    assert remote.stdout.count("\n") == 5
    assert remote.stdout == harvester(*arguments, cwd=tmp_path).stdout
    assert set(dask_cluster.folder.glob("worker*/**/harvester/*")) == held_for_others


def test_a_file_is_sent_once_to_each_worker(dask_cluster, pool, tmp_path):  # noqa: F811
    (tmp_path / "scan").write_bytes(bytes(MIB))
    futures = [pool.submit(stand_ins.describe_file, tmp_path / "scan") for _ in range(30)]
    copies = {future.result() for future in futures}
    assert len(copies) == len({worker for worker, _, _ in copies}) == pool.workers == 2
    assert all(path.startswith(str(dask_cluster.folder)) for _, path, _ in copies)


@pytest.mark.parametrize(("stand_in", "cause"), [(stand_ins.crash, "crashed"), (stand_ins.swell, "memory")])
def test_a_bad_parser_costs_no_dask_worker(dask_cluster, pool, stand_in, cause):  # noqa: F811
    with dask_cluster.client() as client:
        workers = client.run(os.getpid)
        with pytest.raises(WorkerError, match=cause):
            pool.submit(stand_in).result()
        assert client.run(os.getpid) == workers


def test_a_task_survives_the_death_of_its_dask_worker(pool, tmp_path):
    content = random.Random(2).randbytes(MIB)
    (tmp_path / "file").write_bytes(content)
    (started := tmp_path / "started").mkdir()
    future = pool.submit(stand_ins.copy_slowly, tmp_path / "file", tmp_path / "out", str(started))
    eventually(lambda: any(started.iterdir()))
    os.kill(int(next(started.iterdir()).name), signal.SIGKILL)
    eventually(lambda: len(list(started.iterdir())) == 2)
    (started / "go").touch()
    assert future.result() == tmp_path / "out/copy"
    assert future.result().read_bytes() == content


def test_an_unreachable_scheduler_is_a_clear_error(monkeypatch):
    monkeypatch.setattr("harvester.dask.pool._CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(HarvesterError, match=r"cannot be reached.*HARVESTER_DASK_ADDRESS"):
            open_pool(f"tcp://127.0.0.1:{closed.getsockname()[1]}")


def test_a_missing_extra_is_a_clear_error(monkeypatch):
    monkeypatch.delitem(sys.modules, "harvester.dask.pool", raising=False)
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(HarvesterError, match=r"\[cluster\]"):
        open_pool("tcp://127.0.0.1:1")


def test_the_doctor_looks_at_the_cluster(dask_cluster, tmp_path):  # noqa: F811
    config = load_config(
        overrides={"HARVESTER_DASK_ADDRESS": dask_cluster.address, "HARVESTER_ARCHIVE": tmp_path}
    )
    assert [each.result for each in check_machine(config) if each.check == "Dask"] == ["ok"]
