"""The commands that search, show and write out a collection."""
