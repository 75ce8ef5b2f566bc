"""The spider `urls`, against loopback hosts."""

import json
import socket

import pytest

from extractors.sheets import Row
from harvester.crawling.columns import described_by
from harvester.demo.pdf import build_pdf
from tests.sites.server import Reply, Site


def text(body):
    return Reply(body, "text/plain")


def test_a_sheet_as_excel_saves_it_gives_documents_with_its_columns(harvest, site):
    site["/a.txt"], site["/b.txt"] = text("The first report."), text("The second report.")
    lines = [
        "Reports for the reading room;;;",
        ";;;",
        "Title;Link;Date;Office",
        f"Café prices;{site.url}/a.txt;31.01.2020;Zürich",
        "Lost;see the librarian;;",
        f"Second; <{site.url}/b.txt#page=2> ;March 2021;Bern",
        f"Second;{site.url}/b.txt;;",
        f"Private;{site.url.replace('//', '//ann:secret@')}/c.txt;;",
        f"Too many;{site.url}/d.txt;;;cells",
    ]
    (harvest.folder / "list.csv").write_bytes("\r\n".join(lines).encode("cp1252"))

    done = harvest.crawl("urls", urls="list.csv", status=3)

    assert done.counts == {"listed": 2, "new": 2}
    assert [f"Alarm: list.csv, line {line}:" in done.stderr for line in range(4, 10)] == [0, 1, 0, 0, 1, 1]
    assert "secret" not in done.stderr
    first, second = (harvest.records()[f"urls/{site.url}/{name}.txt"] for name in "ab")
    assert (first.title, first.date, first.metadata["Office"]) == ("Café prices", "2020-01-31", "Zürich")
    assert (second.date, second.text) == ("2021-03", "The second report.")
    assert list(harvest.records(where={"office": "bern"})) == [second.id]


def test_the_expected_type_and_the_size_bounds_decide_what_is_kept(harvest, site):
    site["/good"] = Reply(build_pdf(["A report of some length."]), "application/pdf")
    site["/wall"] = Reply("<!doctype html><html><body>" + "<p>Please log in.</p>" * 20)
    site["/small"] = Reply(b"%PDF-", "application/pdf")
    # Only a crawl that stops at the headers can skip this one: its body never comes.
    site["/large"] = Reply(b"%PDF-" * 10**5, "application/pdf", cut_at=0)
    site["/endless"] = Reply(b"%PDF-" * 10**5, "application/pdf", announce_length=False)
    (harvest.folder / "list.txt").write_text("".join(f"{site.url}{path}\n" for path in site.answers))

    harvest.crawl("urls", urls="list.txt", expect="PDF", min_size=100, max_size="100kB", status=3)

    records = {id_.rpartition("/")[2]: record for id_, record in harvest.records().items()}
    assert (records["good"].status, records["good"].type_claims.context) == ("stored", "application/pdf")
    assert records["wall"].status == "quarantined"
    for name, bound in {"small": "min_size", "large": "max_size", "endless": "max_size"}.items():
        assert (records[name].status, bound in records[name].reason) == ("skipped", True)


def test_a_slow_host_and_a_dead_one_hold_up_no_other(harvest, site):
    with Site("127.0.0.2") as slow, socket.socket() as dead:
        dead.bind(("127.0.0.3", 0))
        hosts = {f"http://127.0.0.3:{dead.getsockname()[1]}": 5, slow.url: 200, site.url: 5}
        for number in range(200):
            slow[f"/{number}.txt"] = Reply("Slow.", "text/plain", wait=0.5)
            site[f"/{number}.txt"] = text("Quick.")
        urls = (f"{host}/{number}.txt\n" for host, count in hosts.items() for number in range(count))
        (harvest.folder / "list.txt").write_text("".join(urls))

        harvest.crawl("urls", urls="list.txt", limit=24, status=3)

    assert [harvest.statuses()[f"urls/{site.url}/{number}.txt"] for number in range(5)] == ["stored"] * 5


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (b"PK\x03\x04 a workbook", {}, "CSV UTF-8"),
        (b"url,title\n", {}, "no address"),
        (b"http://127.0.0.1/a\n", {"min_size": "2MB", "max_size": "1MB"}, "min_size is larger"),
    ],
)
def test_what_cannot_work_is_refused_before_an_archive_is_made(harvest, content, arguments, message):
    (harvest.folder / "list.csv").write_bytes(content)
    assert message in harvest.crawl("urls", urls="list.csv", dry_run=1, status=2, **arguments).stderr
    assert not harvest.archive.exists()


def test_a_bare_list_keeps_commas_and_queries_and_passes_over_comments(harvest, site):
    urls = [f"{site.url}/a,b.txt", f"{site.url}/get?id=1;x=2", f"{site.url}/get?id=2"]
    (harvest.folder / "list.txt").write_text("# To read\n\n" + "\n".join(urls), "utf-16")
    harvest.crawl("urls", "-O", "listed.jsonl", urls="list.txt", dry_run=1)
    listed = (harvest.folder / "listed.jsonl").read_text().splitlines()
    assert [json.loads(line)["url"] for line in listed] == urls
    assert not site.visits


def test_the_last_host_of_a_sorted_list_is_entered_early_and_no_line_is_lost(harvest):
    urls = [f"http://127.0.0.{host}:9/{number}" for host in (1, 2) for number in range(1100)]
    (harvest.folder / "list.txt").write_text("\n".join(urls))
    harvest.crawl("urls", "-O", "listed.jsonl", urls="list.txt", dry_run=1)
    listed = [json.loads(line)["url"] for line in (harvest.folder / "listed.jsonl").read_text().splitlines()]
    assert sorted(listed) == sorted(urls)
    assert listed.index(urls[1100]) < listed.index(urls[1099])


@pytest.mark.parametrize(
    ("written", "certain"),
    [
        ("43861", "2020-01-31"),
        ("20200131", "2020-01-31"),
        ("202011", "2020-11"),
        ("20201301", None),
        ("3/4/2021", "2021"),
        ("25/3/2021 10:00", "2021-03-25"),
    ],
)
def test_a_date_column_gives_what_is_certain(written, certain):
    assert described_by(Row(1, {"date": written}, {}))["date"] == certain
