"""Folders with a file for each page or table."""
