"""The parts of the `files` spider."""
