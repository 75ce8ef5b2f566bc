"""What the readers of all formats do to text."""
