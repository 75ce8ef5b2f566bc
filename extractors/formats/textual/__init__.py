"""Formats that are plain text with a syntax."""
