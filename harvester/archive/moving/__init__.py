"""Takes an archive from its folder to a database server and an object store."""
