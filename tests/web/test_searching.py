"""Results, and the reader that they lead to."""

import io
import zipfile
from email.message import EmailMessage

import pytest

from harvester.demo.pdf import build_pdf
from tests.archive.damaging import tamper
from tests.crawling.harness import Harvest
from tests.support import json_lines
from tests.web.serving import visiting

TITLES = "//a[contains(@class, 'title')]"
LOG = "".join(f"{row},buoy,,red\n" for row in range(12_000))


@pytest.fixture(scope="module")
def harvest(tmp_path_factory):
    harvest = Harvest(tmp_path_factory.mktemp("searching"))
    files = harvest.folder / "in"
    files.mkdir()
    (files / "log.csv").write_text(f"day,thing,depth,colour\n{LOG}last,wreck,,grey\n")
    (files / "old.pdf").write_bytes(build_pdf([f"The tide, part {n}." for n in range(5)], title="Old"))
    (files / "new.pdf").write_bytes(build_pdf(["Tide upon tide upon tide."], title="New"))
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = "a@example.org", "b@example.org", "Soundings"
    mail.set_content("The chart is enclosed.")
    mail.add_attachment("Five fathoms.", filename="chart.txt")
    (files / "mail.eml").write_bytes(mail.as_bytes())
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as box:
        box.writestr("page.html", "<html><title>Boxed</title><p>A page in a box.</p></html>")
    (files / "box.zip").write_bytes(packed.getvalue())
    (harvest.folder / "about.csv").write_text("file,date,committee\nold.pdf,1950,ports\nnew.pdf,2001,seas\n")
    harvest.crawl("files", path=files, metadata="about.csv")
    return harvest


@pytest.fixture(scope="module")
def user(harvest):
    with visiting(harvest.archive) as someone:
        yield someone


def test_pages_are_counted_grouped_sorted_and_narrowed(user):
    assert "6 pages" in user.go("/search?q=tide")
    assert user.texts(TITLES) == ["New", "Old"]
    assert user.texts("//aside//li") == ["2001 1", "1950 5", "files 6", "ports 5", "seas 1"]
    assert user.texts("//aside//rect") == ["1950: 5 pages", "2001: 1 page"]
    user.follow("oldest")
    assert user.texts(TITLES) == ["Old", "New"]
    user.follow("All 5 pages")
    assert user.texts(TITLES) == ["Old"] * 5
    user.follow("seas")
    assert user.texts(TITLES) == ["New"]


def test_a_case_is_one_result(reader):
    reader.go("/search?q=Abel+OR+Eastland&kind=opinion")
    assert sorted(reader.texts(TITLES)) == ["Abel v. Baker", "Eastland v. Westland"]


def test_a_malformed_operator_is_named_and_a_broad_query_is_refused(user):
    assert "“OR” needs a word or phrase on each side" in user.go("/search?q=tide+OR")
    assert "too broad" in user.go("/search?q=t*", 400)


def test_the_command_that_is_shown_exports_the_documents_found(user, harvest):
    user.go("/search?q=tide+-upon")
    assert user.texts("//aside//code") == ["harvester export jsonl --text --search 'tide -upon'"]
    exported = harvest.run("export", "jsonl", "--text", "--search", "tide -upon").stdout
    assert [record["title"] for record in json_lines(exported)] == ["Old"]


def test_filters_alone_find_the_members_of_a_zip(user):
    user.go("/search?type=text/html")
    assert user.texts(TITLES) == ["Boxed"]


def test_a_long_sheet_opens_at_its_hit_with_values_under_their_headings(user):
    user.go("/search?q=wreck")
    assert user.link("log.csv").endswith("#hit")
    user.follow("log.csv")
    assert user.texts("//th") == ["day", "thing", "depth", "colour"]
    assert user.texts("//tr[td/mark[@id='hit']]/td") == ["last", "wreck", "", "grey"]


def test_a_mail_lists_its_attachments(user):
    user.go("/search?q=enclosed")
    user.follow("Soundings")
    assert "Five fathoms." in user.follow("chart.txt")


def test_provenance_leads_back_to_the_page_and_its_marks(user):
    user.go('/search?q="part 3"')
    for link in ("Old", "Provenance", "Read"):
        user.follow(link)
    assert (user.texts("//mark"), user.page.xpath("//input[@name='go']/@value")) == (["part 3"], ["4"])


def test_a_missing_page_number_is_inferred_or_said_to_be_missing(archive, visitor):
    tamper(archive, "UPDATE pages SET label = NULL WHERE label = '4'")
    assert "Table of lamps" in visitor.go("/documents/scotus/900bv?go=4")
    assert "file’s order" not in visitor.text
    assert "This is page 12 in the file’s order" in visitor.go("/documents/scotus/900bv?go=12")
