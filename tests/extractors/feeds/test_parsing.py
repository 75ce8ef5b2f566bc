import html
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.feeds.model import Attachment, FeedError, publication_time
from extractors.feeds.parsing import WebPageError, parse_feed
from extractors.feeds.targets import sight
from tests.support import json_lines

URL = "http://feeds.example/news/feed"
# Where the recorded values are feedparser's own, and Harvester does better.
CORRECTED = {
    "fj_SamRuby.xml": {"first_link": "http://feeds.example/blog/2013/01/30/Plex"},
    "fj_PaulDixExplainsNothingWFW.xml": {
        "first_link": "http://www.pauldix.net/2009/01/making-a-ruby-c-library-even-faster.html"
    },
    "fj_google_alerts_atom.xml": {
        "first_link": "https://www.aglobalmarketresearch.com/report-offers-prediction-of-automotive-slack-market"
        "-by-top-key-players-like-haldex-meritor-bendix-mei-wabco-accuride-stemco-tbk-febi-aydinsan/",
        "first_title": "Report offers Prediction of Automotive Slack Market by Top key players like Haldex, "
        "Meritor, Bendix ...",
    },
    "nnw_kc0011.rss": {"first_date_utc": "2020-01-10T14:33:00Z"},
    "rs_rss_2.0_ilmessaggero.xml": {"first_date_utc": "2022-11-15T23:38:15Z"},
}
# Entries that repeat another in every field, or that are blank.
VOID = {"court_nyed_1.xml": 13, "mf_no_encoding_ISO-8859-1.xml": 1}


def rss(items):
    return f'<rss version="2.0"><channel><title>T</title>{items}</channel></rss>'.encode()


def only_entry(item):
    (entry,) = parse_feed(rss(f"<item>{item}</item>"), URL).entries
    return entry


@pytest.fixture(scope="module")
def real(data):
    """Each whole real feed, parsed, with what is expected of it."""
    rows = json_lines((data / "feeds/expected.jsonl").read_text())
    assert len(rows) == 40
    return {
        row["file"]: (parse_feed((data / "feeds" / row["file"]).read_bytes(), URL), row)
        for row in rows
        if row["entries"]
    }


def test_real_feeds_give_their_expected_entries(real):
    assert len(real) == 38
    for name, (feed, row) in real.items():
        expected, first = row | CORRECTED.get(name, {}), feed.entries[0]
        assert (len(feed.entries), feed.cut_off) == (expected["entries"], False), name
        assert (first.link, first.title) == (expected["first_link"], expected["first_title"]), name
        assert len({entry.link for entry in feed.entries} - {None}) == expected["distinct_links"], name
        if "first_date_utc" in expected:
            date = first.published and first.published.strftime("%Y-%m-%dT%H:%M:%SZ")
            assert date == expected["first_date_utc"], name


@pytest.mark.parametrize("name", ["rs_rss_2.0_invalid_1.xml", "nnw_allthis-partial.json"])
def test_real_cut_off_feeds_are_failures(data, name):
    with pytest.raises(FeedError, match="cut off"):
        parse_feed((data / "feeds" / name).read_bytes(), URL)


def test_each_real_entry_gets_one_document_and_a_second_poll_none(real):
    for name, (feed, row) in real.items():
        first = sight(feed.entries, [], URL)
        assert len({each.seen.key for each in first}) == row["entries"] - VOID.get(name, 0), name
        second = sight(feed.entries[::-1], [each.seen for each in first], URL)
        assert all(each.before == each.seen for each in second), name


def test_no_real_entry_is_lost_when_they_come_one_at_a_time(real):
    for name, (feed, _) in real.items():
        entries, known = [each.entry for each in sight(feed.entries, [], URL)][:60], {}
        for start in reversed(range(len(entries))):
            polled = sight(entries[start : start + 5], list(known.values()), URL)
            known |= {each.seen.key: each.seen for each in polled}
        assert len(known) == len(entries), name


def test_opinions_linked_only_in_the_body_are_found(real):
    feed, row = real["court_cafc_example.xml"]
    found = sorted(attachment.url for entry in feed.entries for attachment in entry.attachments)
    assert found == sorted(row["upstream_download_urls"])


