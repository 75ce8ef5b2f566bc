"""What the parsers misread or miss in docx, xlsx and pptx."""
