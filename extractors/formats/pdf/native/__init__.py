"""PDFium and its pages and objects, as Python values."""
