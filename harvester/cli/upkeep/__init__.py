"""The commands that look after a collection."""
