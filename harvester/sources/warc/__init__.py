"""Captures in WARC, ARC and WACZ files."""
