"""Records: writing them, reading them back, and choosing among them."""
