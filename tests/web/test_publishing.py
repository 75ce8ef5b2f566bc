"""What `serve --read-only` shows, and what it keeps to itself, in Chromium."""

import re
import shutil
import sqlite3
from contextlib import closing
from functools import partial
from urllib.parse import parse_qs, quote, unquote, urldefrag, urljoin, urlsplit

import lxml.etree
import lxml.html
import pytest
from playwright.sync_api import expect

from harvester.archive import Archive
from harvester.demo.pdf import build_pdf
from harvester.demo.volume import sample_volume, typeset, volume_pages
from harvester.derived.cases.store import correcting
from harvester.web.views import sitemap
from tests.archive.db.test_frozen import thaw
from tests.crawling.harness import Harvest
from tests.extractors.hearings.built import as_pdf
from tests.sites.feeds import article, item, rss
from tests.sites.govinfo import Govinfo, Package
from tests.sites.scotus import serve_volumes
from tests.sites.server import Reply, Site
from tests.web.browsing import follow, go
from tests.web.serving import copy_of, said_at_start, visiting

SECRETS = {
    "a feed's token": "qtoken7",
    "a token in a feed's path": "ptoken8",
    "a token as a file's name": "0a1b2c3d4e5f6a7b8c9d0e1f",
    "a signed address": "signed9",
    "the keeper's folder": "donor-smith",
    "a tag": "backlog-box",
    "a column of her sheet": "mouldy",
    "a column that search knows": "quillon",
    "a column that a catalogue would show": "embargoed",
    "a column of a list of addresses": "dossier",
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
        "file,title,date,author,Collection,Internal notes,cleared\n"
        "deed.pdf,Deed of sale,1901-05-02,Ann Quillon; Ben Birch,embargoed,mouldy,yes\n"
        "will.txt,,,,Papers,,no\n"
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
        (harvest.folder / "urls.txt").write_text(
            f"url,subject\n{site.url}/paper.txt?Signature=signed9,dossier"
        )
        harvest.crawl("urls", urls="urls.txt")
    with Archive(harvest.archive) as archive, archive.catalog.write() as db:
        correcting.correct(db, "900.US.5", {"flags": "ask Margaret"})
        correcting.correct(db, "900.US.1", {"argued": "", "decided": "2029-01-08"})
    return harvest


@pytest.fixture
def publish(console, private):
    return partial(console, private.archive, "--read-only")


@pytest.fixture(scope="module")
def public(console, private):
    """All of it, under the library's name and with its authors."""
    with console(
        private.archive, "--read-only", "--title", "Mill <Town> Library", "--show", "author"
    ) as page:
        yield page


def fetch(page, *addresses):
    """As the browser gets them, each with its address after any redirects."""
    return page.evaluate(
        """addresses => Promise.all(addresses.map(async address => {
            const answer = await fetch(address), headers = Object.fromEntries(answer.headers);
            return {url: answer.url, status: answer.status, headers, text: await answer.text()};
        }))""",
        addresses,
    )


def walk(page, *starts):
    """All that each address within reach sends, with its headers. Pictures hold no text to search."""
    page.goto("/")
    sent, home = {}, page.url
    waiting = {urljoin(home, each) for each in starts}
    while waiting:
        links = set()
        for address, answer in zip(waiting, fetch(page, *waiting), strict=True):
            assert answer["status"] == 200, address
            sent[address] = unquote(f"{answer['url']}\n{answer['headers']}\n{answer['text']}").lower()
            links |= {urldefrag(each).url for each in links_in(answer)}
        waiting = {each for each in links - sent.keys() if each.startswith(home) and "/pictures/" not in each}
    return sent


def links_in(answer):
    kind = answer["headers"]["content-type"]
    if kind.startswith("application/xml"):
        return lxml.etree.fromstring(answer["text"].encode()).xpath("//*[local-name()='loc']/text()")
    found = lxml.html.fromstring(answer["text"]).iterlinks() if kind.startswith("text/html") else ()
    links = (urljoin(answer["url"], link) for _, _, link, _ in found)
    # A search's links lead to every mixture of its filters.
    return [each for each in links if "/search" not in each or each.count("=") < 3]


def leaks(sent, secrets):
    return {name for name, secret in secrets.items() if any(secret in text for text in sent.values())}


def words(*each):
    return {word: word for word in each}


def tags(page):
    return page.locator("meta[name^=citation_]").evaluate_all(
        "tags => tags.map(tag => `${tag.name.replace('citation_', '')}: ${tag.content}`)"
    )


STARTS = ("/", "/robots.txt", "/sitemap.xml", "/search?q=windmill", "/search?q=deed", "/search?q=will")


def test_no_page_or_address_of_the_whole_site_gives_a_secret_away(
    private, either_database, console, harvest, shelves
):
    shutil.copytree(private.archive, harvest.archive)
    if either_database:
        harvest.run("move")
    secrets = SECRETS | {"a path": str(shelves.parent).lower(), "the archive": str(harvest.folder).lower()}
    with console(harvest.archive, "--read-only") as page:
        sent = walk(page, *STARTS, "/search?q=sale")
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
        guesses = [*(f'"{each}"' for each in SECRETS.values()), "quillon", "quill*", "quilon~", '"ben birch"']
        for answer in fetch(page, *(f"/search?q={each}" for each in guesses)):
            assert "Nothing was found" in answer["text"], answer["url"]
        assert "Deed of sale" in go(page, "/search?q=deed -quillon")
        assert "Deed of sale" not in go(page, "/search?author=Ann Quillon; Ben Birch")
    assert "add --show Collection --show author --show committee" in said_at_start(harvest.archive)

    named = ("id", "url", "tags", "flags", "internal_notes", "author", "collection", "subject")
    with console(harvest.archive, "--read-only", *(f"--show={each}" for each in named)) as page:
        starts = ("/search?q=windmill", "/cases/900.US.5")
        assert leaks(walk(page, *starts), SECRETS) == set(SECRETS)


def test_a_package_from_her_list_has_its_publishers_fields_and_not_hers(console, harvest):
    with Govinfo([Package("CHRG-118shrg52001")]) as govinfo:
        row = f"{govinfo.url}/app/details/CHRG-118shrg52001,embargoed,quillon"
        (harvest.folder / "list.csv").write_text(f"url,collection,subject\n{row}\n")
        harvest.crawl("urls", urls="list.csv")
    with console(harvest.archive, "--read-only") as page:
        assert re.search(r"Collection\s+CHRG", go(page, "/provenance/gpo/CHRG-118shrg52001"))
        assert leaks(walk(page, "/"), SECRETS) == set()


def test_a_migrated_archive_is_published_whole_under_public_ids(console, harvest):
    thaw(harvest)
    with closing(sqlite3.connect(harvest.archive / "catalog.sqlite")) as old, old:
        one = "SELECT min(pk) FROM documents WHERE status = 'stored' AND root_pk IS NULL AND page_count > 0"
        old.execute(f"UPDATE documents SET id = 'files/home/ann/a.pdf' WHERE pk = ({one})")
    stored = harvest.records(status="stored")
    with console(harvest.archive, "--read-only") as page:
        assert "home/ann" not in go(page, "/provenance/files/home/ann/a.pdf") + page.url
        answers = fetch(page, *(f"/provenance/{quote(each)}" for each in stored))
        assert {each["status"] for each in answers} == {200}


def test_a_field_that_she_names_is_shown_and_found_and_no_other(public):
    assert "Ann Quillon" in go(public, "/search?q=quillon")
    assert "Deed of sale" in go(public, "/search?author=Ann Quillon; Ben Birch")
    follow(public, "Deed of sale")
    shown = follow(public, "Provenance")
    assert "Ann Quillon" in shown
    assert "embargoed" not in shown


def test_released_links_lead_to_the_public_address_and_the_keeper_can_follow_that(
    public, console, private, files
):
    assert "harbour board" in go(public, f"/documents/{files}/box.zip!/inner/minutes.txt")
    assert fetch(public, f"/originals/{files}/lamps.txt")[0]["text"].startswith("The lighthouse")
    assert "lighthouse keeper" in go(public, f"/documents/{files}/hearing.pdf?page=2")
    address = re.fullmatch(r"http://[^/]+(/documents/files/[0-9a-f]{20}\?page=2)", public.url)[1]
    with console(private.archive) as keeper:
        assert "lighthouse keeper" in go(keeper, address)
        assert "Deed of sale" in go(keeper, "/search?q=quillon")


@pytest.mark.parametrize(
    ("filters", "titles"),
    [
        ("--where cleared=yes", ["Deed of sale"]),
        ("--tag backlog-box", ["will.txt", "Deed of sale"]),
        ("--source files --until 1950", ["Deed of sale"]),
    ],
)
def test_the_filters_choose_what_is_published(publish, files, filters, titles):
    with publish(*filters.split()) as page:
        assert f"in {len(titles)} document" in go(page, "/")
        expect(page.locator("a.title")).to_have_text(titles)
        sent = walk(page, *STARTS)
        assert leaks(sent, words("v. baker", "lighthouse", "senate-finance", "open windmill")) == set()
        assert any("/originals/" in address for address in sent)
        others = (
            "/cases/900.US.1",
            "/volumes/900",
            "/originals/scotus/900bv",
            f"/documents/{files}/lamps.txt",
        )
        assert {each["status"] for each in fetch(page, *others)} == {404}


def test_a_case_that_passes_does_not_publish_the_rest_of_its_volume(either_database, console, harvest, site):
    """Abel v. Baker is of January 2031, and Eastland v. Westland of February. The print has both too."""
    preliminary = typeset(volume_pages(cover="PRELIMINARY PRINT").values())
    serve_volumes(site, {"preliminaryprint/900US1PP_final.pdf": preliminary})
    harvest.crawl("scotus", base_url=site.url, status=None)
    serve_volumes(site, {900: sample_volume()})
    harvest.crawl("scotus", base_url=site.url)
    prints = harvest.records()
    assert len(prints) == 2
    with console(harvest.archive, "--read-only", "--since", "2031-02") as page:
        sent = walk(page, "/", "/sitemap.xml", "/search?q=lamp", *(f"/documents/{each}" for each in prints))
        wanted = words("the river belongs", "lamp was not lit", "i would light it", "/originals/")
        assert leaks(sent, wanted) == {"the river belongs"}
        for name in prints:
            assert "This page is not published." in go(page, f"/documents/{name}?go=1")
            withheld = parse_qs(urlsplit(page.url).query)["page"][0]
            others = (f"/originals/{name}", f"/pictures/{name}?page={withheld}", "/cases/900.US.1")
            assert {each["status"] for each in fetch(page, *others)} == {404}
            follow(page, "Go to the next page that is")
            expect(page.locator("img.sheet")).to_be_attached()
        go(page, "/cases/900.US.5")
        assert "The river belongs" in follow(page, "The printed pages")
        assert page.locator("img.sheet").evaluate("picture => picture.decode().then(() => picture.width)")
    assert "the others and its file are withheld" in said_at_start(harvest.archive)


def test_no_search_tells_the_words_on_the_page_of_an_undated_case(either_database, console, harvest, site):
    """Its volume has a date that passes."""
    serve_volumes(site, {900: sample_volume()})
    harvest.crawl("scotus", base_url=site.url)
    with Archive(harvest.archive) as archive, archive.catalog.write() as db:
        correcting.correct(db, "900.US.1", {"decided": ""})
    with console(harvest.archive, "--read-only", "--since", "2031") as page:
        (hit,) = harvest.search('"I would light it"')
        assert "This page is not published." in go(page, f"/documents/{hit.id}?page={hit.page}")
        assert "Nothing was found" in go(page, '/search?q="I would light it"')


def test_a_speaker_is_published_without_the_other_turns(console, harvest):
    (harvest.folder / "hearing.pdf").write_bytes(as_pdf())
    harvest.crawl("files", path="hearing.pdf")
    with console(harvest.archive, "--read-only", "--where", "speaker=Wick") as page:
        page.goto("/")
        assert "Wick" in follow(page, page.inner_text("a.title"))
        assert "page=" in page.url
        follow(page, "Transcript")
        assert {each.split()[-1] for each in page.locator(".turns h3").all_inner_texts()} == {"Wick"}


def test_a_member_is_published_by_its_own_type(publish):
    with publish("--mime", "text/plain") as page:
        page.goto("/search?source=files")
        assert "box.zip" not in follow(page, "minutes.txt")


def test_citations_lead_only_to_what_is_published(public, publish):
    """An order of 2031, on page 802, cites one of 2030, on page 801."""
    citers, citations = "#cited-by a", "a[href*='801']"
    go(public, "/cases/900.US.801.30-101")
    expect(public.locator(citers)).to_have_attribute("href", re.compile("^/cases/900.US.802.30-101"))
    go(public, "/volumes/900/802")
    assert public.locator(citations).count()
    with publish("--until", "2030") as page:
        go(page, "/cases/900.US.801.30-101")
        expect(page.locator(citers)).to_have_count(0)
        go(page, "/volumes/900/802", 404)
        sent = walk(page, "/volumes/900/801")
        assert leaks(sent, SECRETS | words("900.us.802", "may come again")) == set()
    with publish("--since", "2031") as page:
        go(page, "/volumes/900/801", 404)
        assert "ante, p. 801" in go(page, "/volumes/900/802")
        expect(page.locator(citations)).to_have_count(0)


def test_what_is_removed_or_added_meanwhile_goes_and_comes_at_once(console, archive, harvest, files):
    with console(archive, "--read-only") as page:
        go(page, f"/documents/{files}/lamps.txt")
        harvest.run("remove", f"{files}/lamps.txt", "--yes")
        go(page, page.url, 404)
        harvest.run("review", "undo", 1)
        go(page, page.url)


def test_pages_have_citation_tags_under_the_librarys_name(public):
    public.goto("/search?q=deed")
    follow(public, "Deed of sale")
    expect(public.locator("a.brand")).to_have_text("Mill <Town> Library")
    assert public.title().endswith("· Mill <Town> Library")
    said = {"title: Deed of sale", "publication_date: 1901/05/02", "author: Ann Quillon", "author: Ben Birch"}
    assert said < set(tags(public))
    (pdf,) = fetch(public, tags(public)[-1].removeprefix("pdf_url: "))
    assert (pdf["headers"]["content-type"], pdf["text"][:5]) == ("application/pdf", "%PDF-")
    public.goto("/cases/900.US.1")
    said = {"title: Abel v. Baker", "volume: 900", "firstpage: 1", "publication_date: 2029/01/08"}
    assert said < set(tags(public))


def test_robots_are_led_to_a_sitemap_of_documents_and_cases(public):
    public.goto("/robots.txt")
    address = public.inner_text("body").partition("Sitemap: ")[2].strip()
    public.goto("/")
    listed = {each.removeprefix(public.url) for each in links_in(*fetch(public, address))}
    assert {"cases/900.US.1", "documents/scotus/900bv"} < listed


def test_the_sitemap_lists_each_address_once_however_it_is_cut(private, monkeypatch):
    """In this process, whose size of a file can be changed."""

    def listed(address):
        root = lxml.etree.fromstring(visitor.client.get(address).data)
        found = [each.text for each in root.iter("{http://www.sitemaps.org/schemas/sitemap/0.9}loc")]
        return found if root.tag.endswith("urlset") else [each for part in found for each in listed(part)]

    with visiting(private.archive, read_only=True) as visitor:
        whole = listed("/sitemap.xml")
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


def test_only_the_sheet_of_a_folder_of_cases_names_the_keepers_folders(harvest):
    (folder := harvest.folder / "donor-smith").mkdir()
    (folder / "bound.pdf").write_bytes(sample_volume())
    harvest.run("split", folder / "bound.pdf", "--pdf", "--out", "out", "--workers", 1)
    written = (each for each in (harvest.folder / "out").rglob("*") if ".harvester" not in each.parts)
    assert [each.name for each in written if each.is_file() and b"donor-smith" in each.read_bytes()] == [
        "cases.csv"
    ]


@pytest.mark.parametrize(
    ("flags", "said"),
    [(["--tag", "a"], "Add --read-only"), (["--read-only", "--status", "failed"], "Only stored documents")],
)
def test_filters_that_would_not_hold_are_refused(private, flags, said):
    assert said in private.run("serve", *flags, status=2).stderr
