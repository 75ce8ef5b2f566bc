"""PostgreSQL's COPY, which loads rows many times faster than INSERT."""

from collections.abc import Iterable, Sequence
from typing import Any

import psycopg
from psycopg import sql
from sqlalchemy import TableClause
from sqlalchemy.exc import DBAPIError

from harvester.archive.db.catalog import Db


def copy_rows(db: Db, table: TableClause, rows: Iterable[Sequence[Any]]) -> int:
    """Each row has a value for every column, JSON as text. Gives their number."""
    columns = sql.SQL(", ").join(map(sql.Identifier, table.c.keys()))
    statement = sql.SQL("COPY {} ({}) FROM STDIN").format(sql.Identifier(table.name), columns)
    connection = db.connection.driver_connection
    assert isinstance(connection, psycopg.Connection)
    try:
        with connection.cursor() as cursor:
            with cursor.copy(statement) as copy:
                for row in rows:
                    copy.write_row(row)
            return cursor.rowcount
    except psycopg.Error as error:
        if connection.broken:
            db.invalidate(error)
        raise DBAPIError.instance(f"COPY {table.name}", None, error, psycopg.Error) from error
