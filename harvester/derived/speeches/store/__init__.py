"""The turns in the catalog."""
