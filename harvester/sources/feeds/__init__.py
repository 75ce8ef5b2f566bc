"""The parts of the `feeds` spider: its arguments, one poll, and what a poll lists."""
