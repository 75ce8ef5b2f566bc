"""Reads any page that lists documents, and sitemaps."""
