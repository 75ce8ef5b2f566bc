"""The catalog on a PostgreSQL server. Advisory locks do what file locks do for SQLite."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg.types.string import StrDumperUnknown
from sqlalchemy import URL, ExceptionContext, Text, create_engine, event, inspect, make_url, text
from sqlalchemy.dialects.postgresql.psycopg import PGCompiler_psycopg
from sqlalchemy.exc import ArgumentError, DataError, DBAPIError

from harvester.archive.db.catalog import ENGINE_OPTIONS, Catalog, Db
from harvester.errors import StorageError, UsageError

# A machine that loses its power or its network closes no connection. Both ends give it up after a minute.
_CLIENT_OPTIONS = {
    "application_name": "harvester",
    "connect_timeout": "10",
    "keepalives_idle": "30",
    "keepalives_interval": "10",
    "keepalives_count": "3",
    "tcp_user_timeout": "60000",
}
_SERVER_OPTIONS = {
    "tcp_keepalives_idle": "30",
    "tcp_keepalives_interval": "10",
    "tcp_keepalives_count": "3",
    "tcp_user_timeout": "60000",
    # The connection that holds a run's lock is idle for as long as the run lasts.
    "idle_session_timeout": "0",
    # Compiling a query takes longer than any of ours runs.
    "jit": "off",
}

# Advisory locks belong to a database, which may hold an archive in each schema. 0 is the writers' lock.
_LOCK = "hashtext(current_schema()), CAST({} AS integer)"
_TAKE_TURN = text(
    f"SELECT pg_advisory_xact_lock({_LOCK.format(0)}), "
    # A writer that is suspended must not hold up all the others for ever.
    "set_config('idle_in_transaction_session_timeout', '5min', true)"
)
_HOLD_RUN = text(f"SELECT pg_advisory_lock({_LOCK.format(':run')})")
_RELEASE_RUN = text(f"SELECT pg_advisory_unlock({_LOCK.format(':run')})")
_RUN_IS_GONE = text(f"SELECT pg_try_advisory_xact_lock_shared({_LOCK.format(':run')})")
_BACKUPS = text(
    "SELECT schemaname FROM pg_tables WHERE tablename = 'documents' "
    "AND starts_with(schemaname, current_schema() || '_format_') ORDER BY 1"
)
_NOW = text("SELECT date_part('epoch', clock_timestamp())")


class PostgresCatalog(Catalog):
    def __init__(self, address: str) -> None:
        url = _parse(address)
        self.place = f"postgresql://{url.host or url.query.get('host', '')}/{url.database or ''}"
        self._own_runs: set[int] = set()
        self.engine = create_engine(
            url,
            # Each statement of a writer must see what the writers before it have committed.
            isolation_level="READ COMMITTED",
            pool_pre_ping=True,
            pool_size=4,
            max_overflow=-1,
            **ENGINE_OPTIONS,
        )
        self.engine.dialect.statement_compiler = _Compiler
        event.listen(self.engine, "connect", _prepare, insert=True)
        event.listen(self.engine, "handle_error", _blame_the_value)

    @contextmanager
    def read(self) -> Iterator[Db]:
        with super().read() as db:
            yield db.execution_options(isolation_level="REPEATABLE READ")

    def now(self, db: Db) -> float:
        return float(db.execute(_NOW).scalar_one())

    @contextmanager
    def hold_run_lock(self, run_pk: int) -> Iterator[None]:
        with self._connection() as holder:
            holder.execute(_HOLD_RUN, {"run": run_pk})
            holder.commit()
            self._own_runs.add(run_pk)
            try:
                yield
            finally:
                self._own_runs.discard(run_pk)
                with suppress(DBAPIError):
                    holder.execute(_RELEASE_RUN, {"run": run_pk})

    def run_is_alive(self, db: Db, run_pk: int) -> bool:
        return not db.scalar(_RUN_IS_GONE, {"run": run_pk})

    def back_up(self, label: str) -> None:
        quote = self.engine.dialect.identifier_preparer.quote_identifier
        with self._connection() as db:
            copy = quote(f"{db.scalar(text('SELECT current_schema()'))}_{label.replace('-', '_')}")
            db.exec_driver_sql(f"DROP SCHEMA IF EXISTS {copy} CASCADE")
            db.exec_driver_sql(f"CREATE SCHEMA {copy}")
            for name in map(quote, inspect(db).get_table_names()):
                db.exec_driver_sql(f"CREATE TABLE {copy}.{name} AS TABLE {name}")
            db.commit()

    def backups_holding(self, record_ids: Sequence[str]) -> list[str]:
        quote = self.engine.dialect.identifier_preparer.quote_identifier
        with self.read() as db:
            return [
                f"the schema {copy} of {self.place}"
                for copy in db.scalars(_BACKUPS).all()
                if db.scalar(
                    text(f"SELECT count(*) FROM {quote(copy)}.documents WHERE id = ANY(:ids)"),
                    {"ids": list(record_ids)},
                )
            ]

    def scrub(self) -> bool:
        quote = self.engine.dialect.identifier_preparer.quote_identifier
        with self._connection() as db:
            db.execution_options(isolation_level="AUTOCOMMIT")
            # Readers queue behind a rewrite that waits for an older reader, so it must not wait long.
            db.exec_driver_sql("SET lock_timeout = '60s'")
            try:
                # ANALYZE replaces the sample values in the planner's statistics.
                tables = ", ".join(map(quote, inspect(db).get_table_names()))
                db.exec_driver_sql(f"VACUUM (FULL, ANALYZE) {tables}")
            except DBAPIError as error:
                if not isinstance(error.orig, psycopg.errors.LockNotAvailable):
                    raise
                return False
            finally:
                db.exec_driver_sql("RESET lock_timeout")
        return True

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _writers_turn(self, db: Db) -> Iterator[None]:
        db.execute(_TAKE_TURN)
        # A run that has lost its lock may have lost its claims too, and must not record what others now do.
        if not all(self.run_is_alive(db, run_pk) for run_pk in tuple(self._own_runs)):
            raise StorageError(
                f"This run lost its connection to {self.place}, so others may take over its work. "
                "Run the command again."
            )
        yield


def _parse(address: str) -> URL:
    # No message repeats the address, which may hold a password.
    with suppress(ArgumentError, ValueError):
        url = make_url(address)
        # An @ in the host is the tail of a password.
        if url.get_backend_name() in ("postgres", "postgresql") and "@" not in f"{url.host}{url.database}":
            options = {**_CLIENT_OPTIONS, **url.query, "client_encoding": "utf8"}
            return url.set(drivername="postgresql+psycopg", query=options)
    raise UsageError(
        "HARVESTER_DATABASE_URL must have the form postgresql://USER@HOST:PORT/DATABASE. "
        "Put the password in ~/.pgpass or PGPASSWORD, or percent-encode it."
    )


class _Compiler(PGCompiler_psycopg):
    def render_bind_cast(self, type_: Any, dbapi_type: Any, sqltext: str) -> Any:
        # A value takes its column's collation anyway, and COLLATE inside BETWEEN is a syntax error.
        if getattr(dbapi_type, "collation", None):
            type_ = dbapi_type = Text()
        return super().render_bind_cast(type_, dbapi_type, sqltext)


class _TextDumper(StrDumperUnknown):
    """PostgreSQL refuses NUL even as a value to look for."""

    def dump(self, obj: str) -> Any:
        return super().dump(obj.replace("\0", "\ufffd"))


def _blame_the_value(context: ExceptionContext) -> None:
    """A name that is too long for an index is one document's fault, and not the catalog's."""
    if isinstance(context.original_exception, psycopg.errors.ProgramLimitExceeded):
        raise DataError(None, None, context.original_exception)


def _prepare(connection: psycopg.Connection[Any], _: Any) -> None:
    version, encoding = connection.info.server_version, connection.info.parameter_status("server_encoding")
    if version < 140000 or encoding != "UTF8":
        connection.close()
        raise StorageError(
            f"The catalog needs a UTF8 database on PostgreSQL 14 or later, not {encoding} on "
            f"{version // 10000}. Make one with: createdb --encoding UTF8 --template template0 NAME"
        )
    connection.adapters.register_dumper(str, _TextDumper)
    # A plan that was made while a table was nearly empty would be kept as it grows.
    connection.prepare_threshold = None
    connection.execute("; ".join(f"SET {name} = {value}" for name, value in _SERVER_OPTIONS.items()))
    connection.commit()
