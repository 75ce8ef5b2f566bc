"""Keeps the cookies that a site needs to hand out a document, in memory and for one run.

Scrapy's own middleware downloads the list of public suffixes, and drops a spider's own Cookie header.
"""

from collections.abc import Iterable
from http.cookiejar import Cookie

from scrapy import Request
from scrapy.downloadermiddlewares import cookies
from scrapy.http import Response
from scrapy.http.cookies import CookieJar
from scrapy.utils.httpobj import urlparse_cached
from tldextract import TLDExtract

# With the list that comes with the library.
_split_domain = TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)


class CookiesMiddleware(cookies.CookiesMiddleware):
    def process_request(self, request: Request) -> None:  # type: ignore[override]
        if not self.jars and not request.cookies:
            return
        # A retry or a redirect still has what was added for the request before it.
        added = request.meta.pop("_added_cookies", b"")
        own = b"; ".join(request.headers.pop("Cookie", [])).removesuffix(added).rstrip(b"; ")
        super().process_request(request)
        request.meta["_added_cookies"] = added = request.headers.get("Cookie") or b""
        if own:
            request.headers["Cookie"] = b"; ".join(filter(None, [own, added]))

    def process_response(self, request: Request, response: Response) -> Response:  # type: ignore[override]
        # A cookie that comes with the document was not needed to get it, and may count what we have read.
        if "on_disk" not in response.flags and b"Set-Cookie" in response.headers:
            super().process_response(request, response)
        return response

    def _process_cookies(self, cookies: Iterable[Cookie], *, jar: CookieJar, request: Request) -> None:
        host = urlparse_cached(request).hostname
        for cookie in cookies:
            domain = cookie.domain.removeprefix(".")
            if cookie.domain_specified and domain == host and not _split_domain(domain).suffix:
                # The jar refuses a Domain that is an address or a bare name, which browsers take.
                cookie.domain, cookie.domain_specified = domain, False
            if not cookie.domain_specified or _split_domain(domain).domain:
                jar.set_cookie_if_ok(cookie, request)
