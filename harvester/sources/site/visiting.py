"""One visit: fetches a page or a sitemap, and finds its documents and the pages that it leads to."""

import logging
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from scrapy.http import Response

from extractors.listings import sitemaps
from extractors.listings.addresses import identity, site_of
from extractors.listings.captions import find_captions
from extractors.listings.links import find_links
from extractors.listings.model import Caption, Link, Links, Selectors, WebPage
from harvester.crawling.http.browser import BrowserError
from harvester.crawling.http.failures import UnwantedStatus
from harvester.crawling.http.headers import charset_of, header_texts
from harvester.crawling.run.lifecycle import Run
from harvester.items import Failed, ListedDocument
from harvester.sources.site.arguments import matches
from harvester.sources.site.probing import Prober, kind_of
from harvester.sources.site.source import FILE
from harvester.sources.site.store.pages import Page

logger = logging.getLogger(__name__)

# Beside a list that comes by script, a page may well link to a guide or a form.
_FEW_DOCUMENTS = 3


@dataclass(slots=True)
class Findings:
    public_only: bool
    # Those that it links to.
    documents: list[ListedDocument] = field(default_factory=list)
    # Itself, if it is a file, or if web pages are kept.
    itself: ListedDocument | None = None
    is_file: bool = False
    is_sitemap: bool = False
    pages: list[Page] = field(default_factory=list)
    # How many of its documents stand outside its menus.
    count: int = 0
    fingerprint: str = ""
    has_scripts: bool = False
    has_pager_to_press: bool = False


