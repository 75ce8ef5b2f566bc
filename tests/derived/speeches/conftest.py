import pytest

from tests.crawling.harness import Harvest
from tests.extractors.hearings.built import TRANSCRIPT, as_html, as_pdf
from tests.sites.govinfo import Govinfo, Package
from tests.support import zipped

HEARING = "CHRG-118shrg52001"
TEXT_ONLY = "CHRG-118shrg52002"
REPORT = "CRPT-118srpt7"


@pytest.fixture(scope="package")
def hearings(tmp_path_factory):
    """Packages of govinfo; and as local files, the same hearing as text and in a ZIP."""
    harvest = Harvest(tmp_path_factory.mktemp("hearings"))
    both = {f"html/{HEARING}.htm": as_html(), f"pdf/{HEARING}.pdf": as_pdf()}
    with_poor_pdf = {f"html/{TEXT_ONLY}.htm": as_html(), f"pdf/{TEXT_ONLY}.pdf": as_pdf("Only a cover.")}
    packages = [
        Package(HEARING, title="THE STATE OF THE LAMPS", files=both),
        Package(TEXT_ONLY, files=with_poor_pdf),
        Package(REPORT, title="A report on oil"),
    ]
    with Govinfo(packages) as site:
        harvest.crawl("gpo", base_url=site.url, committees="senate-finance", congresses=118)
    (harvest.folder / "in").mkdir()
    (harvest.folder / "in/notes.txt").write_text(TRANSCRIPT)
    (harvest.folder / "in/saved.zip").write_bytes(zipped(both))
    harvest.crawl("files", path="in")
    return harvest
