"""Who cites whom: the citations that each case makes, the cases that they mean, and their links."""
