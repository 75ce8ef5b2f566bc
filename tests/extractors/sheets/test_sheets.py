import csv
import zipfile

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from extractors.errors import InputError
from extractors.sheets import SheetWriter, read_sheet

CLEAN = 'url,title,Shelf mark\nhttp://a.test/1,"Café; “one”, two",X1\nhttp://a.test/2,"Two\nlines",\n'
ROWS = [
    ("http://a.test/1", "Café; “one”, two", {"Shelf mark": "X1"}),
    ("http://a.test/2", "Two\nlines", {}),
]


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "list.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        options |= {"aliases": {"url": ["web address"]}, "headless": lambda cell: cell.startswith("http://")}
        return list(read_sheet(path, ["url"], ["title"], **options))

    return read


def saved_with(separator, after=()):
    rows = csv.reader(CLEAN.splitlines(keepends=True))
    return "".join(separator.join([*(f'"{cell}"' for cell in row), *after]) + "\n" for row in rows)


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")),
        *(CLEAN.replace("\n", ending) for ending in ("\r", "\r\n")),
        *map(saved_with, "\t;|"),
        saved_with(", "),
        saved_with(";", after=["", ""]),
        "sep=:\n" + saved_with(":"),
        "My list, of 2024\n\n,,\n" + CLEAN + ",,\n\n",
        CLEAN.replace("url,title", " Web_Address , TITLE "),
        "Web address\n\n" + CLEAN,
        "URL:,http://a.test/,\n" + CLEAN,
        "Reports,of,2024\n" + CLEAN.replace("url,title,Shelf mark", "PDF file,Title,Shelf mark\n"),
    ],
)
def test_every_way_of_saving_gives_the_same_rows(read, content):
    assert [(row["url"], row["title"], row.extras) for row in read(content)] == ROWS


def test_rows_know_the_line_on_which_they_start(read):
    assert [row.line for row in read("Title\n\n" + CLEAN + "\nhttp://a.test/3\n")] == [4, 5, 8]


@pytest.mark.parametrize("top", ["", "URL\n", "Reports to fetch\n\n", "# from http://a.test/\n"])
@pytest.mark.parametrize("line", ["{}\n", '"{}"\r\n', '"{}",,\n', " {} \n\n"])
def test_addresses_in_a_list_keep_their_commas_and_semicolons(read, top, line):
    addresses = ["http://a.test/1,2;3", "http://a.test/?q=4,5;6", "nonsense"]
    if top == "URL\n":
        top = line.format("URL")
    assert [row["url"] for row in read(top + "".join(map(line.format, addresses)))] == addresses


def test_a_mistyped_first_address_is_not_taken_for_a_title(read):
    assert [row["url"] for row in read("a.test/1\nhttp://a.test/2\n")] == ["a.test/1", "http://a.test/2"]


@pytest.mark.parametrize(
    ("content", "extras"),
    [
        ("http://a.test/1\tOne\n", {"column 2": "One"}),
        ("http://a.test/1,Annual report\n", {"column 2": "Annual report"}),
        ("Where;Shelf\nhttp://a.test/1;X1\n", {"Shelf": "X1"}),
        ("http://a.test/1|X1\n", {"column 2": "X1"}),
        ("http://a.test/1  # the first\n", {}),
        ("Web address\nShelf;Where\nX1;http://a.test/1\n", {"Shelf": "X1"}),
        ("Shelf;Where\nX1;http://a.test/1\n", {"Shelf": "X1"}),
    ],
)
def test_the_column_of_addresses_is_found_by_its_values(read, content, extras):
    assert [(row["url"], row.extras) for row in read(content)] == [("http://a.test/1", extras)]


@pytest.mark.parametrize("separator", ",; ")
def test_a_separator_after_a_file_name_divides_columns(read, separator):
    rows = read(f"http://a.test/1.pdf{separator}2020\nhttp://a.test/2.pdf{separator}2021\nhttp://a.test/3\n")
    assert [row["url"][14:] for row in rows] == ["1.pdf", "2.pdf", "3"]


@pytest.mark.parametrize(
    "path", ["0,1518,7.html", "1.pdf;jsessionid=2", "Annual report #2.pdf", "?f=a/1.pdf,2"]
)
def test_a_separator_within_every_address_does_not(read, path):
    assert [row["url"] for row in read(f"http://a.test/{path}\n" * 2)] == [f"http://a.test/{path}"] * 2


def test_a_bad_first_row_is_not_taken_for_the_header(read):
    rows = read("Title,Where\nLost,ask at the desk\nOne,http://a.test/1\n")
    assert [(row["title"], row["url"]) for row in rows] == [
        ("Lost", "ask at the desk"),
        ("One", "http://a.test/1"),
    ]


def test_a_bad_row_costs_only_itself(read):
    content = (
        'url,title\nhttp://a.test/1,"Open\nhttp://a.test/2,"Fine"\nhttp://a.test/3,a,b\nhttp://a.test/4,\n'
    )
    bad = []
    rows = read(content, on_bad_row=lambda line, reason: bad.append(line))
    assert ([row.line for row in rows], bad) == ([3, 5], [2, 4])
    with pytest.raises(InputError, match="line 2: a quote is never closed"):
        read(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "It is empty"),
        ("name,title\na,b\n", "no header row that names 'url'. It starts with 'name,title'"),
        ("www.a.test/1\n", "List addresses that start with http://"),
        ("url,URL\na,b\n", "two columns are headed 'url'"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "CSV UTF-8"),
        pytest.param("x" * 2**21, "a line of over", id="endless line"),
    ],
)
def test_an_unusable_file_is_refused_with_the_remedy(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_workbook_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "list.xlsx", "w") as workbook:
        workbook.writestr("xl/workbook.xml", "url\n")
    with pytest.raises(InputError, match=r"workbook.*CSV UTF-8"):
        list(read_sheet(tmp_path / "list.xlsx", ["url"]))


@given(st.lists(st.text("=+-@'\" \t\n,;aé1"), max_size=5), st.booleans())
@example([" '="], False)
def test_written_cells_cannot_run_and_read_back_unchanged(tmp_path, texts, quote_all):
    path = tmp_path / "out.csv"
    with SheetWriter(path, ["number", "text"], quote_all=quote_all) as sheet:
        for text in texts:
            sheet.write({"number": -1, "text": text})
    with path.open(encoding="utf-8", newline="") as file:
        assert not any(row["text"].lstrip().startswith(tuple("=+-@")) for row in csv.DictReader(file))
    rows = read_sheet(path, ["number", "text"])
    assert [(row["number"], row["text"]) for row in rows] == [("-1", text.strip()) for text in texts]


def test_a_sheet_in_windows_1251_reads_rightly(read):
    (row,) = read("url;title\nhttp://a.test/1;Годовой отчёт\n".encode("cp1251"))
    assert row["title"] == "Годовой отчёт"
