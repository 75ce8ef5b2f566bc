"""What `serve --read-only` shows, and what it keeps to itself."""

import re
import shutil
import sqlite3
from contextlib import closing
from urllib.parse import quote, unquote, urldefrag, urljoin

import lxml.etree
import lxml.html
import pytest

from harvester.archive import Archive
from harvester.archive.publishing import Publication
from harvester.archive.records.filters import Filters
from harvester.demo.pdf import build_pdf
from harvester.derived.cases.store import lookup
from harvester.web.views import sitemap
from tests.archive.db.test_frozen import thaw
from tests.crawling.harness import Harvest
from tests.sites.feeds import article, item, rss
from tests.sites.server import Reply, Site
from tests.web.serving import copy_of, visiting

HOME = "http://localhost/"
SECRETS = {
    "a feed's token": "qtoken7",
    "a token in a feed's path": "ptoken8",
    "a token as a file's name": "0a1b2c3d4e5f6a7b8c9d0e1f",
    "a signed address": "signed9",
    "the keeper's folder": "donor-smith",
    "a tag": "backlog-box",
    "a column of her sheet": "mouldy",
    "a proofreader's note": "ask margaret",
}


@pytest.fixture(scope="module")
def private(shelves, tmp_path_factory):
    """The shelves, with a secret in each place that can hold one."""
    harvest = Harvest(tmp_path_factory.mktemp("private"))
    copy_of(shelves, harvest.folder)
    (folder := harvest.folder / "donor-smith").mkdir()
    (folder / "deed.pdf").write_bytes(build_pdf(["The deed of the windmill."]))
    (folder / "will.txt").write_text("The will leaves the windmill to the parish.")
    (harvest.folder / "about.csv").write_text(
        "file,title,date,Author,collection,Internal notes,cleared\n"
        "deed.pdf,Deed of sale,1901-05-02,Ann Ash; Ben Birch,Papers,mouldy,yes\nwill.txt,,,,Papers,,no\n"
    )
    harvest.crawl("files", path=folder, metadata="about.csv", tag="backlog-box")
    with Site() as site:
        site["/open"], site["/mill?u=qtoken7"] = article("the open windmill"), article("the paid windmill")
        site["/ptoken8/sails"] = article("the sails of the windmill")
        site["/paper.txt?Signature=signed9"] = Reply("A paper on the windmill.", "text/plain")
        site["/0a1b2c3d4e5f6a7b8c9d0e1f"] = Reply("A bulletin on the windmill.", "text/plain")
        site["/feed?token=qtoken7"] = rss(
            item("the open windmill", f"{site.url}/open", guid="qtoken7-1"),
            item("the paid windmill", f"{site.url}/mill?u=qtoken7"),
            item("", f"{site.url}/0a1b2c3d4e5f6a7b8c9d0e1f"),
            item("A windmill without a link", body="It turns. " * 30),
        )
        site["/ptoken8/feed.xml"] = rss(item("the sails of the windmill", f"{site.url}/ptoken8/sails"))
        harvest.crawl("feeds", feeds=f"{site.url}/feed?token=qtoken7,{site.url}/ptoken8/feed.xml")
        (harvest.folder / "urls.txt").write_text(f"{site.url}/paper.txt?Signature=signed9")
        harvest.crawl("urls", urls="urls.txt")
    with Archive(harvest.archive) as archive, archive.catalog.write() as db:
        lookup.correct(db, "900.US.5", {"flags": "ask Margaret"})
        lookup.correct(db, "900.US.1", {"argued": "", "decided": "2029-01-08"})
    return harvest


def publish(archive, *shown, **filters):
    return visiting(archive, read_only=True, publication=Publication(Filters.of(**filters), shown))


def walk(visitor, *starts):
    """All that each address within reach sends, with its headers. Pictures hold no text to search."""
    sent, waiting = {}, [urljoin(HOME, each) for each in starts]
    while waiting:
        address = urldefrag(waiting.pop()).url
        if address in sent or not address.startswith(HOME) or "/pictures/" in address:
            continue
        with visitor.client.get(address) as answer:
            assert answer.status_code < 400, address
            text = answer.data.decode(errors="replace")
        sent[address] = unquote(f"{address}\n{answer.headers}\n{text}").lower()
        waiting += [urljoin(address, answer.location)] if answer.location else []
        if answer.mimetype == "text/html":
            links = [urljoin(address, link) for _, _, link, _ in lxml.html.fromstring(text).iterlinks()]
            # A search's links lead to every mixture of its filters.
            waiting += [each for each in links if "/search" not in each or each.count("=") < 3]
        elif answer.mimetype == "application/xml":
            waiting += lxml.etree.fromstring(answer.data).xpath("//*[local-name()='loc']/text()")
    return sent


