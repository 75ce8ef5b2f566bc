"""The spider `gutenberg`, against loopback mirrors."""

import gzip
import socket

import pytest

from harvester.spiders.gutenberg import parse_mirrors
from tests.sites.server import Reply, Site, redirect

CATALOG = "/cache/epub/feeds/pg_catalog.csv"
HEADINGS = "Text#,Type,Issued,Title,Language,Authors,Subjects,LoCC,Bookshelves\n"


def book(words, encoding="utf-8", end="*** END OF THE PROJECT GUTENBERG EBOOK X ***\nThe licence."):
    header = (
        f"Title: A Book\nCharacter set encoding: {encoding}\n\n*** START OF THE PROJECT GUTENBERG EBOOK X ***"
    )
    return Reply(f"{header}\n\n{words}\n\n{end}\n".encode(encoding), "text/plain")


def test_the_catalog_selects_texts_by_language_and_each_is_fetched_once(harvest, site):
    rows = [
        '5,Text,1975-12-01,"Contes\nTome I",fr,"Perrault, Charles; Doré, Gustave",Fairy tales,PQ,',
        "6,Text,1976-12-01,Tales,en,,,,",
        "7,Sound,1977-12-01,Contes lus,fr,,,,",
        "12345,Text,2004-05-01,Phrases,en; fr,,,,",
    ]
    site[CATALOG + ".gz"] = Reply(gzip.compress((HEADINGS + "\n".join(rows)).encode()), "application/gzip")
    site["/0/5/5-8.txt"], site["/0/5/5.txt"] = book("Il était une fois.", "ISO-8859-1"), book("Il etait.")
    site["/cache/epub/12345/pg12345.txt"], site["/1/2/3/4/12345/12345-0.txt"] = (
        book("Good day."),
        book("Old."),
    )

    assert harvest.crawl("gutenberg", mirrors=site.url, languages="FR").counts == {"listed": 2, "new": 2}

    records = harvest.records()
    assert {id_: record.text for id_, record in records.items()} == {
        "gutenberg/5": "Il était une fois.",
        "gutenberg/12345": "Good day.",
    }
    tales = records["gutenberg/5"]
    assert (tales.title, tales.date) == ("Contes: Tome I", None)
    assert tales.metadata["authors"] == ["Perrault, Charles", "Doré, Gustave"]
    assert tales.metadata["fetched_from"] == f"{site.url}/0/5/5-8.txt"
    assert not harvest.search("licence")
    assert harvest.crawl("gutenberg", mirrors=site.url, books="5,7").counts == {"listed": 1, "unchanged": 1}
    assert len([visit for visit in site.visits_to(".txt") if visit.status == 200]) == 2


def test_a_mirror_that_is_down_lacks_a_book_or_points_elsewhere_is_passed_over(harvest, site):
    with Site("127.0.0.2") as poor, Site("127.0.0.3") as elsewhere, socket.socket() as dead:
        dead.bind(("127.0.0.4", 0))
        poor[CATALOG] = poor["/cache/epub/11/pg11.txt"] = Reply("<!doctype html><html><p>No such file.</p>")
        poor["/cache/epub/12/pg12.txt"] = redirect(f"{elsewhere.url}/12.txt")
        site["/1/11/11.txt"], site["/1/12/12-0.txt"] = book("Eleven."), book("Twelve.")
        site["/1/13/13-0.txt"] = book("Thirteen, cut sh", end="")
        mirrors = f"http://127.0.0.4:{dead.getsockname()[1]},{poor.url},{site.url}"

        done = harvest.crawl("gutenberg", mirrors=mirrors, books="11-14", status=3)

    assert "No mirror gave the catalog" in done.stderr
    assert [(record.status, record.text) for record in harvest.records().values()] == [
        ("stored", "Eleven."),
        ("stored", "Twelve."),
        ("quarantined", ""),
        ("failed", ""),
    ]
    assert not elsewhere.visits


def test_the_real_catalog_and_a_real_book(harvest, site, data):
    folder = data / "sources/gutenberg"
    site[CATALOG] = Reply((folder / "pg_catalog.head.csv").read_bytes(), "text/csv")
    site["/2/26/26.txt"] = Reply((folder / "10026.txt").read_bytes(), "text/plain")

    harvest.crawl("gutenberg", mirrors=site.url, books=26)

    (record,) = harvest.records().values()
    assert (record.title, record.metadata["same_title_as"]) == ("Paradise Lost", 20)
    assert record.text.split() == (folder / "10026.clean.txt").read_text().split()
    assert record.size == (folder / "10026.txt").stat().st_size


def test_languages_cannot_be_chosen_without_the_catalog(harvest, site):
    done = harvest.crawl("gutenberg", mirrors=site.url, languages="en", dry_run=1, status=3)
    assert "No mirror gave the catalog" in done.stderr


@pytest.mark.parametrize("host", ["www.gutenberg.org", "GUTENBERG.org", "gutenberg.org.:443"])
def test_the_site_for_people_is_no_mirror(host):
    with pytest.raises(ValueError, match="blocks robots"):
        parse_mirrors(f"https://{host}/")
