import gc
import os
import signal
import subprocess
import sys
import time
import zipfile
from concurrent.futures import CancelledError

import pytest

from extractors.errors import WorkerError
from extractors.options import MIB, Limits
from extractors.workers import pool as pool_module
from extractors.workers.pool import LocalPool
from extractors.workers.processes import spare_process
from tests.extractors import stand_ins
from tests.support import ROOT, environment

PARENT = """
import sys
from extractors.options import Limits
from extractors.workers.pool import LocalPool
from tests.extractors.stand_ins import hang_in_native_code

with LocalPool(2, Limits()) as pool:
    pool.submit(hang_in_native_code, sys.argv[1]).result()
"""


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def await_hang(report):
    eventually(report.exists)
    return report.read_text().split()


def await_end(pids):
    def states():
        return subprocess.run(["ps", "-o", "stat=", "-p", ",".join(pids)], capture_output=True).stdout.split()

    eventually(lambda: all(state.startswith(b"Z") for state in states()))


@pytest.mark.parametrize(
    ("stand_in", "cause"),
    [(stand_ins.crash, r"crashed \(Segmentation"), (stand_ins.swell, "HARVESTER_MAX_PARSE_MEMORY")],
)
def test_a_crash_or_a_swell_costs_one_task(stand_in, cause):
    with LocalPool(1, Limits(max_parse_memory=200 * MIB)) as pool:
        before, bad, after = pool.submit(abs, -1), pool.submit(stand_in), pool.submit(abs, -2)
        with pytest.raises(WorkerError, match=cause):
            bad.result()
        assert (before.result(), after.result()) == (1, 2)


def test_a_hang_costs_one_task():
    with LocalPool(1, Limits(max_parse_seconds=3)) as pool:
        worker = pool.submit(os.getpid).result()
        with pytest.raises(WorkerError, match=r"timed out.*HARVESTER_MAX_PARSE_SECONDS"):
            pool.submit(time.sleep, 600).result()
        await_end([str(worker)])
        assert pool.submit(abs, -2).result() == 2


def test_an_ordinary_error_keeps_its_type_and_its_worker():
    with LocalPool(1, Limits()) as pool:
        worker = pool.submit(os.getpid).result()
        assert isinstance(pool.submit(int, "x").exception(), ValueError)
        assert "SystemExit" in str(pool.submit(sys.exit, 1).exception())
        assert pool.submit(os.getpid).result() == worker


def test_a_worker_that_died_while_idle_or_is_worn_is_replaced(monkeypatch):
    monkeypatch.setattr(pool_module, "TASKS_PER_WORKER", 2)
    with LocalPool(1, Limits()) as pool:
        first = pool.submit(os.getpid).result()
        os.kill(first, signal.SIGKILL)
        os.waitid(os.P_PID, first, os.WEXITED | os.WNOWAIT)
        second, same, third = (pool.submit(os.getpid).result() for _ in range(3))
    assert first != second == same != third


def test_closing_ends_running_and_waiting_tasks(tmp_path):
    with LocalPool(1, Limits()) as pool:
        futures = [pool.submit(stand_ins.hang_in_native_code, tmp_path / "pids"), pool.submit(abs, 1)]
        pids = await_hang(tmp_path / "pids")
    await_end(pids)
    assert [type(future.exception()) for future in futures] == [CancelledError] * 2
    with pytest.raises(CancelledError):
        pool.submit(abs, 1)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_no_process_outlives_its_parent(tmp_path, stop):
    handler = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    command = [sys.executable, "-c", handler + PARENT, tmp_path / "pids"]
    parent = subprocess.Popen(command, env=environment())
    pids = await_hang(tmp_path / "pids")
    parent.send_signal(stop)
    assert parent.wait() == -stop
    await_end(pids)


def test_workers_inherit_no_descriptors_and_import_no_crawler(tmp_path):
    with (tmp_path / "lock").open("w") as lock, LocalPool(1, Limits()) as pool:
        os.dup2(lock.fileno(), 200)
        assert isinstance(pool.submit(os.fstat, 200).exception(), OSError)
        os.close(200)
        assert not pool.submit(stand_ins.imported_packages).result() & {"harvester", "scrapy", "pytest"}


def test_a_program_without_standard_input_has_workers_all_the_same():
    program = """
import os
from extractors.workers.pool import Limits, LocalPool
from tests.extractors.stand_ins import crash

os.dup2(1, 200)
os.close(0)  # As some schedulers do, and a pipe could get this number.
with LocalPool(1, Limits()) as pool:
    pool.submit(os.write, 1, b"noise").result()
    print(pool.submit(os.fstat, 200).exception().strerror)
    print(pool.submit(crash).exception())
    print(pool.submit(abs, -2).result())
"""
    shown = subprocess.check_output([sys.executable, "-c", program], env=environment(), text=True)
    crashed = "The parser crashed (Segmentation fault)."
    assert shown.splitlines() == ["Bad file descriptor", crashed, "2"]


def test_workers_import_from_a_zipped_egg(tmp_path):
    with zipfile.ZipFile(tmp_path / "project.egg", "w") as egg:
        for file in ROOT.glob("extractors/**/*.py"):
            egg.write(file, file.relative_to(ROOT))
    program = (
        "import sys; sys.path.insert(0, 'project.egg')\n"
        "from extractors.workers.pool import Limits, LocalPool\n"
        "print(LocalPool(1, Limits()).submit(eval, '__import__(\"extractors\").__file__').result())"
    )
    shown = subprocess.check_output([sys.executable, "-I", "-c", program], cwd=tmp_path, text=True)
    assert shown.startswith(str(tmp_path / "project.egg"))


def workers_running():
    listed = subprocess.run(["pgrep", "-P", str(os.getpid()), "-f", "workers.worker"], capture_output=True)
    return set(map(int, listed.stdout.split()))


def test_a_pool_takes_the_spare_process():
    others = workers_running()
    with spare_process():
        (spare,) = workers_running() - others
        with LocalPool(1, Limits()) as pool:
            assert pool.submit(os.getpid).result() == spare


def test_a_spare_process_loads_modules_ahead_and_outlives_one_that_is_missing():
    with spare_process(["colorsys", "no_such_module"]), LocalPool(1, Limits()) as pool:
        assert "colorsys" in pool.submit(stand_ins.imported_packages).result()
        assert pool.submit(gc.isenabled).result()


def test_a_spare_process_that_no_pool_takes_is_ended():
    others = workers_running()
    with spare_process():
        assert workers_running() - others
    assert not workers_running() - others
