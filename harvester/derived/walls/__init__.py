"""Pages that many links lead to in place of their documents."""
