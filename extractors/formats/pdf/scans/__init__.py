"""What OCR needs of a PDF: which pages and insets are pictures of writing, and those pictures."""
