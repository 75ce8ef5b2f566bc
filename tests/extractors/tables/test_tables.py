import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.tables import neighbours, precision_and_recall, tables_in
from extractors.tables import find_tables
from extractors.tables.model import Drawing, Rule
from extractors.text.layout import Word
from tests.extractors.formats.pdfs import OTHER_PROSE, PROSE, pdf_of, typeset

ROWS = [
    ["Vessel", "Tons", "Crew"],
    ["Mary Rose", "500", "415"],
    ["Endeavour", "", "94"],
    ["Great Eastern", "18 915", "418"],
    ["Cutty Sark", "963", "28"],
]


def setting(rows, xs=(35, 145, 255), top=185, step=14, size=10):
    return "".join(
        typeset(text, x, top - step * down, size)
        for down, row in enumerate(rows)
        for x, text in zip(xs, row, strict=False)
        if text
    )


def level(*heights, left=30, right=360):
    return "".join(f"{left} {y} m {right} {y} l S " for y in heights)


def upright(*places, bottom=125, top=195):
    return "".join(f"{x} {bottom} m {x} {top} l S " for x in places)


@pytest.fixture
def page_of(read):
    return lambda commands: read(pdf_of(commands), tables=True, ocr="never").content.pages[0]


def rows_in(page):
    return [line.split("\t") for line in page.text.splitlines() if "\t" in line]


@pytest.mark.parametrize(
    "drawing",
    [
        pytest.param("", id="no rules"),
        pytest.param(level(195, 181, 125), id="three level rules"),
        pytest.param(level(*range(125, 196, 14)), id="level rules"),
        pytest.param(level(*range(125, 196, 14)) + upright(30, 140, 250, 360), id="a grid"),
        pytest.param(level(*range(125, 196, 14)) + upright(140, 250), id="open sides"),
        pytest.param(level(195, 181, 125) + upright(30, 140, 250, 360), id="rows in one box"),
        pytest.param(level(195, 181, 125) + upright(30, 140, 360), id="columns in one box"),
        pytest.param(level(195, 181) + upright(30, 140, 250, 360, bottom=181), id="a ruled head"),
        pytest.param("q 0.9 g 30 167 330 14 re 30 139 330 14 re f Q ", id="stripes"),
    ],
)
def test_a_table_is_the_same_however_it_is_ruled(page_of, drawing):
    page = page_of(typeset("Table 1. Arrivals", y=205) + drawing + setting(ROWS) + typeset(PROSE, y=100))
    assert page.text == "\n\n".join(["Table 1. Arrivals", "\n".join(map("\t".join, ROWS)), PROSE])


@pytest.mark.parametrize(
    "drawing",
    [
        level(209, 181, 125) + level(195, left=140, right=290),
        level(209, *range(125, 182, 14))
        + level(195, left=140)
        + upright(30, 140, 360, top=209)
        + upright(250),
    ],
    ids=["level rules", "a grid"],
)
def test_headings_span_rows_and_columns(page_of, drawing):
    page = page_of(drawing + typeset("Size when built", 175, 199, 10) + setting(ROWS))
    assert '<td colspan="2">Size when built</td></tr>' in page.html
    assert "<tr><td>Endeavour</td><td></td><td>94</td></tr>" in page.html
    (cells,) = tables_in(page.html)
    assert (1, 2, 1, 1, "Crew") in cells and (2, 0, 1, 1, "Mary Rose") in cells


def test_a_cell_of_a_grid_spans_rows(page_of):
    rows = [["Port", "Year", "Ships"], ["Leith", "1901", "12"], ["", "1902", ""]]
    drawing = level(195, 181, 153) + level(167, left=140) + upright(30, 140, 250, 360, bottom=153)
    html = page_of(drawing + setting(rows)).html
    assert (
        '<tr><td rowspan="2">Leith</td><td>1901</td><td>12</td></tr>\n<tr><td>1902</td><td></td></tr>' in html
    )


def test_a_label_of_two_lines_is_one_cell_and_a_subheading_is_a_row(page_of):
    rows = [*ROWS[:2], ["Sovereign of"], ["the Seas", "1,522", "800"], ["Steamers"], ["Comet", "28", "5"]]
    assert page_of(setting(rows)).text.splitlines()[2:] == [
        "Sovereign of the Seas\t1,522\t800",
        "Steamers",
        "Comet\t28\t5",
    ]


def test_leaders_are_dropped_and_crowded_figures_are_parted(page_of):
    rows = [["Coal ..........", "1,250,000 2,500,000"], ["Iron . . . . . .", "3,125,000 4,000,000"]] * 2
    assert page_of(setting(rows)).text.splitlines()[:2] == [
        "Coal\t1,250,000\t2,500,000",
        "Iron\t3,125,000\t4,000,000",
    ]


def test_prose_beside_a_table_is_no_column_of_it(page_of):
    page = page_of(typeset(PROSE, 10, 185, 8) + setting(ROWS, (240, 310, 360), step=10.4, size=8))
    assert rows_in(page) == ROWS and PROSE in page.text


