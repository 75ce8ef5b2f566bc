"""Files on this machine, read with no archive."""
