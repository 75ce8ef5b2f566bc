"""Takes documents out of the collection: for now, or for good."""
