"""Bytes to text, by chardet."""

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-32")


def encoding_of(data: bytes, charset: str | None = None) -> str:
    """A declared `charset` leaves chardet only the choice between it and Unicode."""
    import chardet
    from chardet.registry import lookup_encoding
    from w3lib.encoding import resolve_encoding

    declared = lookup_encoding(resolve_encoding(charset) or charset) if charset else None
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        prefer_superset=True,
        include_encodings=[declared, *_UNICODE] if declared else None,
        no_match_encoding=declared or "cp1252",
    )
    # It names no encoding for what looks binary.
    return found["encoding"] or "utf-8"


def decode(data: bytes, charset: str | None = None) -> str:
    return data.decode(encoding_of(data, charset), "replace")
