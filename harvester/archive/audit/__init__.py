"""Proves that the archive is intact, and says what is not."""
