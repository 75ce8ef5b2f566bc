"""Pictures of pages, and the files in which libraries ship their OCR."""
