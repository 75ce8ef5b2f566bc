"""The commands that collect documents, and follow what a crawl does."""
