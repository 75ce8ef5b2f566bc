"""The id under which a record is published."""

import hashlib
import re

# A local file's key is its path. An address may hold a secret after any of these signs.
_PRIVATE = re.compile(r"^files/|[?;]")


def public_id(record_id: str) -> str:
    """Its own, unless that could give something away. Published links hold these, so they must not change."""
    root, mark, member = record_id.partition("!/")
    if not _PRIVATE.search(root):
        return record_id
    return f"{root.partition('/')[0]}/{hashlib.sha256(root.encode()).hexdigest()[:20]}{mark}{member}"
