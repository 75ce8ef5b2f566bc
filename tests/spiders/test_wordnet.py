"""The spider `wordnet`, against a loopback site."""

from tests.crawling.spiders.small_wordnet import FILES, packed
from tests.sites.server import Reply

PATH = "/wn3.1.dict.tar.gz"


def test_the_expected_file_gives_words_and_glosses_and_no_offsets(harvest, site):
    site[PATH] = Reply(packed(FILES), "application/x-gzip")

    assert harvest.crawl("small-wordnet", base_url=site.url).counts == {"listed": 1, "new": 1}

    with_text = {record.title: record for record in harvest.records().values() if record.text}
    assert {title: record.text for title, record in with_text.items()} == {
        "WordNet: adjectives": "galore: in great numbers",
        "WordNet: nouns": "dog, domestic dog: a tame wolf",
    }
    assert with_text["WordNet: nouns"].metadata["licence"] == "The notice, in two lines."


def test_another_file_is_quarantined_until_a_person_releases_it(harvest, site, data):
    files = {f"dict/{file.name}": file.read_text() for file in (data / "sources/wordnet").iterdir()}
    site[PATH] = Reply(packed(files), "application/x-gzip")

    harvest.crawl("wordnet", base_url=site.url, status=3)
    (record,) = harvest.records().values()
    assert (record.status, record.reason) == ("quarantined", "Its SHA-256 is not that of WordNet 3.1.")

    harvest.run("review", "release", record.id)
    harvest.crawl("worker")
    adverbs = harvest.records()[f"{record.id}!/dict/data.adv"]
    lines = [line for page in adverbs.pages for line in page.text.splitlines()]
    assert len(lines) == adverbs.metadata["synsets"] == 3621
    assert lines[0].startswith("a cappella: without musical accompaniment")
    assert "Princeton University" in adverbs.metadata["licence"]
