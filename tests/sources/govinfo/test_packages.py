"""Real crawls of the imitation: how a package is fetched, proven and described."""

import io
import re
import subprocess
import sys
import zipfile

from harvester.demo.govinfo import sample_pages
from harvester.demo.pdf import build_pdf
from tests.sites.govinfo import EMPTY_FILE, ERROR_PAGE, GENERATING, TO_ERROR, Package, busy
from tests.sites.server import Reply, redirect
from tests.support import ROOT, environment, json_lines

ZIP = "application/zip"
BROKEN = Reply("Internal error", status=500)


def hearing(number, **details):
    return Package(f"CHRG-118shrg{number}", **details)


def zip_path(package):
    return f"/content/pkg/{package.id}.zip"


def whole(package):
    return Reply(package.zip(), ZIP)


def hits(harvest, phrase, **filters):
    return [(hit.id.partition("!/")[2], hit.page) for hit in harvest.search(f'"{phrase}"', **filters)]


def test_each_package_is_stored_whole_or_reported_with_its_cause(harvest, govinfo, gpo):
    names = (
        "plain busy generating empty_once no_zip always_empty always_generating always_busy "
        "no_pdf parts cut_off gone gone_too gone_three file_lost premis_lost "
        "flipped flipped_file incomplete page truncated"
    )
    of = {name: hearing(number) for number, name in enumerate(names.split(), 10)}
    of["no_pdf"] = hearing(1, formats=("html",))
    of["parts"] = hearing(2, parts=("CHRG-118shrg2-pt1", "CHRG-118shrg2-pt2", "CHRG-118shrg2err-ERRATA"))
    govinfo.add(*of.values())
    pdf = {name: f"pdf/{package.id}.pdf" for name, package in of.items()}
    zips = {
        "busy": [busy(), whole(of["busy"])],
        "generating": [GENERATING, whole(of["generating"])],
        "empty_once": [EMPTY_FILE, whole(of["empty_once"])],
        "always_empty": EMPTY_FILE,
        "always_generating": GENERATING,
        "always_busy": busy(0.5),
        "cut_off": Reply(of["cut_off"].zip(), ZIP, cut_at=500),
        "flipped": Reply(of["flipped"].zip(replace={pdf["flipped"]: build_pdf(["Other words."])}), ZIP),
        "incomplete": Reply(of["incomplete"].zip(replace={pdf["incomplete"]: None}), ZIP),
        "page": Reply(ERROR_PAGE),
        "truncated": Reply(of["truncated"].zip()[:-200], ZIP),
        **dict.fromkeys(["no_zip", "no_pdf", "parts", "file_lost", "premis_lost", "flipped_file"], BROKEN),
    }
    for name, answer in zips.items():
        govinfo[zip_path(of[name])] = answer
    for name in ("gone", "gone_too", "gone_three"):
        govinfo[zip_path(of[name])] = redirect(f"{govinfo.url}/error")
        govinfo[f"/metadata/pkg/{of[name].id}/mods.xml"] = TO_ERROR
    govinfo[f"/content/pkg/{of['file_lost'].id}/{pdf['file_lost']}"] = TO_ERROR
    govinfo[f"/metadata/pkg/{of['premis_lost'].id}/premis.xml"] = BROKEN
    other = Reply(build_pdf(["Other words."]), "application/pdf")
    govinfo[f"/content/pkg/{of['flipped_file'].id}/{pdf['flipped_file']}"] = other

    done = gpo(status=3, HARVESTER_MAX_PAUSE=6)

    assert done.counts == {"listed": 21, "new": 11, "quarantined": 5, "failed": 5}
    records = harvest.records()
    record = {name: records[f"gpo/{package.id}"] for name, package in of.items()}
    causes = {
        **dict.fromkeys(["gone", "gone_too", "gone_three"], ("failed", "error page")),
        **dict.fromkeys(["flipped", "flipped_file"], ("quarantined", "PREMIS")),
        "file_lost": ("failed", "Files: The site redirected to its error page"),
        "premis_lost": ("failed", "Files: The server answered 500"),
        "incomplete": ("quarantined", "lacks a file"),
        "page": ("quarantined", "html"),
        "truncated": ("quarantined", "damaged"),
    }
    assembled = {"no_zip", "always_empty", "always_generating", "always_busy", "no_pdf", "parts", "cut_off"}
    for name, package in of.items():
        members = {each.id.split("/", 3)[-1] for each in records.values() if each.parent == record[name].id}
        if name in causes:
            assert (record[name].status, members) == (causes[name][0], set()), name
            assert causes[name][1].lower() in record[name].reason.lower()
        else:
            assert record[name].status == "stored", name
            assert members - {"dip.xml"} == {*package.files, "mods.xml", "premis.xml"}
            assert record[name].metadata["fixity"] == {"verified": len(package.files), "without_digest": 0}
            assert ("fallback" in record[name].metadata) == (name in assembled)
    assert record["flipped"].metadata["fixity"]["mismatched"] == [pdf["flipped"]]
    assert not govinfo.visits_to("/error")
    assert not govinfo.visits_to(pdf["parts"]) and not govinfo.visits_to(pdf["no_pdf"])

    for path in [path for path in govinfo.answers if "/pkg/" in path]:
        del govinfo.answers[path]
    govinfo.visits.clear()
    assert gpo().counts == {"listed": 21, "new": 10, "unchanged": 11}
    assert sorted(govinfo.zips_fetched()) == sorted(of[name].id for name in causes)
    assert set(harvest.statuses().values()) == {"stored"}


