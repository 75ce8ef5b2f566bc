"""A volume's pages, one by one: their type, their heads and their numbers."""
