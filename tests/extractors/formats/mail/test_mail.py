import base64
import quopri
import struct
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.formats.mail.outlook import expand_rtf
from extractors.formats.office.compound_writer import write_compound
from extractors.types import mimes
from tests.extractors.formats.files import members, texts
from tests.support import zipped

SEPARATOR = b"From ann@example.org Thu Jan  2 03:04:05 2020\n"
# 2020-01-02T03:04:05Z, as the time of sending.
SENT = struct.pack("<HH4xQ", 0x40, 0x39, (1577934245 + 11644473600) * 10**7)


def message(subject, body):
    made = EmailMessage()
    made["From"], made["Subject"] = "Zoë <zoe@example.org>", subject
    made["Date"] = "Thu, 02 Jan 2020 03:04:05 +0100"
    made.set_content(body)
    return made


def wide(key, text):
    return {f"__substg1.0_{key:04X}001F": text.encode("utf-16-le")}


def literal_rtf(data):
    """Compressed RTF that makes no use of its window."""
    runs = (b"\0" + data[start : start + 8] for start in range(0, len(data), 8))
    return bytes(8) + b"LZFu" + bytes(4) + b"".join(runs)


def test_a_message_gives_its_headers_and_one_of_its_alternatives(read):
    made = message("Marée haute", "High water")
    made.add_alternative('<p>High <a href="https://example.org/">water</a></p>', subtype="html")
    document = read(made.as_bytes())
    content = document.content
    assert (document.claims.content, content.title) == (mimes.EML, "Marée haute")
    assert content.metadata["author"] == "Zoë <zoe@example.org>"
    assert content.metadata["created"] == "2020-01-02T03:04:05+01:00"
    assert content.links == ["https://example.org/"]
    assert texts(document)[0].endswith("Subject: Marée haute\n\nHigh water")


def test_attachments_recurse(read):
    inner = message("Inner", "Forwarded")
    inner.add_attachment(zipped({"a.txt": "Deep"}), "application", "octet-stream", filename="pièce.lob")
    outer = message("Outer", "See below")
    outer.add_attachment(inner)
    found = members(read(outer.as_bytes()))
    assert found["attachment-1.eml"].endswith("Forwarded")
    assert found["attachment-1.eml!/pièce.lob!/a.txt"] == "Deep"


def test_raw_bytes_in_headers_are_read_in_the_charset_of_the_body(read):
    raw = "From: a@example.org\nSubject: Прилив\nContent-Type: text/plain; charset=koi8-r\n\nОтлив"
    document = read(raw.encode("koi8-r"))
    assert (document.content.title, texts(document)[0][-5:]) == ("Прилив", "Отлив")


def test_a_mailbox_is_split_only_at_true_separators(read):
    first = message("One", "From here on\n>From there").as_bytes()
    document = read(SEPARATOR + first + b"\n" + SEPARATOR + message("Two", "Second").as_bytes())
    assert document.claims.content == mimes.MBOX
    assert [each.content.title for each in document.members] == ["One", "Two"]
    assert members(document)["message-1.eml"].endswith("From here on\nFrom there")


def test_an_outlook_message_gives_its_body_attachments_and_attached_messages(read):
    nested = {
        "__properties_version1.0": bytes(24),
        **wide(0x37, "Inner"),
        "__substg1.0_10090102": literal_rtf(rb"{\rtf1\ansi Only in RTF\par}"),
    }
    file = {
        "__properties_version1.0": bytes(32) + SENT,
        **wide(0x37, "Marée haute"),
        **wide(0xC1A, "Zoë"),
        **wide(0x1000, "High water"),
        "__attach_version1.0_#00000000": {**wide(0x3707, "pièce.txt"), "__substg1.0_37010102": b"Attached"},
        "__attach_version1.0_#00000001": {**wide(0x3001, "Inner"), "__substg1.0_3701000D": nested},
    }
    document = read(write_compound(file))
    assert (document.claims.content, document.content.title) == (mimes.MSG, "Marée haute")
    assert (document.content.metadata["author"], document.content.date) == ("Zoë", "2020-01-02")
    assert texts(document)[0].endswith("High water")
    assert members(document) == {"pièce.txt": "Attached", "Inner.eml": "Subject: Inner\n\nOnly in RTF"}


def test_compressed_rtf_may_refer_to_the_starting_dictionary_and_to_itself():
    # Six bytes from the dictionary, "ab", then four from where "ab" stands.
    packed = literal_rtf(b"") + b"\x09" + struct.pack(">H2sH", 4, b"ab", (207 + 6) << 4 | 2)
    assert expand_rtf(packed) == rb"{\rtf1ababab"


@given(st.binary(max_size=200))
def test_compressed_rtf_keeps_literals_and_cannot_swell_without_bound(data):
    assert expand_rtf(literal_rtf(data)) == data
    assert len(expand_rtf(literal_rtf(b"") + data)) <= 17 * len(data)


MENDED = "The northern breakwater is to be mended."


@pytest.mark.parametrize(
    ("encoding", "encode"), [("base64", base64.encodebytes), ("Quoted-Printable", quopri.encodestring)]
)
def test_an_encoded_forwarded_message_is_decoded(read, encoding, encode):
    inner = f"From: a@example.org\nSubject: x=y\n\n{MENDED} {MENDED} {MENDED}"
    outer = f"From: b@example.org\nContent-Type: message/rfc822\nContent-Transfer-Encoding: {encoding}\n\n"
    assert list(members(read(outer.encode() + encode(inner.encode()))).values()) == [inner]


def test_winmail_gives_its_text_and_attachments(read):
    def attribute(level, key, value):
        return struct.pack("<BHHI", level, key, 0, len(value)) + value + bytes(2)

    name = "Marée.txt\0".encode("utf-16-le")
    long_name = struct.pack("<IHHII", 1, 0x1F, 0x3707, 1, len(name)) + name
    attributes = [
        (1, 0x800C, b"See it.\0"),
        (2, 0x9002, b""),
        (2, 0x800F, MENDED.encode()),
        (2, 0x9005, long_name),
    ]
    file = b"\x78\x9f\x3e\x22\1\0" + b"".join(attribute(*each) for each in attributes)
    document = read(file)
    assert (texts(document), members(document)) == (["See it."], {"Marée.txt": MENDED})
    assert read(file[:-9]).status == "failed"
