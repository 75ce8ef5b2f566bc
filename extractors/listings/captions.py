"""Gives each document of a listing its title, date and docket, from its row or the heading above."""

from collections.abc import Collection
from dataclasses import replace

from extractors.listings import selectors as css
from extractors.listings import words
from extractors.listings.addresses import identity
from extractors.listings.dates import dates_in, day_in_year, order_of
from extractors.listings.fields.dockets import Dockets
from extractors.listings.fields.headings import DateHeadings
from extractors.listings.fields.labels import Labels
from extractors.listings.fields.row_dates import RowDates
from extractors.listings.fields.titles import Titles
from extractors.listings.layout import Layout
from extractors.listings.links import addressed, parse_page
from extractors.listings.model import Caption, Selectors, WebPage
from extractors.listings.rows import Row, Rows
from extractors.text.dates import Order, parse_date
from extractors.text.markup import Element

_LONGEST_ROW = 2000
_LONGEST_DAY_LINE = 60


def find_captions(page: WebPage, urls: Collection[str], selectors: Selectors) -> dict[str, Caption]:
    """`urls` are the page's documents. Where one is linked twice, both rows count."""
    root = parse_page(page)
    layout = Layout(root)
    wanted = {identity(url): url for url in urls}
    chosen = css.chosen_links(root, selectors)
    links = {
        element: wanted[identity(url)]
        for element, url in addressed(root, page.url)
        if element in layout.spans and identity(url) in wanted and (chosen is None or element in chosen)
    }
    language = root.get("lang") or root.get("xml:lang") or page.language
    named_rows = set(css.elements_in(root, selectors.row)) if selectors.row else set()
    texts = [piece.text for piece in layout.pieces]
    if selectors.date:
        texts += [css.text_in(row, selectors.date) or "" for row in named_rows]
    order = order_of("\n".join(texts), language, page.url)
    finder = Rows(layout, links)
    rows = {link: _named_row(layout, link, named_rows) or finder.row_of(link) for link in links}
    guesser = _Guesser(layout, order, list(rows.values()), finder.taken)
    captions: dict[str, Caption] = {}
    # A link that names its document outranks one that says "PDF".
    for link in sorted(links, key=lambda link: words.is_label(layout.text(rows[link].link))):
        caption = _selected(guesser.caption(rows[link]), rows[link], selectors, order)
        first = captions.get(links[link], caption)
        captions[links[link]] = Caption(
            first.title or caption.title, first.date or caption.date, caption.metadata | first.metadata
        )
    return {url: captions.get(url, Caption()) for url in urls}


def _named_row(layout: Layout, link: Element, rows: set[Element]) -> Row | None:
    for element in (link, *link.iterancestors()):
        if element in rows and element in layout.spans:
            return Row(element, layout.spans[link], [list(layout.spans[element])], range(0))
    return None


class _Guesser:
    def __init__(self, layout: Layout, order: Order, rows: list[Row], taken: set[int]) -> None:
        labels = Labels(layout, rows)
        self._layout = layout
        self._titles = Titles(layout, labels)
        self._dockets = Dockets(layout, labels)
        self._dates = RowDates(layout, labels, order)
        self._headings = DateHeadings(layout, order, taken)

    def caption(self, row: Row) -> Caption:
        pieces = sorted({number for group in row.groups for number in group})
        metadata = {
            "docket": self._dockets.of(row),
            "link_text": self._layout.text(row.link)[:_LONGEST_ROW],
            "row": self._layout.text(pieces)[:_LONGEST_ROW],
        }
        return Caption(
            title=self._titles.of(row),
            date=self._date(row),
            metadata={name: value for name, value in metadata.items() if value},
        )

    def _date(self, row: Row) -> str | None:
        own, above = self._dates.of(row), self._headings.date_above(row.link.start)
        if own and above and (above.startswith(own) or self._dates.has_only_side_dates(row)):
            return above
        year = (above or "")[:4] or self._headings.year_above(row.link.start)
        if year and not own:
            days = (
                day_in_year(self._layout.text(group)[:_LONGEST_DAY_LINE], year) for group in row.groups[:2]
            )
            if len(above or "") < len("2024-01-05") and (day := next(filter(None, days), None)):
                return day
        return own or above


def _selected(caption: Caption, row: Row, selectors: Selectors, order: Order) -> Caption:
    """A field that has a selector is never guessed."""
    said = {name: css.text_in(row.element, selector) for name, selector in selectors.fields.items()}
    if selectors.title:
        caption = replace(caption, title=css.text_in(row.element, selectors.title))
    if selectors.date:
        written = css.text_in(row.element, selectors.date) or ""
        date = next((value for _, value in dates_in(written, order)), None) or parse_date(written, order)
        caption = replace(caption, date=date)
        said["date_as_written"] = None if date else written
    metadata = {name: value for name, value in {**caption.metadata, **said}.items() if value}
    return replace(caption, metadata=metadata)