def test_a_zip_is_waited_for_beyond_the_usual_retries(govinfo, gpo):
    package = govinfo.add(hearing(1))
    govinfo[zip_path(package)] = [*[busy(0.05)] * 12, busy(1), whole(package)]
    assert gpo().counts["new"] == 1
    *_, refused, served = govinfo.visits_to(".zip")
    assert served.at - refused.at >= 1
    assert not govinfo.visits_to("mods.xml")


def test_other_packages_go_on_while_one_zip_is_made(govinfo, gpo):
    slow, others = [hearing(1), hearing(2)], [hearing(number) for number in range(3, 7)]
    govinfo.add(*slow, *others)
    for package in slow:
        govinfo[zip_path(package)] = [busy(10), whole(package)]
    done = gpo(DOWNLOAD_DELAY=0.01)
    assert (done.counts["new"], "is left alone" in done.stderr) == (6, False)
    assert {visit.path for visit in govinfo.visits_to(".zip")[-2:]} == set(map(zip_path, slow))


def test_only_changed_content_is_a_new_version(harvest, govinfo, gpo):
    rebuilt, assembled, revised = hearing(1), hearing(2), hearing(3)
    govinfo.add(rebuilt, assembled, revised)
    govinfo[zip_path(assembled)] = [BROKEN, whole(assembled)]
    gpo()
    govinfo.add(hearing(3, title="A corrected title"))
    assert gpo(refresh=1).counts == {"listed": 3, "unchanged": 2, "changed": 1}
    records = harvest.records()
    assert [records[f"gpo/{each.id}"].version for each in (rebuilt, assembled, revised)] == [1, 1, 2]
    assert records[f"gpo/{revised.id}"].title == "A corrected title"


