"""Full-text search, alike on both databases."""
