"""Error pages, challenges and walls that come with status 200, from a source that is no feed."""

from tests.crawling.harness import Harvest
from tests.sites.server import Reply
from tests.support import json_lines


def page(title, text):
    return Reply(f"<html><head><title>{title}</title></head><body><p>{text}</p></body></html>")


def test_they_are_never_a_document_or_a_version_until_a_person_says_so(tmp_path, site):
    harvest, missing = Harvest(tmp_path), page("Page not found", "Try a search.")
    site["/report"], site["/missing"] = [page("Report", "The bell was not found."), missing], missing
    site["/file.pdf"] = page("Just a moment...", "Checking your browser.")
    for number in range(3):
        site[f"/walled/{number}"] = page("Uutiset", "Sivusto tarvitsee cookies, ja vain tilaaja voi jatkaa.")
        site[f"/alias/{number}"] = page("Home", "One page has three addresses.")
    (tmp_path / "list.txt").write_text("".join(f"{site.url}{path}\n" for path in site.answers))

    done = harvest.crawl("urls", urls="list.txt", status=3)

    assert done.counts == {"listed": 9, "new": 4, "quarantined": 5}
    assert "turns robots away" in harvest.records()[f"urls/{site.url}/file.pdf"].reason

    harvest.run("review", "release", f"urls/{site.url}/missing")
    harvest.crawl("urls", urls="list.txt", refresh=1, status=3)
    report = harvest.records()[f"urls/{site.url}/report"]
    assert (report.status, report.version, report.text) == ("stored", 1, "The bell was not found.")
    changes = json_lines(harvest.run("changes", "--json").stdout)
    assert [each["id"] for each in changes if each["change"] == "gone"] == [report.id]
    assert harvest.statuses()[f"urls/{site.url}/missing"] == "stored"


def test_a_wall_that_is_found_out_after_its_page_has_gone_awaits_review(harvest, site):
    def crawl(walled):
        (harvest.folder / "list.txt").write_text("".join(f"{site.url}/{each}\n" for each in range(walled)))
        harvest.crawl("urls", urls="list.txt", refresh=1, status=None)

    for number in range(4):
        site[f"/{number}"] = page("Uutiset", "Sivusto tarvitsee cookies, ja vain tilaaja voi jatkaa.")
    crawl(1)
    site["/0"] = Reply(status=404)
    crawl(1)
    crawl(4)

    assert set(harvest.statuses().values()) == {"quarantined"}
    waiting = harvest.run("review", "list", "--each", "--json")
    assert [each["id"] for each in json_lines(waiting.stdout)] == list(harvest.statuses())
