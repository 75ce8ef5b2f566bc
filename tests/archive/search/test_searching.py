"""The syntax, parts, metadata and ranking, through Python on both databases."""

import warnings

import pytest
from sqlalchemy import select

from harvester.archive.records import contents
from harvester.archive.records.parts import Part
from harvester.archive.search.indexes import index_of
from harvester.archive.search.vocabulary import search_words
from harvester.errors import UsageError
from tests.archive.search.stocking import stock

LAW = [
    "Judicial immunity, as in Zatko (1991).",
    "Qualified immunity under 42 U. S. C. § 1983(a) and more.",
    "See 42 USC 1983. It is a well-\nknown rule of immu-\nnity.",
    "東京都の法律",
]
TALK = "Mr. Ash. The tariff is high. Ms. Elm. Steel is dear, and so is the quota."
SHEET = "".join(f"{row}\tbuoy\n" for row in range(9000)) + "wreck\tbuoy"
RECORD = {"citation": "S. Hrg. 112-335", "sudoc": "Y 4.F 49:S.HRG.112-335", "collection": "CHRG"}


def case(name, first, last, date, author):
    fields = {"kind": "opinion", "author": author}
    return Part(name=name, title=name, first_page=first, last_page=last, date=date, fields=fields)


def turn(speaker, span):
    return Part(
        name=speaker, title=speaker, first_page=1, last_page=1, span=span, fields={"speaker": speaker}
    )


@pytest.fixture(scope="module")
def archive(empty_archive):
    cases = [case("A", 2, 3, "1991-10-21", "Ash"), case("B", 3, 4, "1992-01-14", "Elm")]
    record = RECORD | {"witnesses": ["Quill, Ada"], "shelf": "vault"}
    with empty_archive.catalog.write() as db:
        stock(db, "files/law", LAW)
        stock(db, "files/sheet", [SHEET])
        stock(db, "court/volume", ["estoppel"] * 4, date="1993", metadata={"volume": 9}, its_parts=cases)
        turns = [turn("Ash", (0, 28)), turn("Elm", (29, len(TALK)))]
        stock(db, "gpo/CHRG-112shrg7", [TALK], metadata=record, its_parts=turns)
        stock(db, "files/many", ["anchor anchor anchor chain", *["anchor rope sail chain"] * 5100])
    return empty_archive


def pages(archive, typed, **filters):
    return sorted(hit.page for hit in archive.search(typed, **filters))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("immunity -qualified", [1, 3]),
        ('immunity -"judicial immunity"', [2, 3]),
        ("immunity BUT NOT qualified", [1, 3]),
        ("immunity not qualified", []),
        ("judicial OR qualified more", [1, 2]),
        ("immunity NOT(judicial OR qualified)", [3]),
        ("(judicial OR qualified) /1 immunity", [1, 2]),
        ("Zatko (1991)", [1]),
        ("Zatko (1991", [1]),
        ("42 U.S.C. § 1983(a", [2]),
        ("42 USC 1983", [2, 3]),
        ("42 usc 1983", [2, 3]),
        ("42 U.S.C. 1983", [2, 3]),
        ('"a well-known rule"', [3]),
        ('"well known"', [3]),
        ("judicial - immunity * * *", [1]),
        ("東京", [4]),
        ("京東", []),
    ],
)
def test_operators_and_ordinary_punctuation_get_no_warning(archive, typed, found):
    assert pages(archive, typed) == found


@pytest.mark.parametrize(
    ("typed", "named", "found"),
    [
        ("immunity AND", "AND", [2]),
        ("-qualified", "-", [2]),
        ("(judicial OR qualified", "(", [1, 2]),
        ('"judicial immunity', '"', [1]),
        ("judicial /0 immunity", "/0", []),
        ("judicial /p immunity", "/p", []),
        ('"judicial*"', '"judicial*"', [1]),
        ("*judicial", "*judicial", [1]),
    ],
)
def test_a_malformed_operator_is_a_plain_word_with_a_warning(archive, typed, named, found):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert pages(archive, typed) == found
    assert [str(each.message).split()[0] for each in caught] == [f"“{named}”"]


@pytest.mark.parametrize("typed", ["a*", "(" * 30 + "a OR b" + ")" * 30, " OR ".join(map(str, range(400)))])
def test_too_broad_or_deep_a_query_is_refused(archive, typed):
    with pytest.raises(UsageError, match=r"too (broad|deep)"):
        archive.search(typed)


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({"until": "1991"}, [2, 3]),
        ({"since": "1992", "until": "1992"}, [3, 4]),
        ({"since": "1993"}, [1]),
        ({"where": {"author": "elm", "volume": 9}}, [3, 4]),
        ({"where": {"author": "Elm"}, "until": "1991"}, []),
        ({"where": {"kind": "opinion"}}, [2, 3, 4]),
        ({"where": {"volume": 9}}, [1, 2, 3, 4]),
    ],
)
def test_a_page_has_the_date_and_fields_of_its_case(archive, filters, found):
    assert pages(archive, "estoppel", **filters) == found
    assert [
        page.number for each in archive.documents(source="court", **filters) for page in each.pages
    ] == found


def test_a_speaker_is_named_and_chooses_only_what_he_said(archive):
    def speakers(typed, **filters):
        return [hit.part for hit in archive.search(typed, **filters)]

    assert (speakers("tariff"), speakers("quota")) == (["Ash"], ["Elm"])
    assert speakers("tariff", where={"speaker": "Elm"}) == []
    assert speakers("tariff -steel", where={"speaker": "Ash"}) == ["Ash"]


@pytest.mark.parametrize("typed", ["S. Hrg. 112-335", RECORD["sudoc"], "CHRG-112shrg7", "Ada Quill"])
def test_bibliographic_metadata_is_searched_and_no_other(archive, typed):
    assert [(hit.id, bool(hit.highlights)) for hit in archive.search(typed)] == [("gpo/CHRG-112shrg7", True)]
    assert archive.count("vault") == 0


def test_all_hits_are_counted_and_ranked(archive):
    assert archive.count("anchor") == archive.count("anchor", source="files", min_quality=0.5) == 5101
    assert archive.search("anchors", limit=1)[0].page == 1


def test_a_long_page_is_one_hit_which_knows_its_place(archive):
    assert archive.count("buoy") == 1
    (hit,) = archive.search("wreck")
    assert (hit.offset, hit.snippet[slice(*hit.highlights[0])]) == (SHEET.index("wreck"), "wreck")


def test_a_search_chooses_documents(archive):
    assert [each.id for each in archive.documents(search="wreck OR tariff", source="gpo")] == [
        "gpo/CHRG-112shrg7"
    ]
    assert list(archive.documents(search="xylophone")) == []


def test_removed_text_leaves_no_word_behind(archive):
    with archive.catalog.write() as db:
        contents.withdraw_text(db, stock(db, "files/secret", ["zanzibar tariff"]))
        index_of(db).purge(db)
        known = set(db.scalars(select(search_words.c.word)))
        assert ("zanzibar" in known, "tariff" in known, index_of(db).mend(db)) == (False, True, False)


def test_a_text_that_is_withdrawn_before_its_batch_is_indexed_is_not_found(archive):
    with archive.catalog.write() as db:
        with index_of(db).gathering(db):
            contents.withdraw_text(db, stock(db, "files/first", ["quokka numbat"]))
            kept = stock(db, "files/second", ["quokkas"])
        assert not index_of(db).mend(db)
    assert ([hit.id for hit in archive.search("quokka")], archive.count("numbat")) == (["files/second"], 0)
    with archive.catalog.write() as db:
        contents.withdraw_text(db, kept)