def test_the_real_package_verifies_and_a_flipped_byte_is_caught(harvest, govinfo, gpo, data):
    real = (data / "gpo/zip/GPO-PLUMBOOK-1996.zip").read_bytes()
    altered = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(real)) as source, zipfile.ZipFile(altered, "w") as copy:
        for name in source.namelist():
            body = bytearray(source.read(name))
            if name.endswith("1996-8-1.pdf"):
                body[5000] ^= 1
            copy.writestr(name, bytes(body))
    package = govinfo.add(Package("GPO-PLUMBOOK-1996", ("senate-finance",), panel="CPRT"))
    package.congress = 118
    govinfo[zip_path(package)] = [Reply(altered.getvalue(), ZIP), Reply(real, ZIP)]

    assert gpo(status=3).counts["quarantined"] == 1
    (record,) = harvest.records().values()
    assert record.metadata["fixity"]["mismatched"] == ["pdf/GPO-PLUMBOOK-1996-8-1.pdf"]

    assert gpo().counts["new"] == 1
    records = harvest.records(pages=False)
    assert records["gpo/GPO-PLUMBOOK-1996"].metadata["fixity"] == {"verified": 136, "without_digest": 0}
    assert len(records) == 1 + 136 + 3
    assert {record.status for record in records.values()} == {"stored"}
    assert records["gpo/GPO-PLUMBOOK-1996!/GPO-PLUMBOOK-1996/html/GPO-PLUMBOOK-1996-2.htm"].title == "Legend"


def test_real_mods_describes_the_package_and_each_part(harvest, govinfo, gpo, data):
    report = (data / "gpo/pdf/CRPT-118hrpt728.pdf").read_bytes()
    rendition = (data / "gpo/pdf/CRPT-118hrpt728.uslm.xml").read_bytes()
    govinfo.add(
        Package("CHRG-113shrg87945", mods=(data / "gpo/mods/CHRG-113shrg87945.mods.xml").read_bytes()),
        Package(
            "CRPT-112hrpt38",
            parts=("CRPT-112hrpt38-pt1",),
            mods=(data / "gpo/mods/CRPT-112hrpt38.mods.xml").read_bytes(),
        ),
        Package(
            "CRPT-118hrpt728",
            formats=("pdf", "xml"),
            files={"pdf/CRPT-118hrpt728.pdf": report, "xml/CRPT-118hrpt728.xml": rendition},
        ),
    )
    gpo(congresses="112,113,118")
    records = harvest.records()
    package = records["gpo/CHRG-113shrg87945"]
    part = records["gpo/CHRG-113shrg87945!/CHRG-113shrg87945/pdf/CHRG-113shrg87945.pdf"]
    for record in (package, part):
        assert record.title == package.title != "A built paper"
        assert record.metadata.items() >= {"congress": 113, "chamber": "senate", "collection": "CHRG"}.items()
        assert record.metadata.keys() >= {
            "session",
            "dates_held",
            "witnesses",
            "members",
            "sudoc",
            "citation",
        }
        assert "senate-finance" in record.metadata["committee"]
    part = records["gpo/CRPT-112hrpt38!/CRPT-112hrpt38/pdf/CRPT-112hrpt38-pt1.pdf"]
    assert part.metadata["granule"] == "CRPT-112hrpt38-pt1" and part.metadata["bills"]
    pages = records["gpo/CRPT-118hrpt728!/CRPT-118hrpt728/pdf/CRPT-118hrpt728.pdf"].pages
    assert not [
        page.number for page in pages for mark in ("VerDate", "Jkt", "with REPORTS") if mark in page.text
    ]
    found = hits(harvest, "Committee Oversight Findings")
    assert found and {place for place, _ in found} == {"CRPT-118hrpt728/pdf/CRPT-118hrpt728.pdf"}


