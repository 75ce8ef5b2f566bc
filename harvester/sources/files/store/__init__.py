"""What the catalog knows of local files."""
