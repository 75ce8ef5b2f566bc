"""What a parser's misbehaviour, or a container's, can do to a crawl."""

import signal
import subprocess
import sys

import pytest

from harvester.archive import Archive
from harvester.archive.audit.checking import audit
from tests.crawling.harness import shelve
from tests.extractors.workers.test_pool import await_end, await_hang
from tests.sites.server import Reply
from tests.support import ROOT, environment, zipped

UNRULY = f"{ROOT}/tests/faults/unruly:{ROOT}"


def test_a_parser_that_hangs_crashes_or_swells_costs_one_document(harvest, site):
    orders = {"/hang.txt": "hang_in_native_code pids", "/crash.txt": "crash", "/swell.txt": "swell"}
    shelve(site, {"/first.txt": "Sound words.", **orders, "/last.txt": "More sound words."})
    limits = {"HARVESTER_MAX_PARSE_SECONDS": 15, "HARVESTER_MAX_PARSE_MEMORY": "250MiB"}

    done = harvest.crawl("shelf", base_url=site.url, env={"PYTHONPATH": UNRULY}, status=3, **limits)

    assert done.counts == {"listed": 5, "new": 2, "failed": 3}
    records = harvest.records()
    for name, cause in {"hang": "timed out", "crash": "crashed", "swell": "out of memory"}.items():
        assert cause in records[f"shelf/{name}.txt"].reason
    await_end(await_hang(harvest.folder / "pids"))
    with Archive(harvest.archive) as archive:
        assert audit(archive).findings == []
    assert harvest.crawl("shelf", base_url=site.url).counts == {"listed": 5, "new": 3, "unchanged": 2}


@pytest.mark.parametrize("stops", [[signal.SIGTERM], [signal.SIGINT], [signal.SIGINT, signal.SIGTERM]])
def test_ctrl_c_does_not_wait_for_a_parser(harvest, site, stops):
    """Scrapy takes a second signal as an order to stop uncleanly."""
    shelve(site, {"/hang.txt": "hang_in_native_code pids"})
    with harvest.start("shelf", base_url=site.url, env={"PYTHONPATH": UNRULY}) as crawl:
        pids = await_hang(harvest.folder / "pids")
        for stop in stops:
            crawl.send_signal(stop)
        _, log = crawl.communicate(timeout=90)
    assert (crawl.returncode, harvest.statuses()) == (1, {"shelf/hang.txt": "pending"})
    assert "The same command goes on" in log
    assert "Traceback" not in log, log
    await_end(pids)


def test_nor_does_it_in_extract(tmp_path):
    (tmp_path / "hang.txt").write_text("hang_in_native_code pids")
    command = [sys.executable, "-m", "harvester", "extract", "hang.txt"]
    variables = environment(PYTHONPATH=UNRULY)
    with subprocess.Popen(command, cwd=tmp_path, env=variables, stderr=subprocess.PIPE, text=True) as extract:
        pids = await_hang(tmp_path / "pids")
        extract.send_signal(signal.SIGINT)
        _, log = extract.communicate(timeout=90)
    assert (extract.returncode, log.strip()) == (1, "Aborted!")
    await_end(pids)


def test_no_name_from_a_server_or_a_zip_leads_outside_the_store_or_an_export(harvest, site):
    deep = harvest.folder / "one/two/three/four"
    names = [f"{'../' * 4}climbed.txt", f"{harvest.folder}/absolute.txt", "..\\..\\windows.txt"]
    documents = {
        f"/{number}": Reply(name, "text/plain", headers={"Content-Disposition": f'inline; filename="{name}"'})
        for number, name in enumerate(names)
    }
    box = zipped({name: name for name in names} | {"../inner.zip": zipped({names[0]: "Inner"})})
    shelve(site, documents | {"/%2E%2E%2F%2E%2E%2Fbox.zip": Reply(box, "application/zip")})

    harvest.crawl("shelf", base_url=site.url, HARVESTER_ARCHIVE=deep / "archive")
    harvest.run("export", "files", "--archive", deep / "archive", "--out", deep / "out")

    files = [file for file in harvest.folder.rglob("*") if file.is_file()]
    assert all(file.is_relative_to(deep / "archive") or file.is_relative_to(deep / "out") for file in files)
    assert sum(file.is_relative_to(deep / "out") for file in files) == 9
    assert all(len(file.name) == 64 for file in files if file.is_relative_to(deep / "archive/originals"))