def leaks(sent, secrets):
    return {name for name, secret in secrets.items() if any(secret in text for text in sent.values())}


STARTS = ("/", "/robots.txt", "/sitemap.xml", "/search?q=windmill", "/search?q=deed", "/search?q=will")


def test_no_page_or_address_of_the_whole_site_gives_a_secret_away(private, either_database, harvest, shelves):
    shutil.copytree(private.archive, harvest.archive)
    if either_database:
        harvest.run("move")
    secrets = SECRETS | {"a path": str(shelves.parent).lower(), "the archive": str(harvest.folder).lower()}
    with publish(harvest.archive) as visitor:
        sent = walk(visitor, *STARTS)
        assert leaks(sent, secrets) == set()
        for name in (
            "provenance/files/",
            "originals/feeds/",
            "documents/urls/",
            "cases/900.US.5",
            "!/inner/",
        ):
            assert any(name in address for address in sent), name
        assert any(re.search(r'href="http://127[\d.:]+/open"', text) for text in sent.values())
        for secret in SECRETS.values():
            assert "Nothing was found" in visitor.go(f'/search?q="{secret}"')
    with publish(harvest.archive, "id", "url", "tags", "flags", "internal_notes") as visitor:
        assert leaks(walk(visitor, *STARTS), SECRETS) == set(SECRETS)


def test_a_migrated_archive_is_published_whole_under_public_ids(harvest):
    thaw(harvest)
    with closing(sqlite3.connect(harvest.archive / "catalog.sqlite")) as old, old:
        one = "SELECT min(pk) FROM documents WHERE status = 'stored' AND root_pk IS NULL AND page_count > 0"
        old.execute(f"UPDATE documents SET id = 'files/home/ann/a.pdf' WHERE pk = ({one})")
    stored = harvest.records(status="stored")
    with publish(harvest.archive) as visitor:
        for record_id in stored:
            visitor.go(f"/provenance/{quote(record_id)}")
        assert "home/ann" not in visitor.go("/provenance/files/home/ann/a.pdf") + visitor.address


def test_a_field_that_she_names_is_shown_and_no_other(private):
    with publish(private.archive, "Internal notes") as visitor:
        visitor.go("/search?q=deed")
        visitor.follow("Deed of sale")
        assert "Internal notesmouldy" in visitor.follow("Provenance")
        assert "Cleared" not in visitor.text


def test_released_links_lead_to_the_public_address(private, files):
    with publish(private.archive) as visitor:
        assert "lighthouse keeper" in visitor.go(f"/documents/{files}/hearing.pdf?page=2")
        assert re.fullmatch(
            r"http://localhost/documents/files/[0-9a-f]{20}\?page=2", public := visitor.address
        )
        assert "harbour board" in visitor.go(f"/documents/{files}/box.zip!/inner/minutes.txt")
        assert visitor.client.get(f"/originals/{files}/lamps.txt", follow_redirects=True).text.startswith(
            "The"
        )
    with visiting(private.archive) as keeper:
        assert "lighthouse keeper" in keeper.go(public)


@pytest.mark.parametrize(
    ("filters", "titles"),
    [
        ({"where": "cleared=yes"}, ["Deed of sale"]),
        ({"tag": "backlog-box"}, ["will.txt", "Deed of sale"]),
        ({"source": "files", "until": "1950"}, ["Deed of sale"]),
    ],
)
def test_the_filters_choose_what_is_published(private, files, filters, titles):
    with publish(private.archive, **filters) as visitor:
        assert f"in {len(titles)} document" in visitor.go("/")
        assert visitor.texts("//a[@class='title']") == titles
        sent = walk(visitor, *STARTS)
        assert (
            leaks(
                sent, {each: each for each in ("v. baker", "lighthouse", "senate-finance", "open windmill")}
            )
            == set()
        )
        for address in (
            "/cases/900.US.1",
            "/volumes/900",
            "/originals/scotus/900bv",
            f"/documents/{files}/lamps.txt",
        ):
            visitor.go(address, 404)


def test_a_case_is_published_by_its_own_date_and_a_member_by_its_own_type(private):
    with publish(private.archive, source="scotus", since="2030") as visitor:
        visitor.go("/cases/900.US.5")
        visitor.go("/cases/900.US.1", 404)
        assert "Abel" not in visitor.go("/volumes/900")
        visitor.go("/search?q=Abel")
        assert not visitor.page.xpath("//a[contains(., 'Abel v. Baker')]")
    with publish(private.archive, mime="text/plain") as visitor:
        visitor.go("/search?source=files")
        assert "box.zip" not in visitor.follow("minutes.txt")


