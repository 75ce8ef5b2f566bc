"""What the parsers misread or miss in doc and xls."""
