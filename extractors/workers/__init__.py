"""The processes in which parsers run."""
