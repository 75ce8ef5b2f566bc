import json

import pytest

from benchmarks import hearings as benchmark
from harvester.archive import Archive
from tests.archive.db.test_frozen import thaw
from tests.derived.speeches.conftest import HEARING, REPORT, TEXT_ONLY
from tests.extractors.hearings.built import TRANSCRIPT, TURNS
from tests.support import json_lines
from tests.web.serving import copy_of, visiting


@pytest.fixture(scope="module")
def exported(hearings):
    by_file = {}
    for turn in json_lines(hearings.run("export", "speeches").stdout):
        by_file.setdefault(turn["id"], []).append(turn)
    return by_file


def test_each_transcript_is_given_once_in_its_best_rendition(exported):
    assert [(name[:3], name.rpartition("/")[2]) for name in exported] == [
        ("fil", "notes.txt"),
        ("fil", f"{HEARING}.pdf"),
        ("gpo", f"{HEARING}.pdf"),
        ("gpo", f"{TEXT_ONLY}.htm"),
    ]
    for its_turns in exported.values():
        assert [(each["kind"], each["speaker"], each["name"], each["role"]) for each in its_turns] == TURNS


def test_a_turn_has_the_date_of_its_source_or_else_of_its_cover(exported):
    assert [turns[-1]["date"] for turns in exported.values()] == [*["2023-03-07"] * 2, *["2024-03-05"] * 2]
    assert list(exported.values())[2][0]["title"] == "THE STATE OF THE LAMPS"


def test_a_filter_that_names_what_nothing_has_is_not_passed_over_in_silence(hearings):
    mistaken = "--where speakr=Wick --where speaker=Wik --where committee=finance --source gop --tag new"
    warnings = hearings.run("export", "jsonl", *mistaken.split()).stderr.splitlines()

    assert [line.removeprefix("Warning: Nothing in the archive has ") for line in warnings] == [
        "the source 'gop'.",
        "the tag 'new'.",
        "the key 'speakr'. Did you mean 'speaker'?",
        "speaker=wik. Did you mean 'wick'?",
        "committee=finance. Did you mean 'senate-finance'?",
    ]
    assert not hearings.run("export", "jsonl", "--where", "Speaker=WICK", "--source", "gpo").stderr


def test_the_console_offers_the_speaker_of_loose_transcripts(harvest):
    (harvest.folder / "notes.txt").write_text(TRANSCRIPT)
    harvest.crawl("files", path="notes.txt")
    with visiting(harvest.archive) as visitor:
        visitor.go("/")

        assert visitor.texts("//label[input/@name='speaker']") == ["Speaker"]
        assert not visitor.texts("//label[select/@name='kind']")
        assert "Did you mean 'wick'?" in visitor.go("/search?q=paraffin&speaker=Wik")


def test_a_pdf_gives_the_words_of_the_text_and_printed_pages(exported):
    text, pdf, *_ = exported.values()

    assert [turn["text"] for turn in pdf] == [turn["text"] for turn in text]
    assert [turn["page"] for turn in pdf] == [1, 1, 2, 2, 3, 3, 3, 4]
    assert {turn["page"] for turn in text} == {None}


@pytest.mark.parametrize(
    ("choice", "count"),
    [("--speaker=thomas wick", 3), ("--speaker=Wic", 0), ("--where=speaker=The Chairman", 1)],
)
def test_speaker_takes_the_words_of_a_label_or_a_name(hearings, choice, count):
    done = hearings.run("export", "speeches", choice, "--mime", "text/plain")

    assert len(json_lines(done.stdout)) == count


@pytest.mark.parametrize("speaker", ["Wick", "chairman wick", "Thomas B. Wick", "Thomas Wick", "De Soto"])
def test_where_knows_a_speaker_by_label_or_name(hearings, exported, speaker):
    assert list(hearings.records(where={"speaker": speaker})) == list(exported)


def test_primary_keeps_one_rendition_and_no_sidecars(hearings):
    done = hearings.run("export", "jsonl", "--primary", "--text", "--source", "gpo")

    assert [each["name"] for each in json_lines(done.stdout)] == [
        f"{HEARING}.pdf",
        f"{TEXT_ONLY}.pdf",
        f"{REPORT}.pdf",
    ]


def test_a_packages_turns_go_with_it_and_come_back_at_once(hearings, harvest):
    def packages():
        found = json_lines(harvest.run("export", "speeches", "--source", "gpo").stdout)
        searched = harvest.records(source="gpo", where="speaker=Wick")
        return found, {record.parent for record in searched.values()}

    copy_of(hearings.archive, harvest.folder)
    before = packages()
    harvest.run("remove", f"gpo/{HEARING}", "--yes")
    left, searched = packages()
    assert HEARING not in json.dumps(left)
    assert searched == {f"gpo/{TEXT_ONLY}"}
    harvest.run("review", "undo", 1)
    assert packages() == before


