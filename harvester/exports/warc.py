"""Every good version of the chosen documents, as WARC 1.1."""

from dataclasses import dataclass, field
from http.client import responses
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from w3lib.url import safe_url_string
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from extractors.digests import digest_file
from extractors.files import replacing
from harvester.archive import Archive
from harvester.archive.originals.store import UnreadableOriginalError
from harvester.archive.records import retrieval
from harvester.archive.records.filters import Filters
from harvester.exports.originals import gives_its_original
from harvester.records import Record, top_level_id
from harvester.values import is_web_address
from harvester.version import __version__


@dataclass(frozen=True, slots=True)
class _Capture:
    sha256: str
    url: str
    time: str
    content_type: str | None
    status: int = 200
    headers: list[list[str]] = field(default_factory=list)


def write_warc(archive: Archive, filters: Filters, out: Path) -> tuple[int, list[str]]:
    """Gives the number of captures written, and a message for each that could not be."""
    written, problems = 0, []
    with replacing(out, durable=True) as draft, draft.open("wb") as stream, archive.catalog.read() as db:
        writer = WARCWriter(stream, gzip=out.suffix.lower() != ".warc", warc_version="1.1")
        about = {"software": f"Harvester {__version__}", "format": "WARC File Format 1.1"}
        writer.write_record(writer.create_warcinfo_record(safe_url_string(out.name), about))
        # A member comes after its container, and is inside it.
        written_ids: set[str] = set()
        for record in retrieval.records(db, filters):
            if not gives_its_original(record, filters) or top_level_id(record.id) in written_ids:
                continue
            written_ids.add(record.id)
            for capture in _captures(record, retrieval.history(db, record.id)):
                if problem := _write(archive, writer, capture):
                    problems.append(f"{record.id}: an original is {problem}. Run `harvester audit`.")
                else:
                    written += 1
    return written, problems


def _captures(record: Record, history: list[retrieval.Version]) -> list[_Capture]:
    if record.parent:
        # A member whose container is not among the chosen. It has no address of its own.
        return [
            _Capture(str(record.sha256), f"urn:harvester:{record.id}", str(record.fetched_at), record.mime)
        ]
    wanted = (each for each in history if each.number or each.sha256 == record.sha256)
    return [_capture_of(each) for each in wanted]


def _capture_of(version: retrieval.Version) -> _Capture:
    content_type = version.content_type or version.type_claims["content"]
    # The headers of a copy from the Wayback Machine are that archive's, and not the site's.
    original_url = version.metadata.get("original_url")
    headers = version.http_headers if is_web_address(version.url) and not original_url else []
    url = original_url or version.url
    return _Capture(
        version.sha256, url, version.captured_at, content_type, version.http_status or 200, headers
    )


def _write(archive: Archive, writer: WARCWriter, capture: _Capture) -> str | None:
    with TemporaryDirectory(prefix="harvester-") as scratch:
        try:
            file = archive.store.local_file(capture.sha256, Path(scratch))
            digest = digest_file(file)
        except (FileNotFoundError, PermissionError, UnreadableOriginalError):
            return "missing or unreadable"
        if digest.sha256 != capture.sha256:
            return "damaged"
        with file.open("rb") as body:
            writer.write_record(_record(writer, capture, body, digest.size))
    return None


def _record(writer: WARCWriter, capture: _Capture, body: IO[bytes], size: int) -> Any:
    url = safe_url_string(capture.url)
    shared = {"payload": body, "length": size, "warc_headers_dict": {"WARC-Date": capture.time}}
    if not capture.headers:
        content_type = capture.content_type or "application/octet-stream"
        return writer.create_warc_record(url, "resource", warc_content_type=content_type, **shared)
    # The kept headers name no encoding and no length, as the body was kept decoded.
    headers = [*map(tuple, capture.headers), ("Content-Length", str(size))]
    status_line = f"{capture.status} {responses.get(capture.status, '')}"
    head = StatusAndHeaders(status_line, headers, protocol="HTTP/1.1")
    return writer.create_warc_record(url, "response", http_headers=head, **shared)