def test_real_pictures_and_sounds_are_not_documents(real):
    for name in (
        "nnw_macworld.rss",
        "nnw_theomnishow.rss",
        "nnw_4fsodonline.atom",
        "rs_rss_2.0_relurl_2.xml",
    ):
        assert not any(entry.attachments for entry in real[name][0].entries), name


def test_ttl_is_in_minutes(real):
    assert real["nnw_rubenerd.rss"][0].ttl == 1800


def test_documents_are_found_by_type_name_or_label():
    body = (
        '<a href="a.PDF">x</a> <a href="a.PDF#page=2">x</a> <a href="/get?file=b.docx&v=1">x</a>'
        '<a href="/get/3">Order (PDF, 2 MB)</a> <a href="/about">About PDF files</a> <a href="file:///c.pdf">x</a>'
    )
    entry = only_entry(
        f"<link>http://court.example/cases/1</link><description>{html.escape(body)}</description>"
        '<enclosure url="/brief" type="application/pdf"/><enclosure url="/argument.mp3"/>'
    )
    assert entry.attachments == (
        Attachment("http://feeds.example/brief", "application/pdf"),
        Attachment("http://court.example/cases/a.PDF"),
        Attachment("http://court.example/get?file=b.docx&v=1"),
        Attachment("http://court.example/get/3"),
    )


@pytest.mark.parametrize(
    ("item", "link"),
    [
        ("<guid>http://a.example/1</guid>", "http://a.example/1"),
        ("<guid>http://a.example/1</guid><link>/2</link>", "http://feeds.example/2"),
        ('<guid isPermaLink="false">http://a.example/1</guid>', None),
        ("<guid>1234</guid>", None),
        ("<link>file:///tmp/secret.txt</link>", None),
        ("<link>javascript:alert(1)</link>", None),
        ("<link>http://[broken/</link>", None),
        ("<link>http://a.example/?a=1&amp;copy=2</link>", "http://a.example/?a=1&copy=2"),
    ],
)
def test_links(item, link):
    assert only_entry(f"<title>t</title>{item}").link == link


def test_json_feed_with_attachments_and_wrong_types():
    item = {"id": 7, "title": None, "content_text": "a < b", "authors": [{"name": "Ada"}], "url": ["x"]}
    item["attachments"] = [{"url": "/a", "mime_type": "application/pdf"}, 3]
    body = json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": [item, "junk"]})
    (entry,) = parse_feed(body.encode("utf-16"), URL).entries
    assert (entry.guid, entry.text, entry.author, entry.link) == ("7", "a < b", "Ada", None)
    assert entry.attachments == (Attachment("http://feeds.example/a", "application/pdf"),)


@pytest.mark.parametrize("page", [b"<!DOCTYPE html><p>Moved", b"<html><body><pre><rss></rss></pre>"])
def test_a_web_page_is_no_feed(page):
    with pytest.raises(WebPageError):
        parse_feed(page, URL)


@pytest.mark.parametrize("body", [b"", b"OK", b'{"error": 1}', b"<urlset><url/></urlset>", __file__.encode()])
def test_other_answers_are_no_feed(body):
    with pytest.raises(FeedError):
        parse_feed(body, URL)


def test_a_whole_feed_may_be_empty():
    assert parse_feed(rss(""), URL).entries == []


def test_a_cut_off_feed_gives_only_its_whole_entries():
    body = rss("".join(f"<item><link>http://a.example/{n}00</link></item>" for n in (1, 2)))
    feed = parse_feed(body[: body.index(b"/200") + 2], URL)
    assert ([entry.link for entry in feed.entries], feed.cut_off) == (["http://a.example/100"], True)


def test_entities_are_not_expanded(tmp_path):
    (tmp_path / "file").write_text("LOCAL")
    doctype = f'<!DOCTYPE rss [\n<!ENTITY a SYSTEM "{tmp_path.as_uri()}/file">\n<!ENTITY b "INNER">\n]>'
    (entry,) = parse_feed(doctype.encode() + rss("<item><title>x &a; &b;</title></item>"), URL).entries
    assert "LOCAL" not in entry.title and "INNER" not in entry.title


