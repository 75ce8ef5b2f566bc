"""What awaits a person, and what people have decided."""
