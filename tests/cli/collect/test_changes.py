"""What was revised or withdrawn, in the commands and the console."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.errors import LimitError
from extractors.text.comparing.differences import differences
from harvester.demo.pdf import build_pdf
from tests.archive.damaging import original
from tests.crawling.harness import shelve
from tests.sites.server import Reply
from tests.support import json_lines, zipped
from tests.web.serving import visiting


def serve(site, tax, **others):
    paper = Reply(build_pdf(["The harbour board met.", f"The tax is {tax} percent."]), "application/pdf")
    box = Reply(zipped({"note.txt": f"Dues of <{tax}> pence", "same.txt": "As ever"}), "application/zip")
    shelve(
        site,
        {"/tax.pdf": paper, "/box.zip": box, "/old.txt": "Withdrawn soon.", "/down.txt": "Kept."} | others,
    )


def changes(harvest, *flags):
    return sorted(
        (each["change"], each["id"]) for each in json_lines(harvest.run("changes", "--json", *flags).stdout)
    )


def test_what_is_revised_and_gone_is_listed_and_compared(harvest, site, either_database):
    serve(site, "five")
    harvest.crawl("shelf", base_url=site.url)
    serve(site, "seven", **{"/old.txt": Reply(status=410), "/down.txt": Reply(status=500)})
    harvest.crawl("shelf", base_url=site.url, refresh=1, status=3)

    assert [each for each in changes(harvest, "--added-since", "1d") if each[0] != "new"] == [
        ("gone", "shelf/old.txt"),
        ("revised", "shelf/box.zip"),
        ("revised", "shelf/tax.pdf"),
    ]
    assert changes(harvest, "--mime", "pdf") == [("new", "shelf/tax.pdf"), ("revised", "shelf/tax.pdf")]
    assert harvest.records()["shelf/old.txt"].text == "Withdrawn soon."
    assert "gone_since" in harvest.run("show", "shelf/old.txt").stdout
    waiting = harvest.run("review", "list", "--each")
    assert re.findall(r"shelf/\w+", waiting.stdout) == ["shelf/down"]
    assert "Gone from the source, and kept: 1." in waiting.stderr
    assert "410" in harvest.run("review", "list", "shelf/old.txt").stdout
    (found,) = json_lines(harvest.run("diff", "shelf/tax.pdf", "--json").stdout)
    assert (found["page"], found["removed"], found["added"]) == (2, "five", "seven")

    with visiting(harvest.archive) as visitor:
        visitor.go("/changes?change=revised")
        visitor.follow("What changed")
        assert (visitor.texts("//del"), visitor.texts("//ins")) == (["<five>"], ["<seven>"])
        assert "has not had it since" in visitor.go("/provenance/shelf/old.txt")
        assert "only one version" in visitor.go("/differences/shelf/old.txt", 400)

    serve(site, "seven", **{"/old.txt": Reply(status=410)})
    assert harvest.crawl("shelf", base_url=site.url, refresh=1).counts == {"listed": 4, "unchanged": 4}
    assert ("gone", "shelf/old.txt") in changes(harvest)

    serve(site, "seven")
    harvest.crawl("shelf", base_url=site.url, refresh=1)
    assert ("gone", "shelf/old.txt") not in changes(harvest)


def test_what_is_gone_from_both_the_source_and_the_archive_awaits_review(harvest, site):
    shelve(site, {"/old.txt": "Withdrawn soon."})
    harvest.crawl("shelf", base_url=site.url)
    original(harvest.archive, "Withdrawn soon.").unlink()
    harvest.run("audit", status=3)
    shelve(site, {"/old.txt": Reply(status=410)})
    harvest.crawl("shelf", base_url=site.url, status=3)

    waiting = harvest.run("review", "list", "--each")
    assert "shelf/old.txt" in waiting.stdout
    assert "and kept" not in waiting.stderr


pages = st.lists(st.lists(st.sampled_from("abcd"), max_size=12).map(" ".join), max_size=4)


@given(pages, pages)
def test_differences_account_for_every_word(old, new):
    old_words, new_words = (" ".join(each).split() for each in (old, new))
    found = differences(old, new)
    assert bool(found) == (old_words != new_words)
    added, removed = (
        " ".join(getattr(each, side) for each in found).split() for side in ("added", "removed")
    )
    assert sorted(old_words + added) == sorted(new_words + removed)


def test_two_unrelated_books_are_refused():
    with pytest.raises(LimitError, match="too many"):
        differences(["a " * 60_000], ["b " * 60_000])
