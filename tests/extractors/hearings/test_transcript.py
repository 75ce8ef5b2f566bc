import lzma
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.formats import html
from extractors.hearings.cover import read_cover
from extractors.hearings.labels import read_label
from extractors.hearings.transcript import read_turns
from extractors.model import Page
from extractors.options import ReadOptions
from tests.extractors.hearings.built import FILLER, FRONT, TRANSCRIPT, TURNS, spoken


def turns_of(text):
    return read_turns(None, "text/plain", [Page(1, text)])


def who(turns):
    return [(turn.kind, turn.speaker, turn.name, turn.role) for turn in turns]


@pytest.mark.parametrize(
    "text",
    [
        TRANSCRIPT,
        textwrap.indent(TRANSCRIPT, " " * 12),
        TRANSCRIPT.replace("\n    The Chairman", "\n\n[[Page 1]]\n\n    The Chairman"),
    ],
    ids=["as published", "with a margin", "with page marks"],
)
def test_each_turn_has_its_speaker_name_and_role(text):
    assert who(turns_of(text)) == TURNS


def test_a_turn_holds_what_was_said_and_nothing_else():
    chair, _, witness, statement, *others = turns_of(TRANSCRIPT)

    assert chair.text.endswith(
        "Chairman Wick. Yesterday, he sailed here through the fog.\n\nSenator McFerry."
    )
    assert [text[:12] for text in witness.paragraphs] == ["Our lanterns", "And so I go "]
    assert [text[:12] for text in statement.paragraphs] == ["In writing I", "Mr. Webster."]
    assert not any("written" in turn.text for turn in others)


def test_a_transcript_without_indents_has_the_same_speakers():
    flush = "\n".join(
        line.removeprefix("    ") if line[4:5].strip() else line for line in TRANSCRIPT.split("\n")
    )

    assert [each for each in who(turns_of(flush)) if each[0] == "speech"] == [
        each for each in TURNS if each[0] == "speech"
    ]


@pytest.mark.parametrize(
    "between",
    [
        "[Whereupon, a film was shown.]",
        "[A slide follows:]",
        "[The statement of Mr. Goss follows:]",
        "General Provisions. These provisions are not a speaker.",
    ],
)
def test_a_turn_goes_on_after_what_does_not_end_it(between):
    call = "\n" + spoken("Senator McFerry.") + "\n"
    going_on = spoken(f"As you have just seen. {FILLER}")

    turns = turns_of(TRANSCRIPT.replace(call, f"\n{spoken(between)}\n{going_on}{call}"))

    assert who(turns) == TURNS
    assert "As you have just seen." in turns[0].text


def test_a_quick_exchange_after_the_adjournment_is_speech():
    exchange = [spoken("We are back."), *[spoken("The Chairman. More?"), spoken("Chairman Wick. No.")] * 8]

    turns = turns_of(TRANSCRIPT.replace("was adjourned.]", "\n".join(["was adjourned.]", *exchange])))

    assert len(turns) == len(TURNS) + 16


def test_members_who_share_a_surname_are_told_apart_or_left_unnamed():
    roster = "GWEN MOORE, Wisconsin       DENNIS MOORE, Kansas\nAL HILL, Texas      BO HILL, Iowa\n"
    said = [
        "The committee met at 9 a.m., Hon. Ada Quill presiding.",
        "Ms. Quill. The gentlewoman from Wisconsin, Ms. Moore.",
        "Ms. Moore. Thank you.",
        "Mr. Moore of Kansas. Will she yield?",
        "Mr. Hill. I object.",
    ]

    turns = turns_of(roster + "\n".join(map(spoken, said)))

    assert [turn.name for turn in turns] == ["Ada Quill", "Gwen Moore", "Dennis Moore", None]


@pytest.mark.parametrize(
    "text",
    [
        "[Congressional Record Volume 143]\n    The PRESIDING OFFICER. Go on.\n    Mr. LOTT. I rise.",
        "[House Report 110-1]\n" + TRANSCRIPT.removeprefix(FRONT),
        FRONT,
        "    Mr. Darcy. I was presiding at table.\n    Mrs. Bennet. Indeed.",
    ],
    ids=["floor debate", "report with a markup", "bare cover", "play"],
)
def test_other_papers_have_no_turns(text):
    assert turns_of(text) == []


