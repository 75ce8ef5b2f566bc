"""The release's number, apart from the package's public names so that any module may import it."""

__version__ = "1.0.0"