def test_one_impossible_character_costs_no_entry():
    assert only_entry("<title>a &#55357;&#x110000;&#0; b</title>").title == "a \ufffd\ufffd\ufffd b"


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Tue, 26 Aug 2025 20:40:02 -0600", (2025, 8, 27, 2, 40, 2)),
        ("Fri, 03 Feb 2023 12:20:16 EST", (2023, 2, 3, 17, 20, 16)),
        ("2020/1/10 4:33:00", (2020, 1, 10, 4, 33)),
        ("2024-03-08", (2024, 3, 8)),
        ("Tuesday, January 2, 2024 - 10:00", (2024, 1, 2, 10)),
        ("1704189600", (2024, 1, 2, 10)),
        ("Thu, 01 Jan 1970 00:00:00 +0000", None),
        ("2024-13-45", None),
        ("01/02/2020", None),
        ("0001-01-01T00:00:00+01:00", None),
        ("yesterday", None),
    ],
)
def test_dates(written, expected):
    assert publication_time(written) == (expected and datetime(*expected, tzinfo=UTC))


@given(st.text("0123456789-/:.TZ+ ,JanWed", max_size=30))
def test_any_date_is_read_or_left(written):
    date = publication_time(written)
    assert date is None or date.tzinfo == UTC


@given(
    st.lists(st.text("aé€ж語 '\"&", min_size=1).map(str.strip).filter(bool), max_size=4),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gb18030"]),
)
def test_titles_survive_any_declared_encoding(titles, encoding):
    items = "".join(f"<item><title>{html.escape(html.escape(title))}</title></item>" for title in titles)
    atom = items.replace("item>", "entry>").replace("<title>", '<title type="html">')
    text = f'\n<?xml version="1.0" encoding="{encoding}"?><feed>{atom}</feed>'
    feed = parse_feed(text.encode(encoding), URL, "iso-8859-1")
    assert [entry.title for entry in feed.entries] == [" ".join(title.split()) for title in titles]


_PIECES = (
    "<item> </item> <entry> </entry> <link> </link> <title> </title> <guid> <description> </description>"
)
_PIECES += (
    " <![CDATA[ ]]> <![x]> <!-- &#x & http://[ http://a/b.pdf <enclosure/> <content> <source> <author> \0"
)


@given(st.lists(st.sampled_from(_PIECES.split()), max_size=25))
def test_damaged_feeds_give_entries_or_a_feed_error(pieces):
    try:
        feed = parse_feed(rss("".join(pieces)), URL)
    except FeedError:
        return
    assert all(
        target.url.startswith("http") for each in sight(feed.entries, [], URL) for target in each.targets
    )


@pytest.mark.parametrize(
    ("rest", "link"),
    [
        ("<content>Its own words.</content>", None),
        ('<link rel="enclosure" href="/1.pdf"/>', None),
        ("", "http://a.example/ids/1"),
    ],
)
def test_an_atom_id_is_a_link_only_for_an_entry_with_nothing_else(rest, link):
    entry = f"<entry><id>http://a.example/ids/1</id><title>One</title>{rest}</entry>"
    feed = parse_feed(f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>'.encode(), URL)
    assert feed.entries[0].link == link


@pytest.mark.parametrize("flaw", ["", "Fish & chips"])
@pytest.mark.parametrize("sign", ["&", "&amp;", "&#038;", "&amp;amp;"])
def test_ampersands_leave_an_address_as_it_is(sign, flaw):
    wanted = "http://a.example/?id=3&sect=2&lang=en&copy"
    written = wanted.replace("&", sign)
    links = [f"<link>{written}</link>", f"<link><![CDATA[{written}]]></link>", f"<guid>{written}</guid>"]
    items = "".join(f"<item>{link}<title>{flaw}</title></item>" for link in links)
    rss = f'<rss version="2.0"><channel>{items}<item><enclosure url="{written}"/></item></channel></rss>'
    atom = f'<feed xmlns="http://www.w3.org/2005/Atom"><link rel="next" href="{written}"/>'
    atom += f'<entry><title>{flaw}</title><link href="{written}"/></entry></feed>'

    *linked, enclosing = parse_feed(rss.encode(), "http://a.example/").entries
    paged = parse_feed(atom.encode(), "http://a.example/")

    found = [
        *(each.link for each in linked),
        enclosing.attachments[0].url,
        paged.older,
        paged.entries[0].link,
    ]
    assert found == [wanted] * 6
