"""Built sample documents, for the demo and the tests."""
