"""OpenDocument: text that a careless reader gets wrong or loses."""

from extractors.types import mimes
from tests.extractors.formats.files import opendocument, texts


def test_opendocument_text_is_what_its_styles_show(read):
    looks = {
        "S": 's:font-name="Symbol"',
        "X": 's:text-line-through-style="solid"',
        "U": 's:text-position="super"',
    }
    styles = "".join(
        f'<s:style s:name="{name}"><s:text-properties {look}/></s:style>' for name, look in looks.items()
    )
    span = '<x:span x:style-name="{}">{}</x:span>'.format
    body = (
        f"<x:p>{span('X', 5)} 7 {span('S', 'm')}g in 10{span('U', 6)} or "
        '<d:frame><d:object xlink:href="./Object 1"/></d:frame>.</x:p>'
    )
    inside = {
        "styles.xml": f'<styles xmlns:s="urn:style">{styles}</styles>',
        "Object 1/content.xml": "<math><msqrt><mn>2</mn></msqrt></math>",
    }
    assert texts(read(opendocument(mimes.ODT, body, inside))) == ["~~5~~ 7 μg in 10^6 or √2."]


def test_a_flat_opendocument_is_read_as_a_packed_one(read):
    document = read(
        f'<?xml version="1.0"?><office:document xmlns:office="urn:o" xmlns:x="urn:x" '
        f'office:mimetype="{mimes.ODT}">'
        '<x:style x:name="X"><x:text-properties x:text-line-through-style="solid"/></x:style>'
        '<office:body><office:text><x:p x:style-name="X">five</x:p></office:text></office:body>'
        "</office:document>"
    )
    assert texts(document) == ["~~five~~"]