def test_a_migrated_archive_asks_to_reprocess_only_what_may_be_a_hearing(harvest):
    thaw(harvest)

    notice = harvest.run("export", "speeches").stderr

    assert (
        "the speeches of 1 document that an older Harvester read. Run `harvester crawl reprocess`" in notice
    )


def test_whatever_chooses_by_speaker_says_once_that_older_documents_lack_them(harvest):
    thaw(harvest)
    for command in (["export", "jsonl"], ["search", "lamp"]):
        notices = harvest.run(*command, "--where", "speaker=Wick").stderr
        assert notices.count("Missing: the speeches") == 1
    with Archive(harvest.archive) as archive, pytest.warns(UserWarning, match="Missing: the speeches"):
        archive.documents(where={"speaker": "Wick"})


def test_a_package_opens_on_its_paper(hearings):
    with visiting(hearings.archive) as visitor:
        visitor.go(f"/documents/gpo/{HEARING}")

        assert visitor.texts("//*[@id='citation']") == [
            "THE STATE OF THE LAMPS: Hearing before the Subcommittee on Beacons of the Senate Committee on "
            "the Finance, S. Hrg. 118-12, 118th Cong. (2023)."
        ]
        assert visitor.texts("//ul[@class='witnesses']/li") == ["Thomas B. Wick"]
        assert visitor.texts("//h3") == [speaker for kind, speaker, *_ in TURNS if kind == "speech"]
        assert "Is <b>paraffin</b> dear?" in visitor.text
        assert "dip.xml" not in visitor.text

        visitor.follow("Thomas B. Wick")
        assert visitor.texts("//h3") == ["Chairman Wick", "Harbormaster Wick"]
        assert "Our lanterns burn paraffin" in visitor.follow("Page 2")


def test_every_passage_of_a_result_names_its_speaker(hearings):
    with visiting(hearings.archive) as visitor:
        visitor.go("/search?q=keepers&speaker=Wick")
        further = visitor.texts("//p[@class='snippet further']/a")
    assert further
    assert all(each.endswith("(Thomas B. Wick)") for each in further)


def test_a_report_opens_on_its_paper_and_a_loose_transcript_has_one(hearings, exported):
    with visiting(hearings.archive) as visitor:
        assert "A report on oil, 118th Cong. (2024)." in visitor.go(f"/documents/gpo/{REPORT}")
        assert "A built cover page" in visitor.follow(f"Read {REPORT}.pdf")

        visitor.go(f"/documents/{next(iter(exported))}")
        assert "Subcommittee on Beacons" in visitor.follow("Transcript")


def test_published_papers_keep_their_turns_and_have_citation_tags(hearings, exported):
    with visiting(hearings.archive, read_only=True) as visitor:
        visitor.go(f"/documents/gpo/{HEARING}")
        tags = {each.get("name"): each.get("content") for each in visitor.page.xpath("//meta")}
        assert tags["citation_title"] == "THE STATE OF THE LAMPS"
        assert tags["citation_technical_report_number"] == "S. Hrg. 118-12"
        assert "Thomas B. Wick" in visitor.text

        visitor.go(f"/documents/{next(iter(exported))}")
        visitor.follow("Transcript")
        assert visitor.texts("//h3")
        assert str(hearings.folder) not in visitor.client.get(visitor.address).text


def test_real_hearings_meet_the_benchmark(data, tmp_path):
    figures = benchmark.measure(data / "hearings", benchmark.export_speeches(data / "hearings", tmp_path))

    assert len(figures) == 8
    assert [figure for figure in figures if figure.value < figure.target] == []


def test_a_transcript_that_could_not_be_split_is_named_and_tried_again(harvest):
    (harvest.folder / "notes.txt").write_text(TRANSCRIPT)
    failing = json.dumps({"tests.derived.speeches.failing.FailingSplit": 1})
    harvest.crawl("files", "-s", f"ITEM_PIPELINES={failing}", path="notes.txt")
    done = harvest.run("export", "speeches", "--where", "speaker=Wick", status=3)
    assert "notes.txt could not be split" in done.stderr and not done.stdout
    harvest.crawl("reprocess", where="speeches_unread=yes")
    assert len(json_lines(harvest.run("export", "speeches").stdout)) == len(TURNS)