def test_citations_lead_only_to_what_is_published(private):
    """An order of 2031, on page 802, cites one of 2030, on page 801."""

    def citers():
        visitor.go("/cases/900.US.801.30-101")
        return visitor.page.xpath("//*[@id='cited-by']//a/@href")

    with publish(private.archive, until="2031") as visitor:
        assert [each.partition("#")[0] for each in citers()] == [f"{HOME}cases/900.US.802.30-101"]
        visitor.go("/volumes/900/802")
        assert visitor.page.xpath("//a[contains(@href, '801')]")
    with publish(private.archive, until="2030") as visitor:
        assert citers() == []
        visitor.go("/volumes/900/802", 404)
        sent = walk(visitor, "/volumes/900/801")
        assert leaks(sent, SECRETS | {"the later order": "900.us.802"}) == set()
    with publish(private.archive, since="2031") as visitor:
        visitor.go("/volumes/900/801", 404)
        assert "ante, p. 801" in visitor.go("/volumes/900/802")
        assert not visitor.page.xpath("//a[contains(@href, '801')]")


def test_what_is_removed_or_added_meanwhile_goes_and_comes_at_once(archive, harvest, files):
    with publish(archive) as visitor:
        visitor.go(f"/documents/{files}/lamps.txt")
        harvest.run("remove", f"{files}/lamps.txt", "--yes")
        visitor.go(visitor.address, 404)
        harvest.run("review", "undo", 1)
        visitor.go(visitor.address)


def test_pages_have_citation_tags_under_the_librarys_name(private):
    def tags():
        found = visitor.page.xpath("//meta[starts-with(@name, 'citation_')]")
        return [f"{each.get('name').removeprefix('citation_')}: {each.get('content')}" for each in found]

    with visiting(private.archive, read_only=True, title="Mill <Town> Library") as visitor:
        visitor.go("/search?q=deed")
        visitor.follow("Deed of sale")
        assert visitor.texts("//a[@class='brand']") == ["Mill <Town> Library"]
        assert visitor.texts("//title")[0].endswith("· Mill <Town> Library")
        said = {"title: Deed of sale", "publication_date: 1901/05/02", "author: Ann Ash", "author: Ben Birch"}
        assert said < set(tags())
        with visitor.client.get(tags()[-1].removeprefix("pdf_url: ")) as pdf:
            assert (pdf.mimetype, pdf.data[:5]) == ("application/pdf", b"%PDF-")
        visitor.go("/cases/900.US.1")
        assert {"title: Abel v. Baker", "volume: 900", "firstpage: 1", "publication_date: 2029/01/08"} < set(
            tags()
        )


def test_the_sitemap_lists_each_document_and_case_once_however_it_is_cut(private, monkeypatch):
    def listed(address):
        root = lxml.etree.fromstring(visitor.client.get(address).data)
        found = [each.text for each in root.iter("{http://www.sitemaps.org/schemas/sitemap/0.9}loc")]
        return found if root.tag.endswith("urlset") else [each for part in found for each in listed(part)]

    with publish(private.archive) as visitor:
        assert visitor.client.get("/robots.txt").text.endswith(f"Sitemap: {HOME}sitemap.xml\n")
        whole = listed("/sitemap.xml")
        assert {f"{HOME}cases/900.US.1", f"{HOME}documents/scotus/900bv"} < set(whole)
        for size in (1, 7, len(whole)):
            monkeypatch.setattr(sitemap, "_ADDRESSES", size)
            assert listed("/sitemap.xml") == whole == list(dict.fromkeys(whole))
    with visiting(private.archive, password="a long pass phrase") as stranger:
        assert stranger.client.get("/robots.txt").text == "User-agent: *\nDisallow: /\n"
        assert stranger.go("/sitemap.xml").startswith("Sign in")


def test_exported_pages_and_indexes_lack_a_proofreaders_note(private, tmp_path):
    private.run("export", "cases", "--out", tmp_path, status=None)
    assert [each.name for each in tmp_path.glob("[!.]*/*/*") if b"Margaret" in each.read_bytes()] == []
    assert "ask Margaret" in (tmp_path / "cases.csv").read_text()
    assert "a proofreader has a doubt" in (tmp_path / "US/900/index.html").read_text()


@pytest.mark.parametrize(
    ("flags", "said"),
    [(["--tag", "a"], "Add --read-only"), (["--read-only", "--status", "failed"], "Only stored documents")],
)
def test_filters_that_would_not_hold_are_refused(private, flags, said):
    assert said in private.run("serve", *flags, status=2).stderr
