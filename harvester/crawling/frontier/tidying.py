"""Makes a listed document fit to be stored: strangers wrote its values, and some are secrets."""

import hashlib
import re
from dataclasses import replace
from typing import Any

from extractors.text.cleaning import clean_line, clean_value
from extractors.text.dates import parse_date
from harvester.crawling.http.addresses import without_credentials
from harvester.items import ListedDocument

# PostgreSQL cannot index a much longer id.
_LONGEST_KEY = 1000
# A secret may go by any name, so only what is known to be harmless is stored.
_PLAIN_HEADERS = re.compile(r"accept(-language)?|origin|referer|user-agent|x-requested-with", re.IGNORECASE)
_PLAIN_META = ("dont_redirect", "dont_retry", "download_timeout", "max_retry_times", "proxy")
_SECRET_PARAMETER = re.compile(
    r"(?<=[?&;])[^=&;?]*(auth|key|pass|pwd|secret|sess|sid|sig|ticket|token)[^=&;?]*=[^&;?]*&?", re.IGNORECASE
)


def tidied(listed: ListedDocument, spider: str) -> ListedDocument:
    metadata = clean_value(listed.metadata) if listed.metadata else {}
    written = clean_line(str(listed.date or ""))
    date = parse_date(written) if written else None
    if date and written.startswith(f"{date}T"):
        date = written
    elif written and date != written:
        metadata = {"date_as_written": written, **metadata}
    return replace(
        listed,
        source=listed.source or spider,
        key=tidy_key(listed.key),
        url=without_credentials(clean_line(listed.url) if not listed.url.isprintable() else listed.url),
        name=clean_line(listed.name) or None if listed.name else None,
        title=clean_line(listed.title) or None if listed.title else None,
        date=date,
        metadata=metadata,
        details=clean_value(listed.details) if listed.details else {},
    )


def tidy_key(key: str) -> str:
    """The key as it stands in a record's id. Keys that differ stay different."""
    # "!/" parts a member's id from its parent's.
    tidy = without_credentials(key).replace("!/", "%21/")
    if not tidy.isprintable() or len(tidy.encode()) > _LONGEST_KEY:
        digest = hashlib.sha256(tidy.encode(errors="backslashreplace")).hexdigest()[:16]
        return f"{clean_line(tidy).encode()[: _LONGEST_KEY - 20].decode(errors='ignore')}~{digest}"
    return tidy


def stored_request(listed: ListedDocument) -> dict[str, Any]:
    """What its row keeps for the download. `withheld` names what only the listing run may know."""
    headers = {
        name.title(): value for name, value in listed.headers.items() if _PLAIN_HEADERS.fullmatch(name)
    }
    if "Referer" in headers:
        headers["Referer"] = _SECRET_PARAMETER.sub("", without_credentials(headers["Referer"])).rstrip("?&")
    meta = {
        name: value for name, value in listed.meta.items() if name in _PLAIN_META and "@" not in str(value)
    }
    withheld = [name for name in listed.headers if name.title() not in headers]
    withheld += [name for name in listed.meta if name not in meta]
    parts = {"headers": headers, "meta": meta, "withheld": withheld, "has_body": listed.body is not None}
    return {name: clean_value(part) for name, part in parts.items() if part}
