"""What a run lends to its parts: its control, the catalog and the worker processes."""
