"""Notices when listings give less than they did, or less than the operator's selectors promise."""

import logging

from extractors.listings.model import Selectors
from harvester.crawling.services.control import Control
from harvester.plural import counted
from harvester.sources.site.frontier import Frontier
from harvester.sources.site.store import pages
from harvester.sources.site.store.pages import Page
from harvester.sources.site.visiting import Findings

logger = logging.getLogger(__name__)

# A listing has shrunk if it has lost more than half of its documents, and at least so many.
_NOTABLE_LOSS = 4


class Yields:
    def __init__(self, control: Control, frontier: Frontier, selectors: Selectors) -> None:
        self._control = control
        self._frontier = frontier
        self._selectors = selectors
        # The named web pages that this run has read. A walk that goes on after a kill may have none.
        self._named_urls: list[str] = []
        self._has_documents = False
        self._has_alarmed = False
        # What any listing has given, by the keys of a section.
        self._given: set[str] = set()

    def note_page(self, page: Page, found: Findings) -> int:
        """Gives the count to compare with next time. An empty listing stays an alarm until it is mended."""
        if page.reason == "named" and not (found.is_sitemap or found.is_file):
            self._named_urls.append(page.url)
        self._has_documents |= bool(found.documents) or found.is_file
        self._note_selected(found)
        if found.has_pager_to_press and found.count:
            logger.warning(
                "%s lists more behind a button, which is not pressed. Give each page's address in url.",
                page.url,
            )
        before, now = page.documents, found.count
        # A listing's last page is as long as it happens to be.
        if (before and not now) or (page.reason != "continues" and _has_shrunk(before, now)):
            self._alarm_of_loss(f"The listing {page.url}", before, now)
        elif page.reason == "named" and not (found.documents or found.itself or found.pages):
            logger.warning(
                "%s gives no documents. Try depth=1, or name them with documents= or with selectors.",
                page.url,
            )
        return now or before

    async def judge_walk(self) -> None:
        """For a walk that has come to its end, and has lost no listing."""
        reached, unreached = await self._frontier.read(pages.documents_by_reach)
        if unreached and (not reached or _has_shrunk(reached + unreached, reached)):
            self._alarm_of_loss("With its pagers and links, the listing", reached + unreached, reached)
        if reached and unreached:
            await self._frontier.write(pages.forget_unreached)
        if not self._has_alarmed:
            self._judge_selectors()

    def _alarm_of_loss(self, what: str, before: int, now: int) -> None:
        self._has_alarmed = True
        self._control.alarm(
            f"{what} gave {counted(before, 'document')} before, and now gives {now or 'none'}. "
            "The site may have changed."
        )

    def _note_selected(self, found: Findings) -> None:
        if any(each.reason == "continues" for each in found.pages):
            self._given.add("next")
        for each in () if found.is_sitemap else found.documents:
            said = {"link": each.url, "title": each.title, "date": each.date}
            said |= {f"fields.{name}": value for name, value in each.metadata.items()}
            self._given.update(key for key, value in said.items() if value)

    def _judge_selectors(self) -> None:
        selectors = self._selectors
        if not self._named_urls:
            return
        if "link" not in self._given:
            choosing = {"row": selectors.row, "link": selectors.link}
            if named := " and ".join(f"{key}={value!r}" for key, value in choosing.items() if value):
                self._control.alarm(
                    f"With {named}, {self._named_urls[0]} gives no documents. Check the selectors."
                )
            elif not self._has_documents:
                logger.warning("The walk from %s has found no link to a document.", self._named_urls[0])
            return
        for key, selector in {"title": selectors.title, "date": selectors.date}.items():
            if selector and key not in self._given:
                self._control.alarm(f"The selector {key}={selector!r} gave no document a {key}. Check it.")
        # A listing may well have just one page, or no dissent.
        optional = {"next": selectors.next} | {
            f"fields.{key}": each for key, each in selectors.fields.items()
        }
        for key, selector in optional.items():
            if selector and key not in self._given:
                logger.warning("The selector %s=%r found nothing.", key, selector)


def _has_shrunk(before: int, now: int) -> bool:
    return now < before / 2 and before - now >= _NOTABLE_LOSS
