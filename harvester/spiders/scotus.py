"""The U.S. Reports and the latest opinions, from the Supreme Court's site."""

import re
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from datetime import date
from typing import Any, ClassVar
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response, TextResponse

from extractors.usreports.singles.slips import term_of
from harvester import values
from harvester.crawling.arguments import Argument
from harvester.crawling.source import Source
from harvester.crawling.spider import HarvestSpider, ListingError, require
from harvester.items import ListedDocument
from harvester.sources.court import opinions
from harvester.sources.court.volumes import LISTING, OLD_LISTING, SITE, pdf_links, volume_at

_HOSTS = re.compile(r"(?:www\.)?supremecourt(?:us)?\.gov")
# The 500 volumes before it are scans, of tens of megabytes each.
_FIRST_TYPESET = 502


def _kinds(value: Any) -> list[str]:
    return sorted(set(map(values.choice("bound", *opinions.LISTS), values.words(value))))


def _terms(value: Any) -> list[int]:
    """The site itself names a Term by two figures."""
    years = [year + 2000 if year < 100 else year for year in values.numbers(value)]
    if not all(2000 <= year < 2100 for year in years):
        raise ValueError("expected the years in which Terms opened, from 2000 on, such as 2019-2021,2024")
    return sorted(set(years))


class CourtSource(Source):
    # The site has refused a client that made some 80 requests in 25 minutes.
    delay = 5.0


class ScotusSpider(HarvestSpider):
    """Bound volumes and preliminary prints of the U.S. Reports, and slip opinions, split into cases."""

    name = "scotus"
    source = CourtSource()
    refreshes_unlisted = True
    # The defaults of `kinds` and `terms` are left to the code, so that they are no part of a run's scope.
    arguments: ClassVar = {
        "kinds": Argument(_kinds, "Any of `bound`, `slip`, `in-chambers` and `orders`. By default, `bound`."),
        "volumes": Argument(values.numbers, "For `bound`: such as `502-510,530`. By default, 502 onward."),
        "terms": Argument(
            _terms, "For the other kinds: such as `2019-2021`. By default, this Term and the last."
        ),
        "base_url": Argument(values.web_address, "The site, or a mirror of it.", SITE),
    }

    async def start(self) -> AsyncIterator[Any]:
        kinds = self.options["kinds"] or ["bound"]
        this_term = term_of(date.today())
        self._terms = self.options["terms"] or [this_term - 1, this_term]
        self._seen: set[str] = set()
        self._unlisted: Counter[str] = Counter()
        meta = {"handle_httpstatus_list": [404, 410]}
        if "bound" in kinds:
            yield Request(self._on_site(LISTING), self._parse_or_fall_back, meta=meta)
        if kinds == ["bound"] and self.options["terms"]:
            self.alarm("Terms choose among slip opinions, which were not asked for. Add -a kinds=slip.")
        paths = {
            opinions.list_path(kind, term): {"kind": kind, "term": term}
            for kind in kinds
            if kind in opinions.LISTS
            for term in self._terms
        }
        # Every Term that is not listed redirects to the same page, which must not count as a duplicate.
        for path, asked in paths.items():
            yield Request(
                self._on_site(path), self._parse_opinions, cb_kwargs=asked, meta=meta, dont_filter=True
            )

    def _parse_or_fall_back(self, response: Response) -> Iterator[Request | ListedDocument]:
        if response.status in (404, 410):
            yield Request(self._on_site(OLD_LISTING), self._parse_listing)
        else:
            yield from self._parse_listing(response)

    def _parse_listing(self, response: Response) -> Iterator[ListedDocument]:
        links = pdf_links(response.selector) if isinstance(response, TextResponse) else []
        listed = (volume_at(self._follow(response, link), text) for link, text in links)
        by_key = require({each.key: each for each in listed if each}, "links to volumes")
        on_site = {each.metadata["volume"] for each in by_key.values()}
        wanted = set(self.options["volumes"] or (number for number in on_site if number >= _FIRST_TYPESET))
        if not wanted & on_site:
            self.alarm(
                f"{response.url} lists volumes {min(on_site)} to {max(on_site)}, but none that was asked "
                "for. Choose among them with -a volumes=."
            )
        elif absent := sorted(wanted - on_site):
            self.logger.warning("Volumes that the site does not list: %d, from %d.", len(absent), absent[0])
        yield from (each for each in by_key.values() if each.metadata["volume"] in wanted)

    def _parse_opinions(self, response: Response, kind: str, term: int) -> Iterator[ListedDocument]:
        if response.status != 200 or response.url.lower().endswith(LISTING.lower()):
            self._report_unlisted(kind, term)
            return
        if not isinstance(response, TextResponse) or not opinions.is_list(response.selector):
            raise ListingError("It has no table with Date, Docket and Name, so the site may have changed.")
        stated = opinions.stated_term(response.selector)
        if kind != "in-chambers" and stated not in (None, term):
            raise ListingError(f"It shows the {stated} Term instead of {term}. Try again later.")
        for row in opinions.read_rows(response.selector):
            its_term = row.term or stated or term
            if its_term not in self._terms:
                continue
            url = self._follow(response, row.link) if row.link else ""
            if not values.is_web_address(url):
                self.logger.warning("%s has no link to its opinion, at %s.", row.name, response.url)
                continue
            # In time, a row links to its page in a preliminary print, and then in the bound volume.
            if url not in self._seen:
                self._seen.add(url)
                yield volume_at(url) or opinions.listed_opinion(url, row, kind, its_term)

    def _report_unlisted(self, kind: str, term: int) -> None:
        """The site lists only recent Terms, and none before it opens."""
        self._unlisted[kind] += 1
        if kind == "in-chambers" or self._unlisted[kind] == len(self._terms):
            self.alarm(
                f"The site has no list of kinds={kind} for {', '.join(map(str, self._terms))}. "
                "The opinions of older Terms are in the bound volumes."
            )
        else:
            self.logger.warning("The site has no list of kinds=%s for the %d Term.", kind, term)

    def _follow(self, response: Response, link: str) -> str:
        """A mirror's copy of the listing may still link to the Court, whose files the mirror stands for."""
        try:
            parts = urlsplit(response.urljoin(link.strip()))._replace(fragment="")
        except ValueError:
            return ""
        if self.options["base_url"] != SITE and _HOSTS.fullmatch(parts.hostname or ""):
            return self._on_site(parts._replace(scheme="", netloc="").geturl())
        return parts.geturl()

    def _on_site(self, path: str) -> str:
        return f"{self.options['base_url'].rstrip('/')}{path}"
