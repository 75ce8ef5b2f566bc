"""The fate of everything that was ever listed, and the runs that work on it."""
