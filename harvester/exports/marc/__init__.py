"""MARC 21 records for a library's catalogue: one for each paper, and one for each opinion."""
