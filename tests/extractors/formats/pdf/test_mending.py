"""PDFs whose text, taken as it is drawn, would look right and be wrong."""

import pytest

from tests.extractors.formats.pdfs import OTHER_PROSE, PROSE, pdf_of, typeset

LEFT, RIGHT = PROSE.split("\n"), OTHER_PROSE.split("\n")


@pytest.fixture
def text_of(read):
    def text_of(commands, font="", unicode_map=None, **options):
        data = pdf_of(commands, font=font, unicode_map=unicode_map)
        return read(data, ocr="never", **options).content.pages[0].text

    return text_of


def lines(texts, x=30, top=200, step=9, size=7):
    return [typeset(text, x, top - step * place, size) for place, text in enumerate(texts)]


def by_turns(*columns):
    return "".join(line for row in zip(*columns, strict=True) for line in row)


@pytest.mark.parametrize(
    "commands",
    [
        pytest.param(by_turns(lines(LEFT, 10), lines(RIGHT, 205)), id="line by line"),
        pytest.param(by_turns(lines(RIGHT, 205), lines(LEFT, 10)), id="line by line from the right"),
        pytest.param(by_turns(lines(LEFT, 10), lines(RIGHT, 205, top=195)), id="out of step"),
        pytest.param("".join(lines(RIGHT, 205) + lines(LEFT, 10)), id="the right one first"),
        pytest.param("".join(reversed(lines(LEFT, 10) + lines(RIGHT, 205))), id="backwards"),
        pytest.param("".join(lines(LEFT, 10) + lines(RIGHT, 205)), id="in order"),
    ],
)
def test_columns_are_read_in_turn_however_they_are_drawn(text_of, commands):
    page = (
        typeset("The Harbour and the Bridge", 130, 215) + commands + typeset("Printed for the town", 160, 140)
    )
    assert text_of(page) == f"The Harbour and the Bridge\n{PROSE}\n{OTHER_PROSE}\nPrinted for the town"


def test_three_columns_keep_their_broken_words_whole(text_of):
    first = [
        "the board met to consider the re-",
        "port of the engineer, and then",
        "it rose until the next morning",
        "when it was to meet once more",
        "and hear from the town clerk",
    ]
    columns = [first, [line[:30] for line in LEFT], [line[:30] for line in RIGHT]]
    text = text_of(by_turns(*(lines(column, 10 + 130 * at) for at, column in enumerate(columns))))
    assert text.split() == " ".join(" ".join(each) for each in columns).replace("re- ", "re").split()


def test_the_rows_of_a_table_are_not_taken_for_columns(text_of):
    names, duties = ["Harbour master of the port"] * 5, ["Keeps the record of all vessels"] * 5
    assert text_of(by_turns(lines(names), lines(duties, 205))) == "\n".join([f"{names[0]} {duties[0]}"] * 5)


@pytest.mark.parametrize(("across", "down"), [(0, 0), (0.3, 0), (1, 1)])
def test_a_page_that_is_printed_twice_is_read_once(text_of, across, down):
    both = [*LEFT, *RIGHT]
    once, again = (lines(both, 30 + x, 200 - y, 15, 12) for x, y in [(0, 0), (across, down)])
    assert text_of("".join(once + again)) == "\n".join(both)


def test_a_heading_with_a_shadow_is_read_once(text_of):
    heading = typeset("Hall of Coffee", size=24) + typeset("Hall of Coffee", 32, 198, 24)
    assert text_of(heading + typeset(PROSE, y=150)) == f"Hall of Coffee\n{PROSE}"


def test_a_refrain_and_a_doubled_word_stay(text_of):
    verse = "Row, row, row your boat\nvery very gently\nRow, row, row your boat\n1100 1100\nll ll"
    assert text_of(typeset(verse)) == verse


def test_what_a_second_printing_adds_is_kept(text_of):
    both = [*LEFT, *RIGHT]
    filled = [*both[:-1], f"{both[-1]} Signed"]
    assert text_of("".join(lines(both) + lines(filled))).split() == [*" ".join(both).split(), "Signed"]


