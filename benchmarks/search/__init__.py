"""Search and the console, on a large archive."""
