"""Structures that are made from stored documents, such as the cases in a volume."""