def shifted(*parts):
    """Parts are in turn on the line, and pairs of a text and its rise."""
    shown = (
        f"({part}) Tj" if isinstance(part, str) else f"/F 7 Tf {part[1]} Ts ({part[0]}) Tj 0 Ts /F 12 Tf"
        for part in parts
    )
    return f"BT /F 12 Tf 30 200 Td {' '.join(shown)} ET "


@pytest.mark.parametrize(
    ("parts", "meant"),
    [
        (["a plea of waiver", ("12", 4), " was made"], "a plea of waiver^12 was made"),
        (["in 1907", ("4", 4), ", and later"], "in 1907^4, and later"),
        (["it cost $500.", ("2", 4), " Then"], "it cost $500.^2 Then"),
        (["some 10", ("-6", 4), " grams"], "some 10^-6 grams"),
        ([("7", 4), "Pilots were heard"], "7 Pilots were heard"),
        (["the number 101", ("2", -2), " is five"], "the number 101_2 is five"),
        (["about 3", ("1", 4), "/", ("2", 0), " miles"], "about 3 1/2 miles"),
        (["form B", "12", " of 19", "86"], "form B12 of 1986"),
    ],
)
def test_small_digits_do_not_join_what_they_touch(text_of, parts, meant):
    assert text_of(shifted(*parts)) == meant


@pytest.mark.parametrize(("before", "x"), [("Each takes 3", 93), ("Each takes", 87)])
def test_a_stacked_fraction_gets_a_slash(text_of, before, x):
    half = typeset("1", x, 205, 7) + f"{x} 203 4 0.4 re f " + typeset("2", x, 196, 7)
    text = text_of(typeset(before) + half + typeset("acres", x + 8))
    assert text.split() == [*before.split(), "1/2", "acres"]


@pytest.mark.parametrize("code", ["m", "\uf06d"])
def test_a_microgram_in_the_symbol_font_is_no_milligram(read, code):
    commands = typeset("5 mg")
    for font, meant in (b"Times-Roman", f"5 {code}g"), (b"Symbol     ", "5 μg"):
        data = pdf_of(commands, unicode_map={"m": code, "g": "g"}).replace(b"Times-Roman", font)
        assert read(data, ocr="never").content.pages[0].text == meant


def numbers(values, step=9):
    return lines(map(str, values), 12, step=step)


@pytest.mark.parametrize(
    "commands",
    [
        pytest.param(by_turns(numbers(range(1, 11)), lines(LEFT + RIGHT)), id="with each line"),
        pytest.param("".join(numbers(range(1, 11)) + lines(LEFT + RIGHT)), id="before the text"),
        pytest.param("".join(lines(LEFT + RIGHT) + numbers(range(1, 21))), id="after it, and further"),
        pytest.param(by_turns(numbers(range(95, 105)), lines(LEFT + RIGHT)), id="from page to page"),
    ],
)
def test_line_numbers_are_left_out(text_of, commands):
    assert text_of(commands) == f"{PROSE}\n{OTHER_PROSE}"


def test_every_fifth_line_may_be_numbered(text_of):
    marks = lines(["5", "10", "15"], 12, top=164, step=45)
    assert text_of("".join(lines(LEFT * 2 + RIGHT[:4] + LEFT[1:2]) + marks)).split()[-1] == "name"


def test_a_bill_keeps_its_figures_and_joins_its_words_and_the_layout_has_its_numbers(text_of):
    bill = [
        "There are authorized to be appro-",
        "priated such sums as are needed for",
        "10 years, and the",
        *LEFT,
    ]
    commands = by_turns(numbers(range(1, 9)), lines(bill))
    assert "to be appropriated such sums as are needed for 10 years" in " ".join(text_of(commands).split())
    assert [line.split()[0] for line in text_of(commands, layout=True).splitlines()] == list("12345678")


@pytest.mark.parametrize("entry", ["Mend the northern breakwater at once", "coal 4,000", "Smith"])
def test_a_numbered_list_keeps_its_numbers(text_of, entry):
    commands = by_turns(numbers(range(1, 22)), lines([entry] * 21))
    assert text_of(commands).splitlines() == [f"{number} {entry}" for number in range(1, 22)]


def test_a_real_transcript_loses_its_line_numbers(read, data):
    (page,) = read((data / "extract/pdf/plumber-scotus-transcript-p1.pdf").read_bytes()).content.pages
    assert page.text.startswith("Official - Subject to Final Review")
