"""Reading pictures of text, and judging the result."""
