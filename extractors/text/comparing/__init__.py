"""How texts differ, and how much they resemble each other."""
