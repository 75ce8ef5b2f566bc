"""The catalog on a PostgreSQL server."""
