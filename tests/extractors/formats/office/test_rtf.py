"""RTF: text that a careless reader gets wrong or loses."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.formats.office.rtf.groups import opening_of
from extractors.formats.office.rtf.rewriting import rewritten
from tests.extractors.formats.files import texts


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"25 {\f1 m}g if {\f1 \'b3} 10", "25 μg if ≥ 10"),
        (r"\f1 a\f0  or {\f1\u-3987\'6d}g \f1\plain b", "α or μg b"),
        (r"{\f2 \'fc} done", "✓ done"),
        (r'{\field{\*\fldinst SYMBOL 180 \\f "Symbol" \\s 12}{\fldrslt\f1\fs24}}', "×"),
        (r"{\field{\*\fldinst EQ \\* jc0 \\o\\ad(\\s\\up 9(kyo),\u20140?)}{\fldrslt}}", "京"),
        (r"10{\super 6} and H{\sub 2}O, 1{\super \'e8re}", "10^6 and H2O, 1ère"),
        (r"is {\deleted f\u237?ve}{\revised\deleted0 seven} or 10{\up6 6}{\up0 0}", "is seven or 10^6 0"),
        (r"is {\strike five} seven", "is ~~five~~ seven"),
        (r"met {\f0\b0\*\cs7\cf0 to mend} it{\*\unknown hidden}", "met to mend it"),
        (r"met{\*\atnauthor Ann}\chatn{\*\annotation\pard Check.}", "met\n\nComment by Ann:\n\nCheck."),
    ],
)
def test_rtf_text_is_what_word_shows(read, body, text):
    fonts = r"{\fonttbl{\f0 Times;}{\f1\fcharset2{\*\panose 0505}Symbol;}{\f2\fcharset2 Wingdings;}}"
    assert texts(read(rf"{{\rtf1\ansi{fonts}\pard\f0 {body}\par}}")) == [text]


@given(
    st.lists(
        st.sampled_from(["{", "}", r"\f1 ", r"\super ", r"\u-1?", r"\uc0", r"\'b3", r"\\", "a", r"\bin1 x"])
    )
)
def test_rewriting_rtf_keeps_its_groups_balanced(pieces):
    source = (r"{\rtf1{\fonttbl{\f1 Symbol;}}" + "".join(pieces)).encode()
    result = rewritten(source, opening_of(source))
    assert result.count(b"{") - result.count(b"}") == source.count(b"{") - source.count(b"}")
