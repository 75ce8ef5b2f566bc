import copy
import re
import shutil

from benchmarks.us_reports import measure
from benchmarks.us_reports_edition import flowing_words, styled_words
from extractors.usreports.volume import split_leaves
from tests.derived.cases.built import cases_in, leaves_of, read_rows
from tests.support import harvester


def test_both_volumes(data, tmp_path):
    assert shutil.which("pdftotext"), "install poppler-utils"
    harvester("split", data / "scotus/volumes", "--out", tmp_path)

    opinions, in_chambers, orders, pages, flagged = measure(data, tmp_path)
    assert (opinions[1:], in_chambers[1:], pages[1:]) == ((46, 46), (2, 2), (1814, 1814))
    assert orders.found >= 0.99 * orders.total > 4800
    assert flagged.found <= 0.01 * flagged.total

    cases = cases_in(tmp_path)
    assert len(cases["502.US.16"]["other_dockets"].split("; ")) == 16
    assert cases["502.US.32"]["caption"].startswith("BOARD OF GOVERNORS OF THE FEDERAL RESERVE SYSTEM v.")
    assert cases["502.US.9"]["writings"].endswith("dissent by Stevens at 14; dissent by Scalia at 15")
    assert cases["557.US.952.08-1443"]["last_page"] == "958"
    listed_together = [cases[f"557.US.930.{docket}"]["court_below"] for docket in ("07-10191", "07-10850")]
    assert listed_together == ["Sup. Ct. Ohio.", "App. Ct. Mass."]
    table = read_rows(tmp_path / "US/502/table-of-cases.csv")
    assert ["Waco; Mireles v.", "9", "167", "502.US.9"] in [list(row.values())[:4] for row in table]

    documents = {file: file.read_text() for file in tmp_path.glob("US/*/*.html")}
    anchors = {file: set(re.findall(r' id="([^"]+)"', text)) for file, text in documents.items()}
    for file, text in documents.items():
        assert not re.search(r"\d\d:\d\d:\d\d|PGT", text), file
        for name, anchor in set(re.findall(r' href="([^"#]*)#([^"]+)"', text)):
            assert anchor in anchors[(file.parent / name).resolve() if name else file], (file, name, anchor)
    everything = "".join(documents.values())
    assert "had begun 3 1/2 years earlier" in everything
    for words in ("René P. Milam", "v. <i>Peña,</i> 515", "Rodríguez", '"sc">Justice Scalia</span> d'):
        assert words in everything
    assert everything.count('class="mark"') >= 0.99 * everything.count('class="note"') > 480
    assert not re.search(r'(?<!">)<sup>', everything), "a footnote's mark is not linked"
    assert re.search(
        r"Ibid.</i>\n +<a[^>]*><sup>2</sup></a> App. to", documents[tmp_path / "US/502/502.US.151_1.html"]
    )
    assert any('href="../502/502.US.' in text for text in documents.values())


def test_the_edition_of_a_real_case_and_slips(data, tmp_path):
    files = sorted((data / "scotus/opinions").glob("*.pdf"))
    harvester("split", *files, "--out", tmp_path / "printed")
    harvester("split", "--out", shutil.copytree(tmp_path / "printed", tmp_path / "flowing"), "--flowing")

    both, either = flowing_words(tmp_path / "printed", tmp_path / "flowing")
    assert both == either > 20_000
    slip = (tmp_path / "flowing/slips/2008/2008.08-495.html").read_text()
    assert re.search(r'id="p4".*?>\*1</a>', slip)
    assert "J<small>USTICE</small> B<small>REYER</small> delivered" in slip
    for both, either in styled_words(files[4], tmp_path / "printed/US/555").values():
        assert both >= 0.98 * either > 50


def test_damage_is_flagged_where_it_is(data):
    leaves = leaves_of(data / "scotus/volumes/557bv.pdf")

    def flagged(damaged):
        volume = split_leaves([copy.copy(leaf) for leaf in damaged])
        return {case.id: "; ".join(case.flags) for case in volume.cases if case.flags}

    def without(pdf_page):
        return flagged(leaves[: pdf_page - 1] + leaves[pdf_page:])

    def misprinted(pdf_page, right, wrong):
        leaf = copy.copy(leaves[pdf_page - 1])
        leaf.body = leaf.body.replace(right, wrong, 1)
        return flagged([*leaves[: pdf_page - 1], leaf, *leaves[pdf_page:]])

    assert flagged(leaves) == {}
    assert without(75) == {"557.US.29": "page 30 is missing from the file"}
    assert without(74)["557.US.29"].startswith("page 29 is missing from the file")
    assert without(689) == {"557.US.557": "page 644 is missing from the file"}
    assert without(720)["557.US.929.08-993"] == "page 930 is missing from the file"
    assert without(20) == {"557.US.1": "the Table of Cases lacks a page after page xxii"}
    assert misprinted(75, "30", "80") == {"557.US.29": "page 30 is misnumbered 80"}
    assert misprinted(76, "U. S. 29", "U. S. 92") == {
        "557.US.29": "the head of page 31 says to cite it as 557 U.S. 92"
    }
    assert flagged(leaves[73:80]) == {"557.US.29": "the text breaks off at page 35"}
    assert flagged(leaves[704:706]) == {"557.US.916.08-9797": "the text breaks off at page 916"}
    assert "only the typesetter's line tells its volume" in flagged(leaves[73:74])["557.US.29"]


def test_single_cases_slip_opinions_and_other_files(data, tmp_path):
    (tmp_path / "notes.pdf").write_text("No PDF at all.")
    others = [data / "extract/pdf/plumber-scotus-transcript-p1.pdf", tmp_path / "notes.pdf"]

    done = harvester("split", data / "scotus/opinions", *others, "--out", tmp_path / "out", status=3)

    assert "It is not from the U.S. Reports" in done.stderr
    assert "It is not a PDF" in done.stderr
    columns = ("citation", "last_page", "docket", "decided", "flags")
    assert [[row[name] for name in columns] for row in cases_in(tmp_path / "out").values()] == [
        ["555 U.S. 460", "487", "07-665", "2009-02-25", ""],
        ["596 U.S. 528", "542", "21-5726", "2022-06-13", ""],
        ["", "", "105, Orig.", "2009-03-09", ""],
        ["", "", "08-495", "2009-06-15", ""],
        ["", "", "14A840", "2015-02-09", ""],
        ["", "", "24-808", "2026-01-20", ""],
    ]
    kemp = (tmp_path / "out/US/596/596.US.528_1.html").read_text()
    assert "was not filed within one year" in kemp
    assert not re.search(r"\b(fled|affrmed|fnal)\b|Page Proof", kemp)
