"""A page that only says "your download will begin shortly" is a redirect, and not the document."""

import html
import re
from pathlib import PurePosixPath
from urllib.parse import urldefrag, urlsplit

from scrapy import Request
from scrapy.http import Response
from w3lib.html import get_meta_refresh, remove_tags, remove_tags_with_content

from extractors.text.markup import decode_markup
from extractors.types import mimes
from extractors.types.registry import type_for_extension
from harvester.crawling.http.headers import charset_of, header_texts
from harvester.values import is_web_address

_LARGEST_STUB = 256 * 1024
_MOST_WORDS = 150
# A longer wait, in seconds, is a page's way to reload itself or to end a session.
_LONGEST_WAIT = 30
_REFRESH = re.compile(rb"""http-equiv\s*=\s*["']?refresh""", re.IGNORECASE)


class RefreshMiddleware:
    """Turns the stub into a 303, so that all the rules for redirects hold."""

    def process_response(self, request: Request, response: Response) -> Response:
        if "on_disk" not in response.flags or request.meta.get("dont_redirect"):
            return response
        said, size = header_texts(response.headers), request.meta["digest"].size
        content_type = said.get("content-type", "text/html").lower()
        is_page = "html" in content_type or ("refresh" in said and not size)
        if not is_page or size > _LARGEST_STUB:
            return response
        partial = request.meta["partial_file"]
        body = partial.file.read_bytes()
        if "refresh" not in said and not _REFRESH.search(body):
            return response
        page = decode_markup(body, charset_of(content_type))
        if (target := _target(request.url, said.get("refresh"), page)) is None:
            return response
        partial.discard()
        response.headers["Location"] = target
        return response.replace(status=303, flags=[])


def _target(url: str, header: str | None, page: str) -> str | None:
    markup = f'<meta http-equiv="refresh" content="{html.escape(header)}">' if header else page
    wait, target = get_meta_refresh(markup, url)
    if wait is None or target is None or wait > _LONGEST_WAIT or not is_web_address(target):
        return None
    if urldefrag(target).url == urldefrag(url).url:
        return None
    extension = PurePosixPath(urlsplit(target).path).suffix[1:].lower()
    leads_to_file = type_for_extension(extension) not in (None, mimes.HTML)
    words = remove_tags(remove_tags_with_content(page, ("script", "style"))).split()
    return target if leads_to_file or len(words) <= _MOST_WORDS else None
