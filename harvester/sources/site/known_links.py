"""What requests have shown of doubtful links. Every site's walk shares it, and so asks no link twice."""

import time
from collections.abc import Iterable
from typing import Literal

from extractors.listings.addresses import identity
from extractors.listings.model import Kind
from harvester.archive.db.catalog import Db
from harvester.archive.ledger import memos
from harvester.crawling.frontier.tidying import tidy_key

# A link is `dead` if it gives an error, or a web page where its like give files. `unknown` is never kept.
Answer = Kind | Literal["dead", "unknown"]

_MEMOS = "site"
# A dead link may be mended.
_DEAD_FOR_SECONDS = 7 * 86400


def remember(db: Db, url: str, answer: Answer) -> None:
    memos.note(db, _MEMOS, _key(url), {"answer": answer, "at": int(time.time())})


def recall(db: Db, urls: Iterable[str], *, forget_dead: bool) -> dict[str, Answer]:
    keys = {url: _key(url) for url in urls}
    said = memos.recall(db, _MEMOS, keys.values())
    stale_at = float("inf") if forget_dead else time.time() - _DEAD_FOR_SECONDS
    return {
        url: said[key]["answer"]
        for url, key in keys.items()
        if key in said and (said[key]["answer"] != "dead" or said[key]["at"] > stale_at)
    }


def _key(url: str) -> str:
    return tidy_key(identity(url))
