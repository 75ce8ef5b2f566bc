"""Chooses a document's title, date and docket among the pieces of its row."""