class Visitor:
    def __init__(self, run: Run, source: str, selectors: Selectors) -> None:
        self._run = run
        self._options = run.spider.options
        self._source = source
        self._selectors = selectors
        self._prober = Prober(run)
        self._has_warned_of_browser = False

    async def visit(self, page: Page) -> Findings:
        render = self._options["render"]
        found = await self._read(page, await self._get(page, render=render == "always"))
        too_few = _FEW_DOCUMENTS if page.reason in ("named", "continues") else 0
        if render == "auto" and found.has_scripts and found.count <= too_few:
            try:
                rendered = await self._read(page, await self._get(page, render=True))
            except BrowserError as error:
                if not self._has_warned_of_browser:
                    self._has_warned_of_browser = True
                    logger.warning("%s is read without its scripts: %s.", page.url, error)
                return found
            if rendered.count > found.count or not found.count:
                # The original is what the server sent.
                return replace(rendered, itself=found.itself)
        return found

    async def _get(self, page: Page, *, render: bool) -> Response:
        meta: dict[str, Any] = {"source": self._source, "public_only": page.public_only, "playwright": render}
        response = await self._run.client.get(page.url, keep_first=sitemaps.LARGEST + 1, **meta)
        if response.status != 200:
            raise UnwantedStatus(response)
        return response

    async def _read(self, page: Page, response: Response) -> Findings:
        said = header_texts(response.headers)
        served = WebPage(
            response.url, response.body, charset_of(said.get("content-type")), said.get("content-language")
        )
        if "playwright" in response.flags:
            served = replace(served, body=response.text.encode("utf-8-sig"), charset="utf-8")
        found = Findings(public_only=bool(response.meta.get("public_only")))
        kind = kind_of(response)
        if sitemaps.is_sitemap(served, may_be_text=page.reason in ("named", "mapped")):
            found.is_sitemap = True
            await self._sort_sitemap(page, await self._run.workers.call(sitemaps.read_sitemap, served), found)
        elif kind == "file":
            found.is_file = True
            if page.reason == "named" or not self._options["documents"]:
                is_whole = said.get("content-length") == str(len(response.body))
                found.itself = self._document(page.url, Caption(**page.caption), page.lastmod, "probed")
                found.itself.body, found.itself.response_headers = response.body if is_whole else None, said
        elif kind != "page":
            if page.reason == "named":
                raise Failed("It is no web page, sitemap or document. For a feed, use the spider `feeds`.")
        elif len(response.body) > sitemaps.LARGEST:
            raise Failed(f"It is larger than {sitemaps.LARGEST:,} bytes.")
        elif page.reason == "named" or site_of(response.url) == site_of(page.url):
            links = await self._run.workers.call(find_links, served, self._selectors)
            await self._sort_links(page, served, links, found)
            if self._options["pages"]:
                found.itself = self._document(page.url, Caption(links.title), page.lastmod)
                found.itself.body, found.itself.response_headers = served.body, said
        if found.itself:
            found.itself.response_status = response.status
        return found

    async def _sort_sitemap(self, page: Page, links: Links, found: Findings) -> None:
        wanted = self._options["documents"]
        doubtful = [link for link in links.links if link.kind == "doubtful" and not wanted]
        to_visit = {link.url for link in doubtful if self._may_follow(link.url)}
        # Earlier visits have shown which of these are files.
        files = await self._prober.files_among(
            [each for each in doubtful if each.url in to_visit], to_visit, 0, {}
        )
        for link in links.links:
            is_file = link.kind == "file" or link.url in files
            if not link.continues and (matches(link.url, wanted) if wanted else is_file):
                found.documents.append(self._document(link.url, Caption(), link.lastmod, files.get(link.url)))
            elif link.continues or (link.kind in ("page", "doubtful") and self._may_follow(link.url)):
                found.pages.append(
                    Page(
                        url=link.url,
                        reason="mapped",
                        depth=page.depth,
                        public_only=found.public_only,
                        lastmod=link.lastmod,
                    )
                )
        found.count = len(links.links)

    async def _sort_links(self, page: Page, served: WebPage, links: Links, found: Findings) -> None:
        own = [link for link in links.links if site_of(link.url) == site_of(served.url)]
        onward = {link.url: link for link in own if self._leads_on(page, link)}
        files = await self._choose_documents(links, set(onward), found.public_only)
        captions = await self._captions(served, list(files))
        for url, known_as in files.items():
            document = self._document(url, captions[url], None, known_as)
            # Browsers do not tell a plain site which secure page led there.
            if url.startswith("https:") or served.url.startswith("http:"):
                is_own = site_of(url) == site_of(served.url)
                document.headers["Referer"] = (
                    served.url if is_own else "/".join(served.url.split("/")[:3]) + "/"
                )
            found.documents.append(document)
        rest = [link for link in onward.values() if link.url not in files]
        unsure = [link.url for link in rest if link.kind == "doubtful" and not link.continues]
        captions = await self._captions(served, [*files, *unsure]) if unsure else {}
        for link in rest:
            found.pages.append(
                Page(
                    url=link.url,
                    reason="continues" if link.continues else "linked",
                    depth=page.depth if link.continues else page.depth + 1,
                    public_only=found.public_only,
                    caption=asdict(captions[link.url]) if link.url in captions else {},
                )
            )
        found.count = sum(link.url in files and not link.is_navigation for link in links.links)
        found.fingerprint, found.has_scripts = links.fingerprint, links.has_scripts
        found.has_pager_to_press = links.has_pager_to_press

    async def _choose_documents(
        self, links: Links, onward: set[str], public_only: bool
    ) -> dict[str, str | None]:
        """In the page's order, each with how it is known to be a file, if not by its ending."""
        chosen = [link for link in links.links if link.is_chosen]
        if wanted := self._options["documents"]:
            return {link.url: None for link in chosen if matches(link.url, wanted) and not link.continues}
        if self._selectors.link:
            return {link.url: None for link in chosen if not link.continues}
        doubtful = [
            link for link in chosen if link.kind == "doubtful" and (link.is_promising or not link.continues)
        ]
        pagers = {link.url for link in doubtful if link.continues and link.url in onward}
        files = await self._prober.files_among(
            [link for link in doubtful if link.url not in pagers],
            onward,
            sum(link.kind == "file" for link in chosen),
            {"source": self._source, "public_only": public_only},
        )
        return {link.url: files.get(link.url) for link in chosen if link.kind == "file" or link.url in files}

    async def _captions(self, served: WebPage, urls: list[str]) -> dict[str, Caption]:
        found = await self._run.workers.call(find_captions, served, urls, self._selectors) if urls else {}
        listing = {"listing": identity(served.url)}
        return {url: replace(each, metadata=listing | each.metadata) for url, each in found.items()}

    def _leads_on(self, page: Page, link: Link) -> bool:
        is_within_reach = page.depth < self._options["depth"] and self._may_follow(link.url)
        return link.kind in ("page", "doubtful") and (link.continues or is_within_reach)

    def _may_follow(self, url: str) -> bool:
        return not self._options["follow"] or matches(url, self._options["follow"])

    def _document(
        self, url: str, caption: Caption, lastmod: str | None, known_as: str | None = None
    ) -> ListedDocument:
        metadata: dict[str, Any] = caption.metadata | ({"lastmod": lastmod} if lastmod else {})
        return ListedDocument(
            source=self._source,
            key=identity(url),
            url=url,
            title=caption.title,
            date=caption.date,
            metadata=metadata,
            details={FILE: known_as} if known_as else {},
        )
