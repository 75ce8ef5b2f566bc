"""Finds the opinions and orders on pages that have their numbers and sections."""
