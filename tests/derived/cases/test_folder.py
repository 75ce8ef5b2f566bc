"""`harvester split`, and the folder that it writes."""

import hashlib

import pytest
from parsel import Selector

from harvester.demo.volume import volume_pages
from tests.derived.cases.built import cases_in, leaves_of, preliminary_print, save_rows, write_volume
from tests.support import harvester


@pytest.fixture
def out(tmp_path):
    return tmp_path / "cases"


@pytest.fixture
def split(tmp_path, out):
    def run(*flags, status=0, **volumes):
        files = [write_volume(tmp_path / f"{name}.pdf", pages) for name, pages in volumes.items()]
        return harvester("split", *files, *flags, "--out", out, "--workers", 1, status=status)

    return run


def page_at(out, name):
    return Selector((out / "US" / name).read_text())


def test_a_case_as_html_and_as_pdf(split, out, tmp_path):
    pages = volume_pages()
    split("--pdf", bound=pages | {1: pages[1].replace("lamp was", "lamp <b> was")})

    abel = page_at(out, "900/900.US.1_1.html")
    assert {meta.attrib["name"]: meta.attrib["content"] for meta in abel.css("meta[name]")}.items() >= {
        "citation": "900 U.S. 1",
        "caption": "ABEL et al. v. BAKER, SECRETARY OF STATE",
        "docket": "08-6",
        "decided": "2031-01-07",
        "source_url": "file:bound.pdf",
        "source_md5": hashlib.md5((tmp_path / "bound.pdf").read_bytes()).hexdigest(),
    }.items()
    assert abel.css("div.page::attr(value)").getall() == ["1", "2", "3", "4"]
    assert abel.css("div.page p.pnum::text").getall() == ["Page 1", "Page 2", "Page 3", "Page 4"]
    assert "lamp <b> was" in "".join(abel.css("pre::text").getall())
    assert abel.css("a.mark::attr(href)").getall() == ["#p1ns", "#p1n1", "#p3n1"]
    assert abel.css("pre.notes a.note::attr(id)").getall() == ["p1ns", "p1n1", "p3n1"]
    links = {link.css("::text").get(): link.attrib["href"] for link in abel.css("pre a:not([class])")}
    assert (links["post, at 5"], links["Ante, at 2"]) == ("900.US.5_1.html#p5", "#p2")
    assert "901 U. S. 1" not in links
    assert len(leaves_of(out / "US/900/900.US.1_1.pdf")) == 5
    assert len(page_at(out, "900/900.US.801_1.html").css("meta[name=docket]")) == 4
    assert "900.US.1301_1.html" in page_at(out, "900/index.html").css("a::attr(href)").getall()
    assert (out / "cases.csv").read_text().splitlines()[2].startswith('"900.US.5","900 U.S. 5","900","5",')


def test_a_new_volume_joins_the_folder_and_its_links(split, out, tmp_path):
    split(first=volume_pages())
    (tmp_path / "first.pdf").unlink()
    untouched = (out / "US/900/900.US.5_1.html").stat().st_mtime_ns

    split(second=volume_pages(901))

    links = page_at(out, "900/900.US.1_1.html").css("pre a::attr(href)").getall()
    assert {"../901/901.US.1_1.html#p1", "../901/901.US.1_1.html#p3"} <= set(links)
    assert {"900.US.5", "901.US.5"} <= cases_in(out).keys()
    assert (out / "US/900/900.US.5_1.html").stat().st_mtime_ns == untouched


def test_a_bound_volume_supersedes_its_parts_and_keeps_their_corrections(split, out):
    split(part1=preliminary_print(1, 2, 3, 4), part2=preliminary_print(5))
    cases = cases_in(out)
    assert [row["source_url"][-9:] for row in cases.values()] == ["part1.pdf", "part2.pdf"]
    cases["900.US.5"]["court_below"] = "Special Master"
    sheet = save_rows(out / "cases.csv", cases.values())

    split("--corrections", sheet, bound=volume_pages())
    assert "not used" in split(again=preliminary_print(5)).stderr

    assert {row["source_url"][-9:] for row in cases_in(out).values()} == {"bound.pdf"}
    assert cases_in(out)["900.US.5"]["court_below"] == "Special Master"
    assert "preliminary" not in (out / "US/900/900.US.5_1.html").read_text()


