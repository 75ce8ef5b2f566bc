"""Properties of the readers: what is put in comes out, and damage gives a reason and never a bug."""

import csv
import io
import json
from contextlib import suppress
from datetime import datetime
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.corpora.wordnet import read_glosses
from extractors.errors import ExtractionError, LimitError, UnsupportedError
from extractors.formats import format_for
from extractors.formats.office.compound_writer import write_compound
from extractors.formats.pdf.properties import iso_date
from extractors.model import Page
from extractors.options import ReadOptions
from extractors.text.page_numbers import read_folios
from extractors.theses.marc import DamagedRecord, read_marc
from extractors.types import mimes
from extractors.types.detection import detect_type
from tests.extractors.formats import files
from tests.extractors.formats.mail.test_mail import message, wide
from tests.properties import damaged, jumbles
from tests.triage.built import marc_record

WORDS = st.lists(st.from_regex("[a-zéß]{1,8}", fullmatch=True), min_size=1, max_size=8)


def as_csv(words):
    csv.writer(sheet := io.StringIO()).writerows([word, f'"{word}",\n'] for word in words)
    return sheet.getvalue()


def as_mail(words):
    made = message("Tides", " ".join(words))
    made.add_attachment(b"Attached", "text", "plain", filename="note.txt")
    made.set_boundary("boundary")
    return made.as_bytes()


def as_rtf(words):
    escaped = ("".join(c if c.isascii() else f"\\'{ord(c):x}" for c in word) for word in words)
    return r"{\rtf1\ansi{\info{\title Tides}{\creatim\yr2020\mo1\dy2}}" + r"\par ".join(escaped) + "}"


def tagged(tag, words):
    return "".join(f"<{tag}>{word}</{tag}>" for word in words)


WRITERS = {
    mimes.CSV: as_csv,
    mimes.EML: as_mail,
    mimes.MBOX: lambda words: b"From a@example.org Thu Jan  2 03:04:05 2020\n" + as_mail(words),
    mimes.RTF: as_rtf,
    mimes.JSON: lambda words: json.dumps({"all": [{"one": word} for word in words]}),
    mimes.LATEX: lambda words: "\\title{T}\\begin{document}\\emph{" + "} \\textbf{".join(words) + "}",
    mimes.MARKDOWN: lambda words: "# T\n\n" + "\n".join(f"- [{word}](https://example.org)" for word in words),
    mimes.XML: lambda words: f"<all>{tagged('one', words)}</all>",
    mimes.MSG: lambda words: write_compound(
        {"__properties_version1.0": bytes(32), **wide(0x1000, " ".join(words))}
    ),
    mimes.ODT: lambda words: files.opendocument(mimes.ODT, tagged("x:p", words)),
    mimes.EPUB: lambda words: files.epub({f"c{number}": word for number, word in enumerate(words)}),
    mimes.ZIP: lambda words: files.zipped({f"é{number}": word for number, word in enumerate(words)}),
    mimes.TAR: lambda words: files.tarred({f"é{number}": word.encode() for number, word in enumerate(words)}),
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder, numbers = tmp_path_factory.mktemp("files"), count()

    def save(data):
        file = folder / str(next(numbers))
        file.write_bytes(as_bytes(data))
        return file

    return save


def as_bytes(data):
    return data.encode() if isinstance(data, str) else data


def text_of(file, mime):
    content = format_for(mime).read(file, mime, ReadOptions(), file.with_suffix(".members"))
    texts = [page.text for page in content.pages]
    for member in content.members:
        is_mail = mime == mimes.MBOX
        texts.append(
            text_of(member.file, mimes.EML) if is_mail else member.file.read_text("utf-8", "replace")
        )
    return "\n".join(texts)


@pytest.mark.parametrize("mime", WRITERS)
@given(words=WORDS)
def test_every_word_comes_out_in_its_order(saved, mime, words):
    rest = text_of(saved(WRITERS[mime](words)), mime)
    for word in words:
        assert word in rest
        rest = rest.partition(word)[2]


@pytest.mark.parametrize("mime", WRITERS)
@given(data=st.data())
def test_a_damaged_file_gives_text_or_a_reason(saved, mime, data):
    file = saved(data.draw(damaged(as_bytes(WRITERS[mime](["marée", "haute"])))))
    assert "/" in detect_type(file)
    with suppress(ExtractionError, LimitError, UnsupportedError):
        assert len(text_of(file, mime)) < 10 * file.stat().st_size + 100


@given(st.data())
def test_a_damaged_marc_record_costs_no_other(saved, data):
    first, second, third = (marc_record(f"702064{number}").as_marc() for number in range(3))
    middle = data.draw(damaged(second[:-1])) + second[-1:]
    found = [each for each in read_marc(saved(first + middle + third)) if not isinstance(each, DamagedRecord)]
    assert (found[0].numbers[0], found[-1].numbers[0]) == ("7020640", "7020642")


@given(jumbles("  1 Licence\n", "00001740 03 n ", "01 ", "ff ", "entity 0 ", "a_b(p) 0 ", "| gloss", "\n"))
def test_any_wordnet_file_gives_glosses_without_offsets_or_a_reason(saved, text):
    with suppress(ExtractionError):
        assert not any(page.text.startswith("00001740") for page in read_glosses(saved(text), "noun").pages)


@given(st.datetimes(datetime(1000, 1, 1)), st.sampled_from(["", "Z", "-05'00'"]))
def test_a_pdfs_date_keeps_its_time_and_zone(moment, zone):
    wanted = moment.isoformat(timespec="seconds") + zone.replace("'", ":", 1).rstrip("'")
    assert iso_date(f"D:{moment:%Y%m%d%H%M%S}{zone}") == wanted


@given(
    st.integers(1, 9000), st.lists(st.booleans(), max_size=12), st.sampled_from(["{}", "- {} -", "Page {}"])
)
def test_a_page_gets_the_number_that_is_printed_on_it_or_none(first, is_printed, form):
    feet = [form.format(first + place) if shown else "" for place, shown in enumerate(is_printed)]
    pages = [Page(number, "Some words\n" * 5 + foot) for number, foot in enumerate(feet, 1)]
    read_folios(pages)
    for place, page in enumerate(pages):
        assert page.label in (None, is_printed[place] and str(first + place))
    assert len(pages) < 3 or not all(is_printed) or all(page.label for page in pages)
