"""Transcripts of congressional hearings, split into the turns of their speakers."""