def test_corrections_change_add_and_remove_cases_and_outlive_splitting_again(split, out):
    split(bound=volume_pages())
    cases = cases_in(out)
    cases["900.US.1"] |= {"last_page": "3", "decided": "2031-01-08"}
    del cases["900.US.801.30-103"]
    new = dict.fromkeys(cases["900.US.1"], "") | {"citation": "900 U.S. 4", "caption": "LAMP v. POST"}
    sheet = save_rows(out / "cases.csv", [*cases.values(), new])
    edited = sheet.read_bytes()

    assert "not taken in" in split(bound=volume_pages(), status=1).stderr
    assert sheet.read_bytes() == edited
    assert "Cases corrected: 3." in split("--corrections", sheet).stderr
    split(bound=volume_pages())

    cases = cases_in(out)
    assert "900.US.801.30-103" not in cases
    assert (cases["900.US.4"]["short_name"], cases["900.US.4"]["kind"]) == ("Lamp v. Post", "opinion")
    abel = page_at(out, "900/900.US.1_1.html")
    assert abel.css("div.page::attr(value)").getall() == ["1", "2", "3"]
    assert abel.css("meta[name=decided]::attr(content)").get() == "2031-01-08"
    assert page_at(out, "900/900.US.4_1.html").css("div.page::attr(value)").getall() == ["4"]


def test_one_sheet_moves_a_first_page_and_adds_a_case_at_the_old_one(split, out, tmp_path):
    assert split(bound=volume_pages()).stderr.endswith("index.html. No case is flagged.\n")
    cases = cases_in(out)
    cases["900.US.1"] |= {"first_page": "2", "flags": "Ask the printer"}
    new = dict.fromkeys(cases["900.US.1"], "") | {"citation": "900 U.S. 1", "caption": "LAMP v. POST"}
    sheet = save_rows(out / "cases.csv", [new, *cases.values()])
    copy = save_rows(tmp_path / "copy.csv", [new, *cases.values()])

    assert "proofread the flagged rows" in split("--corrections", sheet).stderr
    assert "Cases corrected: 0." in split("--corrections", copy).stderr

    assert [(row["case_id"], row["citation"], row["short_name"]) for row in cases_in(out).values()][:2] == [
        ("900.US.1.2", "900 U.S. 1", "Lamp v. Post"),
        ("900.US.1", "900 U.S. 2", "Abel v. Baker"),
    ]


def test_readers_see_no_local_folder_and_no_link_to_the_proofreaders_sheet(split, out):
    split(**{"my volume": volume_pages()})

    for name in ("900/index.html", "900/900.US.1_1.html"):
        assert page_at(out, name).css("footer::text").get().startswith("Source: my volume.pdf (MD5 ")
    assert page_at(out, "../index.html").css("a::attr(href)").getall() == ["US/900/index.html"]


def test_what_a_spreadsheet_does_to_a_sheet_is_no_correction(split, out, tmp_path):
    split(bound=volume_pages())
    cases = cases_in(out)
    for row in cases.values():
        for name in ("argued", "decided"):
            row[name] = ".".join(reversed(row[name].split("-")))
    cases["900.US.1"]["docket"] = "06. Aug"
    cases["900.US.1301"] |= {"volume": "900,0", "first_page": "1.301", "last_page": "1,301E+03"}
    cases["900.US.5"] |= {"decided": "13.02.2031", "caption": "ÉASTLAND v. WESTLAND"}
    sheet = save_rows(tmp_path / "saved.csv", cases.values(), "cp1252", delimiter=";")

    assert "900.US.5: changed caption, decided\nCases corrected: 1." in split("--corrections", sheet).stderr
    assert cases_in(out)["900.US.5"]["decided"] == "2031-02-13"


def test_a_sheet_with_bad_rows_changes_nothing(split, out, tmp_path):
    split(bound=volume_pages())
    before, cases = cases_in(out), cases_in(out)
    cases["900.US.1"]["caption"] = "A v. B"
    cases["900.US.5"]["last_page"] = "77"
    cases["900.US.1301"]["decided"] = "soon"

    error = split("--corrections", save_rows(tmp_path / "bad.csv", cases.values()), status=2).stderr

    assert "line 3: Volume 900, as it is held, has no page 77." in error
    assert "line 9: The decided 'soon' makes no sense" in error
    assert cases_in(out) == before


@pytest.mark.parametrize(
    ("caption", "name"),
    [("ABEL et al v. BAKER, SECRETARY", "Abel v. Baker"), ("LAMP v. POST", "Lamp v. Post")],
)
def test_a_citation_follows_its_caption_only_to_other_parties(split, out, tmp_path, caption, name):
    split(bound=volume_pages())
    cases = cases_in(out)
    cases["900.US.1"]["caption"] = caption

    split("--corrections", save_rows(tmp_path / "saved.csv", cases.values()))

    assert cases_in(out)["900.US.1"]["short_name"] == name
    assert f"{name}, 900 U.S. 1" in page_at(out, "900/900.US.1_1.html").xpath("string()").get()
