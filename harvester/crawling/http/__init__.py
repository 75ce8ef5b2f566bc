"""Polite HTTP: the gate, robots.txt, retries, redirects and streamed downloads."""