def test_tables_one_under_the_other_stay_two(page_of):
    page = page_of(setting(ROWS, top=215) + setting([["Liner", "Tons", "Men"], *ROWS[1:]], top=130))
    assert [cells[0][4] for cells in tables_in(page.html)] == ["Vessel", "Liner"]


@pytest.mark.parametrize(
    "commands",
    [
        pytest.param(setting([[f"{n}.", "Mend the quay"] for n in range(1, 6)]), id="a list"),
        pytest.param(setting([[f"Chapter {n}", "", f"{9 * n}"] for n in range(1, 6)]), id="contents"),
        pytest.param(typeset(PROSE, 5, size=7) + typeset(OTHER_PROSE, 205, size=7), id="two columns"),
        pytest.param(
            level(*range(125, 196, 14))
            + upright(30, 140, 250, 360)
            + "30 125 m 140 190 l 250 140 l 360 180 l S "
            + setting([["40", "Coal"], ["30"], ["20", "", "Iron"], ["10"], ["0", "1901", "1902"]]),
            id="a chart",
        ),
    ],
)
def test_what_only_lines_up_is_no_table(page_of, commands):
    assert page_of(commands).html is None


_RULES = st.lists(st.builds(lambda a, b, c: Rule(20 * a, 20 * b, 20 * (b + c)), *[st.integers(0, 8)] * 3))
_TEXTS = st.sampled_from(["1", "2,000", "Coal", "and", "(a)", ".", ".....", "------", "$", "Table"])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(_TEXTS, st.integers(0, 8), st.integers(0, 9), st.sampled_from([0, 6, 10])), min_size=12
    ),
    _RULES,
    _RULES,
)
def test_no_word_is_in_two_cells_and_no_cells_overlap(placed, level, upright):
    words = list({Word(t, 22 * x, 22 * x + len(t) * size / 2, 12 * y, size): 0 for t, x, y, size in placed})
    grids = find_tables(words, Drawing(level, upright, []))
    taken = [word for grid in grids for word in grid.words]
    assert len(taken) == len(set(taken)) and set(taken) <= set(words)
    for grid in grids:
        boxes = [(row, column) for cell in grid.cells for row in cell.rows for column in cell.columns]
        assert len(boxes) == len(set(boxes)) >= len(grid.cells)


@pytest.mark.parametrize("name", ["eu-027", "us-026", "us-032", "us-034", "us-040"])
def test_real_tables_have_their_true_neighbours(read, data, name):
    rows = map(json.loads, (data / "structure/tables.jsonl").read_bytes().splitlines())
    (row,) = (row for row in rows if name in row["file"])
    pages = read((data / "structure" / row["file"]).read_bytes(), tables=True, ocr="never").content.pages
    found = neighbours(tables_in("".join(page.html or "" for page in pages)))
    assert min(precision_and_recall(found, neighbours(table["cells"] for table in row["tables"]))) > 0.97


def test_an_estimate_and_its_error_share_a_ruled_cell(page_of):
    rows = [
        ["Port", "Mean", "Most"],
        ["Leith and", "2.5", "9.0"],
        ["Granton", "(0.1)", "(0.4)"],
        ["Ayr", "1", "3"],
    ]
    page = page_of(level(195, 181, 153, 139) + upright(30, 140, 250, 360, bottom=139) + setting(rows))
    assert rows_in(page)[1:] == [["Leith and Granton", "2.5 (0.1)", "9.0 (0.4)"], rows[3]]


def test_a_paragraph_in_a_striped_table_is_a_cell(page_of):
    meaning = PROSE.split("\n")
    rows = [["Term", "Meaning", "Page"], ["Record", meaning[0], "7"], ["", meaning[1]], ["", meaning[2]]]
    rows += [["Tare", "Empty weight", "2"]]
    page = page_of("q 0.9 g 30 181 360 14 re f Q " + level(139, right=390) + setting(rows, (35, 90, 360)))
    assert rows_in(page) == [rows[0], ["Record", " ".join(meaning[:3]), "7"], rows[4]]


@pytest.mark.parametrize("left", [150, 170])
def test_a_sentence_over_narrow_columns_is_one_heading(page_of, left):
    years = ["", "2012", "2013", "2014", "2015", "2016", "2017"]
    rows = [years, ["Oil", *"600084"], ["Wicks", *"122117"], ["Glass", *"321118"]]
    head = typeset("By fiscal year, in millions of dollars", left, 199, 10)
    drawing = level(209, 181, 139) + level(195, left=145, right=330)
    page = page_of(drawing + head + setting(rows, (35, *range(150, 320, 30))))
    assert rows_in(page)[0][:2] == ["", "By fiscal year, in millions of dollars"]
    assert rows_in(page)[1:] == rows


def test_two_rows_in_one_box_stay_apart_where_a_cell_runs_on(page_of):
    rows = [
        ["Action", "Labor", "Parts"],
        ["Wiring change", "Up to 79 hours, or", "Up to $3,790"],
        ["", "Two weeks."],
        ["Sensor test", "40 hours", "$0"],
    ]
    page = page_of(level(195, 181, 139) + upright(140, 250, bottom=139) + setting(rows))
    assert rows_in(page)[1:] == [["Wiring change", "Up to 79 hours, or Two weeks.", "Up to $3,790"], rows[3]]
