"""A case's pages as HTML, with their printed lines or flowing."""
