"""Each module mends one fault in the text that PDFium gives."""
