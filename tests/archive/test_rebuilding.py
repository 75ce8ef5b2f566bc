import csv

from harvester.demo.pdf import build_pdf
from harvester.demo.volume import sample_volume
from tests.archive.damaging import tamper
from tests.faults.state import holdings
from tests.sites.scotus import serve_volumes
from tests.sites.server import Site
from tests.support import zipped

DELETE_ALL_THAT_IS_DERIVED = """
    DELETE FROM pages;
    DELETE FROM case_terms;
    DELETE FROM case_citations;
    DELETE FROM cases;
    DELETE FROM case_pages;
    DELETE FROM case_prints;
"""


def cases(harvest, folder):
    harvest.run("export", "cases", "--out", folder)
    with (harvest.folder / folder / "cases.csv").open(encoding="utf-8-sig", newline="") as sheet:
        return list(csv.DictReader(sheet))


def test_text_index_and_cases_are_rebuilt_offline_and_decisions_survive(harvest, either_database):
    with Site() as site:
        serve_volumes(site, {900: sample_volume()})
        harvest.crawl("scotus", base_url=site.url)
    papers = harvest.folder / "papers"
    papers.mkdir()
    (papers / "box.zip").write_bytes(zipped({"report.pdf": build_pdf(["The harbour", "was dredged."])}))
    (papers / "misnamed.pdf").write_text("<html><body>A true page about the harbour</body></html>")
    harvest.crawl("files", path=papers, status=3)
    harvest.run("review", "release", "--all")
    harvest.crawl("worker")
    papers.rename(harvest.folder / "gone")
    first = cases(harvest, "raw")[0]
    (harvest.folder / "edits.csv").write_text(f"case_id,caption\n{first['case_id']},Proofread v. Raw\n")
    harvest.run("corrections", "import", "edits.csv")
    before, corrected = holdings(harvest.archive), cases(harvest, "before")
    assert corrected[0]["caption"] == "Proofread v. Raw"
    assert {"misnamed.pdf", "report.pdf"} <= {before["records"][hit].name for hit, _ in before["hits"]}

    empty_index = (
        "DELETE FROM search" if either_database else "INSERT INTO search (search) VALUES ('delete-all')"
    )
    tamper(harvest.archive, f"{empty_index}; {DELETE_ALL_THAT_IS_DERIVED}")
    assert harvest.search("harbour") == []
    harvest.crawl("reprocess")

    assert holdings(harvest.archive) == before
    assert cases(harvest, "after") == corrected
