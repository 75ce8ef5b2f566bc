"""The commands to try first."""
