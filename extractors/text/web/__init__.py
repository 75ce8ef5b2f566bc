"""The text of a web page: all that shows, or only its article."""
