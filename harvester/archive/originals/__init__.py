"""The stored files, in a folder or in S3."""
