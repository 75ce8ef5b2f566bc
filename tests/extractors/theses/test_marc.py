import json

import pymarc
import pytest

from extractors.errors import InputError
from extractors.theses.marc import DamagedRecord, read_marc
from extractors.theses.records import numbers_in
from tests.triage.built import marc_field, marc_record


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "records").write_bytes(content)
        return list(read_marc(tmp_path / "records"))

    return read


def test_all_five_real_records_are_read(data):
    lines = (data / "theses/proquest_2020.expected.jsonl").read_text().splitlines()
    records = list(read_marc(data / "theses/proquest_2020.UNX"))
    assert len(records) == 5
    for record, expected in zip(records, map(json.loads, lines), strict=True):
        assert record.control_number == expected["control_number"] == f"AAI{record.numbers[0]}"
        assert (f"{record.title}.", record.year) == (expected["title"], expected["year"])
        assert [f"{name}." for name in record.departments] == list(filter(None, [expected["department"]]))
    assert [record.authors for record in records[:2]] == [
        ("Kopchick, Benjamin",),
        ("Acaron Ledesma, Hector E.",),
    ]
    assert records[0].advisors == ("Yu, Cedric", "Qiu, Xiangyun")


def test_every_form_of_a_record_reads_the_same(read):
    built = marc_record("7020648", author="Renée, Ada.")
    utf8 = built.as_marc()
    # MARC-8 puts the accent before its letter, which here takes as many bytes as UTF-8 does.
    marc8 = utf8.replace("é".encode(), b"\xe2e")
    xml = pymarc.record_to_xml(built, namespace=True)
    forms = [
        utf8,
        b"\r\n" + utf8 + b"\r\n\x1a",
        b"\n".join(utf8[start : start + 80] for start in range(0, len(utf8), 80)),
        utf8[:9] + b" " + utf8[10:],
        marc8[:9] + b" " + marc8[10:],
        xml,
        marc_record("7020648", author="Rene\u0301e, Ada.").as_marc(),
        b"<collection>" + pymarc.record_to_xml(built) + b"</collection>",
        b"<record xmlns='urn:oai'><metadata>" + xml + b"</metadata></record>",
    ]
    (expected,) = read(utf8)
    assert (expected.authors, expected.numbers) == (("Renée, Ada",), ("7020648",))
    assert [read(form) for form in forms] == [[expected]] * len(forms)


def test_a_damaged_record_costs_only_itself(read):
    whole = marc_record("7020648").as_marc()
    records = read(whole + whole[:40] + b"\x1d" + whole + whole[:-30])
    assert [record.position for record in records if isinstance(record, DamagedRecord)] == [2, 4]
    assert len(records) == 4


@pytest.mark.parametrize("content", [b"", b"id,title\n", b"<html></html>", b"<record>"])
def test_another_kind_of_file_is_refused(read, content):
    with pytest.raises(InputError, match="Export"):
        read(content)


def test_entities_are_not_resolved(read, tmp_path):
    (tmp_path / "other.txt").write_text("private")
    (record,) = read(
        f'<!DOCTYPE record [<!ENTITY x SYSTEM "{(tmp_path / "other.txt").as_uri()}">]><record>'
        '<datafield tag="245"><subfield code="a">Title&x;</subfield></datafield></record>'.encode()
    )
    assert record.title == "Title"


@pytest.mark.parametrize("name", ["7000648", "AAI7000648", "roe_1970_7000648", "70-00,648", "07000648"])
def test_a_number_is_found_however_it_is_written(name):
    assert numbers_in(name) == ["7000648"]


@pytest.fixture
def described(read):
    def described(*fields):
        built = pymarc.Record(fields=list(map(marc_field, fields)), force_utf8=True)
        (record,) = read(built.as_marc())
        assert read(pymarc.record_to_xml(built)) == [record]
        return record

    return described


def test_an_rda_record_is_read(described):
    record = described(
        "100 1#$aRoe, Ada,$eauthor.",
        "245 10$aSalt.$nPart 2,$pThe mines :$ba history /$cby Ada Roe.",
        "264 #4$c©2019",
        "502 ##$bPh. D.$cErewhon University$d2018.",
        "700 1#$aPoe, Edgar A.,$edegree supervisor.",
        "700 1#$aMoe, Al,$ecommittee member.",
        "700 1#$aDoe, Jo.$4http://id.loc.gov/vocabulary/relators/ths",
        "710 2#$aNational Science Foundation.$bDivision of Physics,$esponsoring body.",
        "710 2#$aProQuest (Firm)",
        "710 2#$aErewhon University,$edegree granting institution.",
        "710 2#$aErewhon University.$bDepartment of History.",
    )
    assert record.title == "Salt. Part 2, The mines: a history"
    assert (record.authors, record.advisors) == (("Roe, Ada",), ("Poe, Edgar A.", "Doe, Jo"))
    assert (record.notes, record.year) == (("Thesis (Ph. D.)--Erewhon University, 2018.",), "2018")
    assert (record.university, record.departments) == ("Erewhon University", ("Department of History",))


@pytest.mark.parametrize(
    ("granted_by", "body", "counts"),
    [
        ("$aThesis (M.S.)--Univ. of Mich., 1970.", "University of Michigan", True),
        ("$aThesis (M.S.)--M.I.T., 1970.", "Massachusetts Institute of Technology", True),
        ("$aThesis (M.S.)--Erewhon, Dept. of Physics, 1970.", "Erewhon University at Leith", True),
        ("$aThesis.", "Erewhon University", True),
        ("$aThesis (M.S.)--Erewhon University, 1970.", "Argonne National Laboratory", False),
        ("$bM.S.$cErewhon University$d1970", "University of Leith", False),
    ],
)
def test_a_body_without_a_role_counts_only_if_it_is_the_university(described, granted_by, body, counts):
    record = described(f"502 ##{granted_by}", f"710 2#$a{body}.$bPhysics.")
    assert (record.university == body, record.departments) == (counts, ("Physics",) * counts)


@pytest.mark.parametrize(
    ("note", "holds"),
    [
        ("##$aAccess restricted to campus.", True),
        ("##$aEmbargoed until May 2031.", True),
        ("##$aEmbargoed until 2030.", True),
        ("##$aEmbargoed until May 1, 2030.", False),
        ("##$aEmbargoed until 2020; then campus only.", True),
        ("1#$aEmbargoed.$g20310101", True),
        ("1#$aEmbargoed.$g20200101", False),
        ("0#$aOpen access.$g20310101", True),
        ("1#$uhttps://example.org/terms", True),
        ("0#$aFree to read.", False),
        ("##$fUnrestricted online access$2star", False),
        ("##$aThis item must not be sold to any third party vendors.", False),
        ("##$aThis item must not be sold to any third party vendors. Campus only.", True),
        ("##$aThis item must not be added to any third party search indexes.", True),
    ],
)
def test_a_note_on_access_holds_unless_it_is_plainly_harmless_or_over(described, note, holds):
    assert any(each.stands_on("2030-06-01") for each in described(f"506 {note}").restrictions) == holds
