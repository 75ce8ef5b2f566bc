"""Hearings by speaker: the turns of every transcript in the archive."""
