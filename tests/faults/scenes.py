"""Crawls to be broken. Each scene sets up the site and the folder, and gives the command."""

import random

from harvester.archive import Archive
from harvester.archive.audit.checking import audit
from harvester.demo.pdf import build_pdf
from tests import forked
from tests.archive.damaging import flip_a_bit, original
from tests.crawling.harness import command_line, shelve
from tests.sites.server import Reply
from tests.support import zipped


def crawl(spider, **arguments):
    return command_line(spider, [], arguments)


def first_crawl(site, folder):
    box = zipped({"letter.txt": "Dear harbour master"})
    shelve(site, {"/box.zip": Reply(box, "application/zip", validators=True)})
    return crawl("shelf", base_url=site.url)


def new_version(site, folder):
    command = crawl("shelf", base_url=site.url, refresh=1)
    shelve(site, {"/dues.txt": Reply("The dues are low.", "text/plain", validators=True)})
    assert forked.run(folder, command).status == 0
    shelve(site, {"/dues.txt": Reply("The harbour dues are high.", "text/plain", validators=True)})
    return command


def repair(site, folder):
    command = crawl("shelf", base_url=site.url)
    shelve(site, {"/dues.txt": "The harbour dues are low."})
    assert forked.run(folder, command).status == 0
    flip_a_bit(original(folder / "archive", "The harbour dues are low."))
    with Archive(folder / "archive") as archive:
        assert audit(archive).findings
    return command


def long_download(site, folder):
    """Long enough to be written in pieces, and to be resumed."""
    noise = b"\0" + random.Random(1).randbytes(3_000_000)
    shelve(site, {"/tides.dat": Reply(noise, "application/octet-stream", validators=True)})
    return crawl("shelf", base_url=site.url)


def local_file(site, folder):
    (folder / "report.pdf").write_bytes(build_pdf(["The harbour was dredged."]))
    return crawl("files", path=folder / "report.pdf")


def mixed_shelf(site, folder):
    """PDFs, ZIPs, twins, a long download, a missing file and one for quarantine."""
    long_download(site, folder)
    documents = {"/tides.dat": None, "/gone.txt": None, "/wrong.pdf": "<html><body>Sign in</body></html>"}
    for number in range(8):
        report = build_pdf([f"Page {page} of harbour report {number}." for page in range(1 + number**2)])
        box = zipped({"copy.pdf": report, "log.txt": f"Harbour log {number}\n" * 2000})
        documents[f"/{number}.pdf"] = Reply(report, "application/pdf", validators=True)
        documents[f"/{number}.zip"] = Reply(box, "application/zip", wait=0.02)
        documents[f"/{number}.txt"] = f"Harbour notice {number // 2}"
    shelve(site, documents)
    return crawl("shelf", base_url=site.url)


SMALL_SCENES = [first_crawl, new_version, repair, long_download, local_file]
