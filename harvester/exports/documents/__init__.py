"""A document with its members, in the forms that `extract` prints and `export` writes."""
