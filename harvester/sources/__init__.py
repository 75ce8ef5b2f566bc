"""What is special about each place that documents come from."""
