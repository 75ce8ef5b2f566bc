"""Archives on a file system that is really mounted read-only."""

import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest

from harvester.archive import Archive
from tests.archive.frozen import FOLDER
from tests.support import environment, json_lines

SERVED = """
from harvester import Archive
from harvester.web.access import Access
from harvester.web.app import open_console

access = Access(host="127.0.0.1", names=(), password=None, read_only=True)
with Archive() as archive, open_console(archive, access) as app:
    print(app.test_client().get("/").status_code)
"""


@pytest.fixture
def protected(harvest):
    """Runs Python with the frozen archive of format 1 write-protected."""
    with zipfile.ZipFile(FOLDER / "format-1.zip") as frozen:
        frozen.extractall(harvest.folder)

    def run(*arguments, status=0):
        mount = "mount --bind archive archive && mount -o remount,bind,ro archive"
        script = f"{mount} || exit 99; exec {shlex.join([sys.executable, *map(str, arguments)])}"
        command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script]
        done = subprocess.run(command, cwd=harvest.folder, env=environment(), capture_output=True, text=True)
        if done.returncode == 99 or done.stderr.startswith("unshare:"):
            pytest.skip("this machine allows no private mounts")
        assert done.returncode == status, done.stderr
        return done

    if not shutil.which("unshare"):
        pytest.skip("this machine allows no private mounts")
    return run


def exported(protected):
    return {record["id"] for record in json_lines(protected("-m", "harvester", "export", "jsonl").stdout)}


def test_an_older_format_is_read_through_a_copy(harvest, protected):
    found = exported(protected)
    assert found == {record["id"] for record in json_lines(harvest.run("export", "jsonl").stdout)} != set()


def test_the_copy_of_an_older_format_has_a_search_index(protected):
    assert protected("-m", "harvester", "search", "harbou* -dues", "--count").stdout == "2\n"


def test_it_is_searched_audited_and_served_and_refuses_a_crawl(harvest, protected):
    with Archive(harvest.archive) as archive:
        record = next(each for each in archive.documents() if each.pages and each.pages[0].text.strip())
    word = max(filter(str.isalpha, record.pages[0].text.split()), key=len)
    (harvest.archive / "originals" / record.sha256[:2] / record.sha256).unlink()

    assert record.id in protected("-m", "harvester", "search", word, "--json").stdout
    (finding,) = json_lines(protected("-m", "harvester", "audit", "--json", status=3).stdout)
    assert (finding["kind"], record.id in finding["ids"]) == ("missing", True)
    assert "read-only" in finding["advice"]
    assert protected("-c", SERVED).stdout.strip() == "200"
    assert "is read-only" in protected("-m", "harvester", "crawl", "worker", status=1).stderr


@pytest.mark.parametrize("lacking", [(), ("*-shm",)])
def test_a_snapshot_of_an_open_catalog_shows_what_is_only_in_its_log(harvest, protected, lacking):
    live = harvest.archive.rename(harvest.folder / "live")
    with Archive(live) as archive:
        with archive.catalog.write() as db:
            db.exec_driver_sql("UPDATE documents SET title = 'Only in the log'")
        subprocess.run(["cp", "-a", live, harvest.archive], check=True)
    for pattern in lacking:
        next(harvest.archive.glob(pattern)).unlink()
    assert "Only in the log" in protected("-m", "harvester", "export", "jsonl").stdout
