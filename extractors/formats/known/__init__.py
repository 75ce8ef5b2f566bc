"""Each module here declares its `FORMATS`, and is found by itself.

All are imported at start-up, so one that holds its own `read` imports its parser inside that function.
"""
