"""review.html: the title page of each unplaced thesis, for a person to read."""

import os
from collections.abc import Sequence
from concurrent.futures import Future
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from urllib.parse import quote

from extractors.files import replacing
from extractors.options import Limits
from extractors.tasks import explain
from extractors.text.cleaning import clean_line
from extractors.theses.pdf_pages import picture_of
from extractors.workers.pool import Pool
from harvester.triage.theses import Thesis

PICTURES = "title-pages"


def draw_title_page(thesis: Thesis, out: Path, pool: Pool, limits: Limits) -> None:
    """Blocks, and is thread-safe. Where a page cannot be drawn, the review shows its text."""
    picture = out / _picture(thesis)
    if not thesis.findings.fingerprint or picture.exists():
        return
    drawing: Future[bytes] = pool.submit(picture_of, thesis.file, _page(thesis), limits)
    try:
        jpeg = drawing.result()
    except Exception as error:
        thesis.findings.title_text = f"{explain(error)}\n\n{thesis.findings.title_text}"
        return
    # Copies of one file share a picture.
    with replacing(picture, shared=True) as draft:
        draft.write_bytes(jpeg)


def write_review(unplaced: Sequence[Thesis], total: int, out: Path) -> None:
    template = Template(files(__package__).joinpath("review.html").read_text("utf-8"))
    cards = "\n".join(_card(thesis, out) for thesis in unplaced)
    page = template.substitute(count=f"{len(unplaced):,}", total=f"{total:,}", cards=cards)
    with replacing(out / "review.html", durable=True) as draft:
        draft.write_text(page, "utf-8")


def _page(thesis: Thesis) -> int:
    return thesis.verdict.page or thesis.findings.title_page


def _picture(thesis: Thesis) -> str:
    return f"{PICTURES}/{thesis.findings.fingerprint}-{_page(thesis)}.jpg"


def _card(thesis: Thesis, out: Path) -> str:
    verdict, record = thesis.verdict, thesis.record
    link = "./" + quote(os.fsencode(os.path.relpath(thesis.file.resolve(), out.resolve())))
    facts = {
        "Why": verdict.doubt,
        "Found": verdict.evidence,
        "Restricted": thesis.restriction,
        "Title": record and record.title,
        "Subjects": record and "; ".join(record.subjects),
    }
    listed = "".join(f"<dt>{name}<dd>{escape(clean_line(fact))}" for name, fact in facts.items() if fact)
    if (out / _picture(thesis)).exists():
        shown = (
            f'<a href="{link}#page={_page(thesis)}"><img src="{_picture(thesis)}" loading="lazy" '
            f'alt="Page {_page(thesis)} of {escape(thesis.id)}"></a>'
        )
    else:
        lines = (line for line in thesis.findings.title_text.splitlines() if line.strip())
        shown = "<pre>" + escape("\n".join(lines)) + "</pre>"
    return f'<article><h2><a href="{link}">{escape(thesis.id)}</a></h2><dl>{listed}</dl>{shown}</article>'
