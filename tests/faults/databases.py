"""Puts a catalog on PostgreSQL back as it was. On SQLite, a copy of the archive's folder does that."""

import os
import uuid
from urllib.parse import urlsplit

from tests.services.postgres import sql


class Snapshot:
    """Of the database in HARVESTER_DATABASE_URL, if that is set."""

    def __init__(self):
        self._url = os.environ.get("HARVESTER_DATABASE_URL")
        if self._url:
            self._name, self._copy = urlsplit(self._url).path[1:], f"copy_{uuid.uuid4().hex}"
            self._command(f"CREATE DATABASE {self._copy} TEMPLATE {self._name}")

    def restore(self):
        if self._url:
            self._command(f"DROP DATABASE {self._name} WITH (FORCE)")
            self._command(f"CREATE DATABASE {self._name} TEMPLATE {self._copy}")

    def _command(self, statement):
        sql(self._url.replace(f"/{self._name}?", "/postgres?"), statement)
