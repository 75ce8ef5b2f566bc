"""Properties of the parsers for what servers say."""

import re

from hypothesis import example, given
from scrapy.http import Headers

from harvester.crawling.http import headers
from harvester.crawling.http.addresses import without_credentials
from tests.properties import jumbles


@given(jumbles(*"019.,:- ²", "9" * 30, "Fri, ", "25 Dec 2026 ", "08:30:00 ", "GMT", "+9999").map(str.encode))
def test_retry_after_is_a_wait_or_nothing(said):
    assert (headers.retry_after(Headers({"Retry-After": said, "Date": said[::-1]})) or 0) >= 0


@given(
    jumbles(*";=\"'*%\\ 0", "; filename", "; charset", "*=", "*0*=", "utf-8''", "%E9", "%00", "idna''", "a")
)
@example("a; filename*=idna''%E9; charset*=a\0''b")
@example("a; filename*=x; filename*0=y; charset*=x; charset*0=y")
def test_any_header_gives_a_name_and_a_charset_or_none(said):
    assert isinstance(headers.file_name_of(said) or "", str)
    assert isinstance(headers.charset_of(said) or "", str)


@given(jumbles(*":@%!é"), jumbles(*"/@:?#"))
def test_no_password_stays_in_an_address(noise, rest):
    user = re.sub(r"[^\w:@%!]", "", noise, flags=re.ASCII)
    assert without_credentials(f"https://{user}:secret@example.org/{rest}").startswith("https://example.org/")
