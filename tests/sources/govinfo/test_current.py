"""Feeds and lists of addresses lead to the same package records as the `gpo` spider."""

from datetime import date

import pytest

from harvester.sources.govinfo.addresses import congress_on
from harvester.sources.govinfo.packages import package_at
from tests.sites.govinfo import LIVE, TO_ERROR, Package
from tests.support import json_lines

ID = "CHRG-118shrg1"


def packages(harvest):
    return {each.id: each for each in harvest.records(pages=False).values() if not each.parent}


def test_a_feed_brings_only_new_packages_and_retries_a_failed_one(harvest, govinfo, gpo):
    held = govinfo.add(Package(ID))
    gpo()
    new, late = Package("CHRG-118shrg2"), Package("CHRG-118shrg3")
    govinfo.add(new, late)
    govinfo[f"/content/pkg/{late.id}.zip"] = govinfo[f"/metadata/pkg/{late.id}/mods.xml"] = TO_ERROR
    feed = f"{govinfo.url}/rss/chrg.xml"

    assert harvest.crawl("feeds", feeds=feed, status=3).counts == {
        "listed": 3,
        "unchanged": 1,
        "new": 1,
        "failed": 1,
    }
    del govinfo.answers[f"/content/pkg/{late.id}.zip"]
    assert harvest.crawl("feeds").counts == {"listed": 1, "new": 1}

    records = packages(harvest)
    assert set(records) == {f"gpo/{each.id}" for each in (held, new, late)}
    metadata = records[f"gpo/{new.id}"].metadata
    assert (metadata["feed"], metadata["committee"]) == ([feed], ["senate-finance"])
    assert metadata["fixity"]["verified"] == 2
    assert len(harvest.search(f'"{new.phrase()}"')) == 1
    assert gpo().counts == {"listed": 3, "unchanged": 3}
    assert sorted(govinfo.zips_fetched()) == [held.id, new.id, late.id, late.id]


def test_old_and_new_addresses_in_a_list_give_one_record(harvest, govinfo):
    govinfo.add(Package(ID))
    paths = [
        f"/app/details/{ID}/{ID}",
        f"/fdsys/pkg/{ID}/pdf/{ID}.pdf",
        f"/fdsys/search/pagedetails.action?packageId={ID}",
        f"/content/pkg/{ID}/html/{ID}.htm",
    ]
    (harvest.folder / "list.txt").write_text("".join(f"{govinfo.url}{path}\n" for path in paths))
    assert harvest.crawl("urls", urls="list.txt", expect="pdf", tag="old").counts == {"listed": 1, "new": 1}
    assert {key: each.tags for key, each in packages(harvest).items()} == {f"gpo/{ID}": ["old"]}
    assert [visit.path for visit in govinfo.visits] == ["/robots.txt", f"/content/pkg/{ID}.zip"]


def test_the_configured_mirror_stands_for_govinfo(harvest, govinfo):
    (harvest.folder / "harvester.toml").write_text(f'[spiders.gpo]\nbase_url = "{govinfo.url}/mirror/"')
    (harvest.folder / "list.txt").write_text(f"{govinfo.url}/mirror/app/details/{ID}\n")
    done = harvest.crawl("urls", "-O", "-:jsonl", urls="list.txt", dry_run=1)
    (record,) = json_lines(done.stdout)
    assert (record["id"], record["url"]) == (f"gpo/{ID}", f"{govinfo.url}/mirror/content/pkg/{ID}.zip")


@pytest.mark.parametrize(
    ("url", "mirror", "site"),
    [
        (f"http://www.gpo.gov/fdsys/pkg/{ID}/content-detail.html", None, LIVE),
        (f"https://govinfo.gov/app/details/{ID}", None, LIVE),
        (f"{LIVE}/app/details/{ID}", "https://mirror.example/", "https://mirror.example"),
        (f"https://stranger.example/app/details/{ID}", None, None),
        (f"https://mirror.example.stranger.example/app/details/{ID}", "https://mirror.example", None),
        (f"{LIVE}/content/pkg/USCODE-2011-title17/pdf/USCODE-2011-title17-chap1-sec107.pdf", None, None),
        (f"{LIVE}/help", None, None),
    ],
)
def test_which_addresses_stand_for_a_package(url, mirror, site):
    listed = package_at(url, mirror)
    assert (listed and listed.url) == (site and f"{site}/content/pkg/{ID}.zip")


def test_recent_congresses_include_late_papers_and_the_default_says_that_it_misses_them(govinfo, gpo):
    now = congress_on(date.today())
    govinfo.add(*(Package(f"CHRG-{now - age}shrg1") for age in range(4)))

    default, recent = gpo(congresses=None, list_only=1), gpo(congresses="recent", list_only=1)

    assert (default.counts["listed"], recent.counts["listed"]) == (1, 3)
    assert "congresses=recent" in default.stderr and "congresses=recent" not in recent.stderr
