"""Writes the files of one volume, or of one Term's slips, in a folder of cases."""

from collections.abc import Mapping
from pathlib import Path

from extractors.usreports.model import by_printed_page, is_term
from extractors.usreports.offprints import write_offprints
from extractors.usreports.paragraphs import is_measured
from extractors.workers.pool import Pool
from harvester.derived.cases.citing.links import order_anchor
from harvester.derived.cases.edition import volume_of
from harvester.derived.cases.folder import indexes
from harvester.derived.cases.folder.contents import Contents, Document, folder_of
from harvester.derived.cases.folder.documents import (
    Text,
    render_document,
    render_forwarding,
)
from harvester.derived.cases.folder.holdings import Holdings
from harvester.derived.cases.folder.network import Network
from harvester.derived.cases.folder.sheets import write_review_sheets
from harvester.derived.cases.folder.state import Written
from harvester.derived.cases.typography.attribution import anchor_writings
from harvester.derived.cases.typography.flowing import render_flowing
from harvester.derived.cases.typography.markup import Page, mark_up, render_pages


class VolumeWriter:
    def __init__(
        self, path: Path, holdings: Holdings, written: Written, network: Network, pool: Pool
    ) -> None:
        self._path, self._holdings, self._written = path, holdings, written
        self._network, self._pool = network, pool
        # The documents that could not flow, as an older Harvester read their pages.
        self.left_as_printed = 0

    def write(self, volume: int, sources: Mapping[str, Path]) -> list[int]:
        """Returns the volumes that it cites. `sources` has the files to cut PDFs from, by MD5."""
        edition, folder = self._holdings.edition(volume), self._path / folder_of(volume)
        folder.mkdir(parents=True, exist_ok=True)
        leaves = {each.md5: self._holdings.leaves(each.md5) for each in edition.prints}
        pages = {md5: by_printed_page(of_print) for md5, of_print in leaves.items()}
        contents = Contents(edition)
        documents = contents.documents
        cited: set[int] = set()
        cuts: dict[str, dict[Path, list[int]]] = {}
        kept = set()
        for before, document, after in zip(
            [None, *documents], documents, [*documents[1:], None], strict=False
        ):
            md5 = document.source.md5
            its_leaves = [leaf for page in document.pages for leaf in pages[md5].get(page, [])]
            pdf, cut = folder / f"{document.stem}.pdf", f"{md5} {document.first_page}-{document.last_page}"
            has_pdf = self._written.offprints.get(document.stem) == cut and pdf.exists()
            if not has_pdf and md5 in sources:
                cuts.setdefault(md5, {})[pdf] = [leaf.pdf_page for leaf in its_leaves]
                self._written.offprints[document.stem], has_pdf = cut, True
            text = self._render(document, mark_up(its_leaves, self._network.links(document, cited)))
            text = text._replace(html=text.html + self._network.cited_by(document))
            put(pdf.with_suffix(".html"), render_document(document, text, before, after, has_pdf=has_pdf))
            kept.add(pdf.with_suffix(".html"))
            if has_pdf:
                kept.add(pdf)
        for slip_id, successor in self._holdings.successors(volume).items():
            cited.add(volume_of(successor) or 0)
            if address := self._address_of(successor):
                put(folder / f"{slip_id}.html", render_forwarding(address))
                kept.add(folder / f"{slip_id}.html")
        for task in [
            self._pool.submit(write_offprints, sources[md5], wanted) for md5, wanted in cuts.items()
        ]:
            task.result()
        for file in folder.glob(f"{volume}.{'*' if is_term(volume) else 'US.*_*'}.*"):
            if file not in kept and (file.suffix == ".html" or self._written.offprints.get(file.stem)):
                file.unlink()
        if is_term(volume):
            put(folder / "index.html", indexes.term_index(edition, contents))
        else:
            put(folder / "index.html", indexes.volume_index(edition, contents))
            write_review_sheets(folder, edition, leaves)
        return sorted(cited)

    def _render(self, document: Document, pages: list[Page]) -> Text:
        if self._written.flowing and is_measured([page.leaf for page in pages]):
            writing_ids = [] if document.is_orders else anchor_writings(document.cases[0], pages)
            return Text(render_flowing(pages), writing_ids)
        if self._written.flowing:
            self.left_as_printed += 1
        return Text(render_pages(pages))

    def _address_of(self, case_id: str) -> str | None:
        """From the folder of another volume. None if a person has removed the case."""
        edition = self._holdings.edition(volume_of(case_id) or 0)
        holder = Contents(edition).holder(edition.cases[case_id]) if case_id in edition.cases else None
        place = f"#{order_anchor(edition.cases[case_id])}" if holder and holder.is_orders else ""
        return f"../../{folder_of(edition.number)}/{holder.stem}.html{place}" if holder else None


def put(file: Path, text: str) -> None:
    """A file that would not change keeps its time, so that copying the folder to a server stays cheap."""
    data = text.encode()
    if not file.exists() or file.read_bytes() != data:
        file.write_bytes(data)
