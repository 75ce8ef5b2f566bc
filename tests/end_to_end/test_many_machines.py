"""PostgreSQL, S3, two Scrapyd nodes and two Dask workers. One node and one worker die in mid-run."""

import io
import json
import threading
from collections import Counter

import pypdfium2
import pytest

from harvester.demo.pdf import build_pdf
from tests.crawling.harness import wait_until
from tests.services.dask import running_cluster
from tests.services.postgres import sql
from tests.services.processes import await_slowly
from tests.services.scrapyd import Scrapyd, deploy
from tests.sites.server import Reply, Site

NOTES = [f"/note-{number}.txt" for number in range(8)]
PORTS = ["Boston", "Dover", "Hamburg", "Lisbon", "Naples", "Oslo", "Sydney", "Venice"]
PATIENCE = 280


def scan(texts):
    pictures = [
        page.render(scale=2, grayscale=True).to_pil() for page in pypdfium2.PdfDocument(build_pdf(texts))
    ]
    pictures[0].save(file := io.BytesIO(), "PDF", resolution=144, save_all=True, append_images=pictures[1:])
    return file.getvalue()


def node_of(visit):
    return "doomed" if "doomed@" in visit.headers["User-Agent"] else "lasting"


def await_rows(database, query, rows):
    await_slowly(lambda: sql(database, query) == rows)


@pytest.fixture
def dask(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("dask")) as cluster:
        yield cluster


@pytest.fixture
def nodes(database, bucket, dask, tmp_path):
    """They share the catalog, the bucket and the Dask cluster, and no folder."""

    def node(name):
        return Scrapyd(
            tmp_path / name,
            HARVESTER_ARCHIVE=str(tmp_path / name / "archive"),
            HARVESTER_CONTACT=f"{name}@example.org",
            HARVESTER_DASK_ADDRESS=dask.address,
        )

    with node("lasting") as lasting, node("doomed") as doomed:
        deploy(tmp_path / "checkout", lasting, doomed)
        yield lasting, doomed


@pytest.mark.timeout(900)
def test_every_document_is_recorded_once_though_machines_die(nodes, dask, database, harvest, site):
    lasting, doomed = nodes
    both_work, killed, scan_is_sent = (threading.Event() for _ in range(3))
    cut_off = []

    def note(visit):
        if node_of(visit) == "lasting":
            both_work.wait(PATIENCE)
        elif both_work.is_set():
            cut_off.append(visit.path)
            killed.wait(PATIENCE)
        both_work.set()
        return Reply(f"This is what is written in {visit.path}.", "text/plain")

    for path in NOTES:
        site[path] = note
    site["/stub.txt"] = Reply("Short", "text/plain")
    scanned = Reply(
        scan([f"The ship sailed from {port} with a cargo of timber." for port in PORTS]), "application/pdf"
    )

    with Site("127.0.0.2") as slow_site:
        slow_site["/scan.pdf"] = lambda _: scan_is_sent.wait(PATIENCE) and scanned
        urls = [f"{slow_site.url}/scan.pdf", *(site.url + path for path in [*NOTES, "/stub.txt"])]
        (harvest.folder / "urls.txt").write_text("\n".join(urls))
        lasting.finish(lasting.schedule("urls", urls=harvest.folder / "urls.txt", min_size=20, list_only=1))
        assert site.visits == slow_site.visits == []

        job = lasting.schedule("worker", DOWNLOAD_TIMEOUT=PATIENCE)
        wait_until(lambda: slow_site.visits_to("scan.pdf"), PATIENCE)
        dead_job = doomed.schedule("worker", DOWNLOAD_TIMEOUT=PATIENCE)
        wait_until(lambda: cut_off, PATIENCE)
        first = next(visit.path for visit in site.visits_to("note") if node_of(visit) == "doomed")
        await_rows(database, f"SELECT status FROM documents WHERE url LIKE '%{first}'", [("stored",)])
        doomed.kill()
        killed.set()

        # The long download outlasts the other node's search for work, its death and the takeover.
        await_rows(database, "SELECT url FROM documents WHERE status = 'pending'", [(urls[0],)])
        scan_is_sent.set()
        with dask.client() as client:
            # Only the scan is left, so it is spread over both workers.
            wait_until(lambda: all(client.processing().values()), PATIENCE)
        dask.kill_worker()
        assert "10 listed = 9 new + 0 changed + 0 unchanged + 0 quarantined + 0 failed" in lasting.finish(job)

    records = {record.url: record for record in harvest.records().values()}
    assert [records[url].status for url in urls] == ["stored"] * 9 + ["skipped"]
    assert sql(database, "SELECT count(*), count(DISTINCT document_pk) FROM versions WHERE number > 0") == [
        (9, 9)
    ]
    assert [page.method for page in records[urls[0]].pages] == ["ocr"] * len(PORTS)
    assert [[hit.page for hit in harvest.search(port)] for port in PORTS] == [
        [n + 1] for n in range(len(PORTS))
    ]

    assert len(slow_site.visits_to("scan.pdf")) == 1
    assert Counter(visit.path for visit in site.visits_to("note")) == Counter(NOTES + cut_off)
    assert [node_of(visit) for visit in site.visits_to(cut_off[0])] == ["doomed", "lasting"]
    # No job was told a delay: this one is the source's own.
    assert min(site.gaps()) >= 1

    harvest.run("audit")
    (problem,) = json.loads(harvest.run("status", "--check", "--json", status=3).stdout)["problems"]
    assert f"(job {dead_job}) died" in problem
