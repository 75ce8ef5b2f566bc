"""The folder of cases that `split` and `export cases` write."""
