"""Chooses the records that are documents, and finds the original of each revisit."""

import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict
from datetime import UTC
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urldefrag, urlsplit

from extractors.errors import LimitError
from extractors.text.cleaning import clean_line
from extractors.text.dates import parse_moment
from extractors.warc.captures import read_head, write_body
from extractors.warc.records import Damage, DamagedRecordError, Record
from harvester.archive import Archive
from harvester.archive.records import retrieval
from harvester.clock import timestamp
from harvester.crawling.frontier.tidying import tidy_key
from harvester.items import ListedDocument
from harvester.sources.warc import places
from harvester.sources.warc.places import Place
from harvester.sources.warc.store import Seen, moments_taken
from harvester.values import is_web_address

_CAPTURES = ("response", "resource", "revisit")
# Under other schemes, such as dns: and metadata:, a crawler keeps its own notes.
_FILES_OFF_THE_WEB = ("file:", "ftp:", "urn:harvester:")
# What some tools give as the digest of a 304.
_DIGEST_OF_NOTHING = "sha1:3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ"
_NO_ORIGINAL = (
    "The web archive notes only that it was unchanged, and lacks the earlier capture. "
    "Crawl the folder that has both files."
)


class Lister:
    """It blocks, so a spider runs it in a thread."""

    def __init__(self, source: str, archive: Archive, scratch: Path, alarm: Callable[[str], None]) -> None:
        self._source = source
        self._archive = archive
        self._scratch = scratch
        self.alarm = alarm
        self._seen = Seen()
        # Records that are no documents, by what they are.
        self.passed_over: Counter[str] = Counter()

    def captures_in(self, path: Path) -> Iterator[ListedDocument]:
        try:
            for place, found in places.walk(path, self._scratch):
                try:
                    if isinstance(found, Damage):
                        raise DamagedRecordError(found.reason)
                    yield from self._capture(place, found)
                except DamagedRecordError as error:
                    self.alarm(f"{path}, at byte {place.offset:,}: {error}. It is left out.")
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            self.alarm(f"{path} could not be read to its end: {error}.")

    def revisits(self) -> Iterator[ListedDocument]:
        """Call it last, as an original may lie in a later file."""
        for revisit in self._seen.revisits():
            url, second, details = revisit["url"], revisit["second"], revisit["details"]
            if original := self._seen.original(revisit["refers_to"]):
                if "passed_over" in original:
                    self.passed_over[original["passed_over"]] += 1
                else:
                    yield from self._listed(url, second, original | details)
            elif held := self._held_original(revisit):
                with self._archive.store.open(held.sha256) as stream:
                    details |= {"sha256": held.sha256, "content_type": held.content_type}
                    yield from self._listed(url, second, details, stream.read())
            else:
                self.passed_over["revisits without their original"] += 1
                yield from self._listed(url, second, details | {"sha256": "", "skip": _NO_ORIGINAL})

    def close(self) -> None:
        self._seen.close()

    def _capture(self, place: Place, record: Record) -> Iterator[ListedDocument]:
        fields = record.fields
        if fields["warc-type"] not in _CAPTURES:
            return
        if not is_web_address(record.url):
            if record.url.lower().startswith(_FILES_OFF_THE_WEB):
                self.passed_over["files without an http or https address"] += 1
            return
        url = clean_line(urldefrag(record.url).url)
        second = _second(fields.get("warc-date"))
        if second is None:
            raise DamagedRecordError(f"The record of {url} has no date")
        head, digest = read_head(record), fields.get("warc-payload-digest")
        is_revisit = fields["warc-type"] == "revisit"
        if head.status not in (None, 200) and not (is_revisit and head.status == 304):
            self.passed_over["redirects and errors"] += 1
            return
        details: dict[str, Any] = {"head_at": asdict(place), "payload_digest": digest}
        if is_revisit:
            earlier_url = fields.get("warc-refers-to-target-uri", url).strip("<>")
            earlier_time = _second(fields.get("warc-refers-to-date"))
            names = _names(digest, fields.get("warc-refers-to"), earlier_url, earlier_time)
            revisit = {"url": url, "second": second, "details": details, "refers_to": names}
            self._seen.add_revisit(revisit | {"earlier_url": earlier_url, "earlier_time": earlier_time})
            return
        try:
            body = write_body(record, head, None, self._archive.config.limits.max_file_size)
        except LimitError as error:
            yield from self._listed(url, second, {"sha256": "", "skip": str(error)})
            return
        names = _names(digest, fields.get("warc-record-id"), url, second)
        if not body.size and not body.cut:
            self.passed_over["empty answers"] += 1
            self._seen.add_original(names, {"passed_over": "empty answers"})
            return
        original = {"body_at": asdict(place), "sha256": body.sha256, "cut": body.cut}
        original["content_type"] = head.content_type
        self._seen.add_original(names, original)
        yield from self._listed(url, second, original | details)

    def _held_original(self, revisit: dict[str, Any]) -> retrieval.Version | None:
        """From a file that an earlier crawl took in."""
        digest = revisit["details"]["payload_digest"]
        with self._archive.catalog.read() as db:
            kept = retrieval.history(db, f"{self._source}/{tidy_key(revisit['earlier_url'])}")
        for version in kept:
            is_named = digest and version.metadata.get("payload_digest") == digest
            is_meant = is_named or version.captured_at == revisit["earlier_time"]
            if is_meant and version.number and self._archive.store.has(version.sha256):
                return version
        return None

    def _listed(
        self, url: str, second: str, details: dict[str, Any], body: bytes | None = None
    ) -> Iterator[ListedDocument]:
        with self._archive.catalog.read() as db:
            held = moments_taken(db, f"{self._source}/{tidy_key(url)}", second)
        if moment := self._seen.moment_for(tidy_key(url), second, details["sha256"], held):
            name = unquote(urlsplit(url).path).rpartition("/")[2] or "index"
            yield ListedDocument(key=url, url=url, name=name, captured_at=moment, details=details, body=body)


def _names(digest: str | None, record_id: str | None, url: str, second: str | None) -> list[str]:
    """The ways in which a revisit may name its original, the surest first."""
    names = (digest, record_id, second and f"{second} {url}")
    return [clean_line(name) for name in names if name and name != _DIGEST_OF_NOTHING]


def _second(written: str | None) -> str | None:
    moment = parse_moment(written or "")
    return timestamp(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()) if moment else None
