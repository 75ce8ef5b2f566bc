"""Collections of text that have a form of their own."""
