"""A sample committee, laid out as govinfo lays out a real one. Its papers are our own."""

import hashlib
import io
import json
import zipfile
from dataclasses import dataclass
from datetime import date
from urllib.parse import urlsplit

from harvester.demo.pdf import build_pdf
from harvester.sources.govinfo.addresses import COMMITTEE_INDEX, congress_on, file_url, listing_url, zip_url

COMMITTEE = "senate-sample"
_NOTICE = "SAMPLE. This document was written for Harvester's demo. It is no government publication."


@dataclass(frozen=True, slots=True)
class _Paper:
    collection: str
    suffix: str
    title: str
    pages: tuple[str, ...]


_PAPERS = (
    _Paper(
        "CHRG",
        "shrg00001",
        "Sample hearing: Keeping the Lighthouse Logbooks",
        (
            """\
    The committee met, pursuant to notice, at 10 a.m., Hon. Ada
Quill (chairman) presiding.
    Present: Senators Quill and Marsh.
    The Chairman. We are here to learn how the logbooks of
lighthouses are kept. Many lie in damp cellars, and few have
ever been catalogued.
    Senator Marsh. Would a copy not serve as well?""",
            """\
         STATEMENT OF NORA REEF, KEEPER OF THE RECORDS

    Ms. Reef. A copy is of little use unless a reader can prove
that it is whole, and can cite the page on which a sentence
stands.
    Senator Marsh. And who is to make each copy?
    Ms. Reef. A machine, Senator, with a person to settle what
it is unsure of.
    The Chairman. Thank you. We are adjourned.""",
        ),
    ),
    _Paper(
        "CRPT",
        "srpt1",
        "Sample report: The Lighthouse Logbooks Preservation Bill",
        (
            "The committee recommends that every lighthouse logbook be scanned,\n"
            "and that a checksum be published beside each scan.",
        ),
    ),
)


def sample_pages(base_url: str) -> dict[str, tuple[str, bytes]]:
    """By path, without a query: the type and the body. The `gpo` spider finds all with its defaults."""
    congress = congress_on(date.today())
    index = f'<!DOCTYPE html><div id="senate-col"><a href="/committee/{COMMITTEE}">Sample</a></div>'
    pages = {COMMITTEE_INDEX: ("text/html", index.encode())}
    for collection in ("CHRG", "CRPT", "CPRT"):
        papers = {
            f"{collection}-{congress}{each.suffix}": each for each in _PAPERS if each.collection == collection
        }
        nodes = [
            {"nodeValue": {"packageid": package, "title": each.title}} for package, each in papers.items()
        ]
        path = urlsplit(listing_url("", COMMITTEE, collection, congress)).path
        pages[path] = ("application/json", json.dumps({"childNodes": nodes}).encode())
        for package, paper in papers.items():
            pages[zip_url("", package)] = ("application/zip", _zip(base_url, package, paper))
    return pages


def _zip(base_url: str, package: str, paper: _Paper) -> bytes:
    pages = [f"{paper.title}\n\n{_NOTICE}", *paper.pages]
    text = "\n\n".join([f"<html><title>{paper.title}</title><body><pre>", *pages, "</pre></body></html>"])
    files = {
        f"html/{package}.htm": text.encode(),
        f"pdf/{package}.pdf": build_pdf(pages, title=paper.title),
    }
    published = {file_url(base_url, package, place): body for place, body in files.items()}
    files |= {"premis.xml": _premis(published), "mods.xml": _mods(paper, list(published))}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as container:
        for place, body in files.items():
            container.writestr(zipfile.ZipInfo(f"{package}/{place}"), body, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _premis(files: dict[str, bytes]) -> bytes:
    objects = "".join(
        "<object><objectCharacteristics><fixity><messageDigestAlgorithm>SHA-256</messageDigestAlgorithm>"
        f"<messageDigest>{hashlib.sha256(body).hexdigest()}</messageDigest></fixity></objectCharacteristics>"
        f"<storage><contentLocation><contentLocationValue>{url}</contentLocationValue></contentLocation>"
        "</storage></object>"
        for url, body in files.items()
    )
    return f'<?xml version="1.0"?><premis xmlns="info:lc/xmlns/premis-v2">{objects}</premis>'.encode()


def _mods(paper: _Paper, urls: list[str]) -> bytes:
    files = "".join(f'<url access="raw object">{url}</url>' for url in urls)
    return (
        '<?xml version="1.0"?><mods xmlns="http://www.loc.gov/mods/v3">'
        f"<titleInfo><title>{paper.title}</title></titleInfo>"
        f"<originInfo><dateIssued>{date.today().year}</dateIssued></originInfo><location>{files}</location>"
        '<extension><chamber>SENATE</chamber><congCommittee chamber="S">'
        '<name type="authority-standard">Sample Committee</name></congCommittee></extension></mods>'
    ).encode()
