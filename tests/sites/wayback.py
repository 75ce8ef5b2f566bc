"""The Wayback Machine on loopback: made-up captures, or its recorded exchanges."""

import base64
import hashlib
import json
import re
from datetime import UTC, datetime
from email.utils import format_datetime
from urllib.parse import parse_qs, urlsplit

from tests.sites.server import Reply

INDEX = "/cdx/search/cdx"
_RECORDED_AT = "https://web.archive.org"


class Wayback:
    """Fills a `Site`. Its index is sorted, windowed and paged as the real one is, but ignores `url`."""

    def __init__(self, site, rows_a_page=3):
        self._site, self._rows_a_page, self._rows = site, rows_a_page, []
        site[INDEX] = self._index

    def capture(
        self, original, time, body, content_type="text/html", *, status=200, revisit=False, **headers
    ):
        """Gives the path at which it plays back. `time` is the start of 14 digits."""
        time += "00000101000000"[len(time) :]
        data = body.encode() if isinstance(body, str) else body
        digest = base64.b32encode(hashlib.sha1(data).digest()).decode()
        kind = "warc/revisit -" if revisit else f"{content_type} {status}"
        sort_key = re.sub(r"^https?://(www\.)?|:80\b", "", original.lower())
        self._rows.append((sort_key, time, f"{original} {kind} {digest} {len(data)}"))
        moment = datetime.strptime(time, "%Y%m%d%H%M%S").replace(tzinfo=UTC)
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        headers["Memento-Datetime"] = format_datetime(moment, usegmt=True)
        path = f"/web/{time}id_/{original}"
        self._site[path] = Reply(data, content_type, status, headers)
        return path

    def _index(self, visit):
        query = {name: value for name, (value,) in visit.query.items()}
        rows = [row for row in sorted(self._rows) if query.get("from", "") <= row[1] <= query.get("to", "9")]
        start = int(query.get("resumeKey", "at%2B0").removeprefix("at%2B"))
        end = start + min(self._rows_a_page, int(query["limit"]))
        body = "".join(" ".join(row) + "\n" for row in rows[start:end])
        return Reply(body + (f"\nat%2B{end}\n" if end <= len(rows) else ""), "text/plain")


def replay(site, data):
    """Serve the recorded captures. Gives each recorded search, as a function that answers its pages."""
    folder, searches = data / "sources/wayback", {}
    for line in (folder / "exchanges.jsonl").read_text().splitlines():
        exchange = json.loads(line.replace(_RECORDED_AT, site.url))
        body = (folder / exchange["body_file"]).read_bytes() if exchange["body_file"] else b""
        reply = Reply(body, exchange["headers"].pop("content-type", None), exchange["status"])
        reply.headers = exchange["headers"]
        if exchange["case"].startswith("search"):
            pages = searches.setdefault(exchange["case"], {})
            pages.setdefault(_resume_key(exchange["url"]), reply)
        else:
            site[exchange["url"].removeprefix(site.url)] = reply
    return {
        case: lambda visit, pages=pages: pages.get(_resume_key(visit.target), Reply())
        for case, pages in searches.items()
    }


def _resume_key(url):
    return parse_qs(urlsplit(url).query).get("resumeKey", [None])[0]
