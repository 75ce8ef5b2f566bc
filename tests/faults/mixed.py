"""Crawls a site that mixes all faults at random, and compares the archive with a well-behaved site's."""

import random
from collections import Counter

from harvester.demo.pdf import build_pdf
from tests import forked
from tests.crawling.harness import command_line, shelve
from tests.faults.databases import Snapshot
from tests.faults.state import holdings
from tests.sites.misbehaving import HARMLESS, LASTING, NOTICES, OF_THE_SITE, PASSING
from tests.sites.server import Reply, Site
from tests.support import zipped

_DOCUMENTS = 30
_MOST_RUNS = 6


def good_documents(count, chance):
    """By path."""
    documents = {}
    for number in range(count):
        rows = "".join(f"harbour {number},{chance.randrange(10**6)}\n" for _ in range(40))
        ending, body, mime = chance.choice(
            [
                ("csv", f"port,tons\n{rows}".encode(), "text/csv"),
                ("pdf", build_pdf([f"Harbour report {number}."]), "application/pdf"),
                ("html", f"<html><body><pre>{rows}</pre></body></html>".encode(), "text/html"),
                ("zip", zipped({"log.txt": rows}), "application/zip"),
            ]
        )
        documents[f"/{number}.{ending}"] = Reply(body, mime)
    return documents


def run_trial(folder, seed):
    """Gives a line that says how it went."""
    chance = random.Random(seed)
    documents = good_documents(_DOCUMENTS, chance)
    database = Snapshot()
    with Site() as site:
        shelve(site, documents)
        command = command_line("shelf", [], {"base_url": site.url, "RETRY_TIMES": chance.choice([0, 1])})
        wanted, _ = _crawl_until_done(site, folder / "well", command)
        database.restore()
        faults = _draw_faults(list(documents), chance)
        every_fault = HARMLESS | PASSING | NOTICES | LASTING | OF_THE_SITE
        shelve(site, {path: every_fault[faults[path]](site, good) for path, good in documents.items()})
        found, runs = _crawl_until_done(site, folder / "ill", command)
    database.restore()
    assert not found["findings"]
    assert {record.status for record in wanted["records"].values()} == {"stored"}
    outcomes = Counter()
    for path, fault in faults.items():
        record_id = f"shelf{path}"
        if _contents(found, record_id) == _contents(wanted, record_id):
            outcomes["the same"] += 1
        else:
            record = found["records"][record_id]
            assert fault in LASTING and _is_named(record), f"seed {seed}, {fault}: {record}"
            outcomes["named to a person"] += 1
    return f"{', '.join(f'{count} {what}' for what, count in outcomes.items())}, after {runs} runs"


def _draw_faults(paths, chance):
    tables = chance.choices([HARMLESS, PASSING, NOTICES, LASTING], [6, 3, 1, 1], k=len(paths))
    faults = {path: chance.choice(list(table)) for path, table in zip(paths, tables, strict=True)}
    return faults | dict(zip(chance.sample(paths, len(OF_THE_SITE)), OF_THE_SITE, strict=True))


def _crawl_until_done(site, folder, command):
    """Gives the holdings and the number of runs. Between runs, a block is lifted and an outage ends."""
    folder.mkdir()
    for runs in range(1, _MOST_RUNS + 1):
        ending = forked.run(folder, command)
        assert ending.status in (0, 3) and "Traceback" not in ending.log, ending.log
        site.answer_to_all = None
        site.await_end_of_outage()
        if ending.status == 0:
            return holdings(folder / "archive"), runs
    return holdings(folder / "archive"), _MOST_RUNS


def _contents(held, record_id):
    """The document with its members, and its good versions."""
    family = [each for each in held["records"].values() if record_id in (each.id, each.parent)]
    versions = [each.sha256 for each in held["versions"][record_id] if each.number]
    return [(each.id, each.status, each.sha256, each.mime, each.pages) for each in family], versions


def _is_named(record):
    if record.status == "stored":
        return record.metadata.get("end_unproven") is True
    return record.status in ("failed", "quarantined") and bool(record.reason) and not record.pages