def test_a_phrase_gives_one_hit_and_search_can_filter(harvest, govinfo, gpo):
    joint = hearing(1, committees=("senate-finance", "house-rules"), formats=("html", "pdf", "xml"))
    report = Package("CRPT-117srpt5", date="2021-05-01", parts=("CRPT-117srpt5-pt1", "CRPT-117srpt5-pt2"))
    text_only, unread = hearing(2, formats=("html", "xml")), hearing(3)
    unread.files[f"pdf/{unread.id}.pdf"] = build_pdf(["", ""])
    # Two texts that MODS does not tell apart as parts, and only the first has a PDF.
    undivided = hearing(4, parts=("CHRG-118shrg4-a", "CHRG-118shrg4-b"), date="2020-01-01")
    del undivided.files["pdf/CHRG-118shrg4-b.pdf"]
    undivided.mods = re.sub(rb"</?relatedItem.*?>|<url[^>]*>[^<]*-b.pdf</url>", b"", undivided.mods)
    govinfo.add(joint, report, text_only, unread, undivided)
    gpo(committees="senate-finance,house-rules", congresses="117-118")

    assert govinfo.zips_fetched().count(joint.id) == 1
    assert set(harvest.records()[f"gpo/{joint.id}"].metadata["committee"]) == set(joint.committees)
    second = harvest.records()[f"gpo/{report.id}!/{report.id}/pdf/{report.parts[1]}.pdf"]
    assert (second.title, second.date) == ("A built paper, Part 2", "2021-05-01")
    assert hits(harvest, joint.phrase()) == [(f"{joint.id}/pdf/{joint.id}.pdf", 2)]
    assert hits(harvest, report.phrase(report.parts[1])) == [(f"{report.id}/pdf/{report.parts[1]}.pdf", 2)]
    assert [hits(harvest, undivided.phrase(stem)) for stem in undivided.parts] == [
        [("CHRG-118shrg4/pdf/CHRG-118shrg4-a.pdf", 2)],
        [("CHRG-118shrg4/html/CHRG-118shrg4-b.htm", 1)],
    ]
    for package in (text_only, unread):
        assert hits(harvest, package.phrase()) == [(f"{package.id}/html/{package.id}.htm", 1)]

    def found(*flags):
        lines = json_lines(harvest.run("search", "testimony", "--json", *flags).stdout)
        return sorted(hit["id"].split("!")[0].removeprefix("gpo/") for hit in lines)

    assert found("--where", "committee=house-rules") == [joint.id]
    assert (
        found("--where", "congress=117", "--where", "collection=CRPT", "--until", "2021") == [report.id] * 2
    )
    assert len(hits(harvest, "testimony", since="2024", where={"committee": "senate-finance"})) == 3

    before = harvest.records()
    govinfo.visits.clear()
    harvest.crawl("reprocess")
    assert harvest.records() == before and not govinfo.visits
    assert len(hits(harvest, joint.phrase())) == 1


def test_a_whole_volume_beside_its_parts_gives_one_hit(harvest, govinfo, gpo):
    both = hearing(1, parts=("part1a", "part1b"))
    whole_pdf = hearing(2, parts=("part2a", "part2b"), formats=("xml",))
    for package, last_page in ((both, "An index of names."), (whole_pdf, "")):
        texts = [f"The committee heard {package.phrase(stem)} this morning." for stem in package.parts]
        pages = ["A built cover page, for tests only.", *texts, last_page]
        package.files[f"pdf/{package.id}.pdf"] = build_pdf(pages)
        govinfo.add(package)
    gpo()
    assert hits(harvest, both.phrase("part1b")) == [(f"{both.id}/pdf/part1b.pdf", 2)]
    assert hits(harvest, "index of names") == [(f"{both.id}/pdf/{both.id}.pdf", 4)]
    assert hits(harvest, whole_pdf.phrase("part2b")) == [(f"{whole_pdf.id}/pdf/{whole_pdf.id}.pdf", 3)]


def test_scrapy_itself_crawls_the_sample_committee(harvest, site):
    for path, (content_type, body) in sample_pages(site.url).items():
        site[path] = Reply(body, content_type)
    settings = ["-s", "DOWNLOAD_DELAY=0", "-s", f"HARVESTER_ARCHIVE={harvest.archive}"]
    command = [sys.executable, "-m", "scrapy", "crawl", "gpo", "-a", f"base_url={site.url}", *settings]
    done = subprocess.run(command, cwd=ROOT, env=environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert [page for _, page in hits(harvest, "damp cellars")] == [2]