@pytest.mark.parametrize(
    ("paragraph", "label"),
    [
        ("Mrs. TUBBS JONES. Yes.", "Mrs. TUBBS JONES"),
        ("Mr. Daniel E. Lungren of California. Yes.", "Mr. Daniel E. Lungren of California"),
        ("Mr. St. Germain [continuing]. Yes.", "Mr. St. Germain"),
        ("Ms. Velázquez. No. Mr. Smith.", "Ms. Velázquez"),
        ("Vice Chair Klobuchar. Okay.", "Vice Chair Klobuchar"),
        ("*Mr. BISHOP OF GEORGIA. Yes.", "Mr. BISHOP OF GEORGIA"),
        ("Senator Dodd.", None),
        ("Mr. Chairman. I thank you.", None),
        ("Dr. John A. Smith is our next witness.", None),
    ],
)
def test_labels(paragraph, label):
    found = read_label(paragraph)

    assert (found and found.text) == label


@given(st.lists(st.sampled_from(TRANSCRIPT.split("\n")) | st.text(" .[]()-\tMrA", max_size=12), max_size=60))
def test_any_jumble_of_lines_gives_turns_that_lie_in_the_text(lines):
    text = "\n".join([FRONT, *lines])

    for turn in turns_of(text):
        covered = "".join("".join(text[span.start : span.end].split()) for span in turn.spans)
        assert all("".join(paragraph.split()) in covered for paragraph in turn.paragraphs)


def test_the_cover():
    cover = read_cover(FRONT)

    assert cover.statement == (
        "hearing before the Subcommittee on Beacons of the Committee on Finance, United States Senate, "
        "One Hundred Eighteenth Congress, first session, March 7, 2023"
    )
    assert (cover.committees, cover.subcommittees) == (["Committee on Finance"], ["Subcommittee on Beacons"])
    assert (cover.citation, cover.jacket, cover.year) == ("S. Hrg. 118-12", "52-001", "2024")


@pytest.mark.parametrize(
    ("name", "last_words"),
    [
        ("104-house-oversight", "The Committee stands adjourned."),
        ("105-house-appropriations", "The committee is adjourned."),
        ("111-senate-armed-services", "This hearing is adjourned."),
        ("112-senate-appropriations", "The hearing is recessed."),
        ("no-turns-committee-rules", None),
        ("no-turns-contents-only", None),
    ],
)
def test_real_layouts_are_read_to_their_last_spoken_words(data, tmp_path, name, last_words):
    file = tmp_path / "hearing.htm"
    file.write_bytes(lzma.decompress((data / f"hearings/layouts/{name}.htm.xz").read_bytes()))

    turns = read_turns(file, "text/html", html.read(file, "text/html", ReadOptions(), tmp_path).pages)

    speeches = [turn.text for turn in turns if turn.kind == "speech"]
    assert speeches[-1].endswith(last_words) if last_words else not turns


@pytest.mark.parametrize(
    ("author", "name"),
    [
        ("Nora Q. Reef", "Nora Q. Reef"),
        ("Dr. Nora Reef\n                    introduction", "Nora Reef"),
        ("Subcommittee Chairman Ada Quill", "Ada Quill"),
        ("the Honorable Nora Reef, Pilots' Association", "Nora Reef"),
        ("the Maritime Society of Pilots, Portland, Maine", None),
        ("Pickle Packers International, Inc.", None),
        ("Harbor Pilots Coalition, Bethesda, Maryland", None),
        ("Mercy Corps", None),
    ],
)
def test_only_a_person_is_named_as_the_author_of_a_statement(author, name):
    turns = turns_of(TRANSCRIPT.replace("Nora Reef, President, Pilots' Guild", author))
    place = next(place for place, each in enumerate(TURNS) if each[2] == "Nora Reef")
    assert (turns[place].kind, turns[place].name) == ("prepared statement", name)
