"""The files of a package: fetching them, describing them, and choosing which are searched."""
