"""Connections and transactions."""

import os.path
import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Self

from sqlalchemy import URL, Connection, Engine, StaticPool, create_engine, event, func, make_url
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import ArgumentError, DBAPIError

from leonardo.core.errors import SetupError

_POSTGRES_CONNECTIONS = 8
_BUSY_SECONDS = 30
_SETUP_LOCK = int.from_bytes(b"leonardo")
_PASSWORD_WITH_AT_SIGN = re.compile(r"[^:]+://[^:/]*:[^@]*@[^@]*@")
_URL_FORMS = (
    "the database URL must look like sqlite:///path/to/leonardo.db "
    "or postgresql://user:password@host/name"
)


class Database:
    def __init__(self, url: str) -> None:
        self.url = _read_url(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.file = sqlite_file(url)
        try:
            self._engine = self._sqlite_engine() if self.is_sqlite else self._postgres_engine()
        except (ArgumentError, TypeError, ValueError):  # An option that the driver cannot take.
            raise SetupError(_URL_FORMS) from None

    def __str__(self) -> str:
        """Where it is, without the password."""
        public = self.url.set(drivername=self.url.get_backend_name(), query={})
        return str(self.file or public.render_as_string(hide_password=True))

    def transaction(self) -> AbstractContextManager[Connection]:
        """A transaction that may write. It commits unless its block raises."""
        return self._engine.begin()

    def reading(self) -> Connection:
        """A connection that reads beside the writer, without waiting for it."""
        return self._engine.connect().execution_options(reads_only=True)

    @contextmanager
    def alone(self, *, foreign_keys: bool = True) -> Iterator[Connection]:
        """A transaction that one process at a time may be in, to migrate or seed."""
        with self._engine.connect() as db:
            unchecked = self.is_sqlite and not foreign_keys
            if unchecked:  # The pragma does nothing inside a transaction.
                db.connection.cursor().execute("PRAGMA foreign_keys = OFF")
            try:
                with db.begin():
                    if not self.is_sqlite:
                        db.execute(func.pg_advisory_xact_lock(_SETUP_LOCK).select())
                    yield db
            finally:
                if unchecked:
                    db.connection.cursor().execute("PRAGMA foreign_keys = ON")

    def begin_sessions_with(self, statement: str) -> None:
        """Run this on every connection from now on, those made after an outage too."""

        def run(connection: DBAPIConnection, _record: object) -> None:
            connection.cursor().execute(statement)
            connection.commit()

        event.listen(self._engine, "connect", run)
        self._engine.dispose()

    def explain(self, error: DBAPIError) -> SetupError:
        return SetupError(f"cannot use the database {self}: {cause_of(error)}")

    def close(self) -> None:
        self._engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _postgres_engine(self) -> Engine:
        return create_engine(
            self.url,
            hide_parameters=True,  # They hold what students typed, and would reach the log.
            pool_size=_POSTGRES_CONNECTIONS,
            connect_args={} if "connect_timeout" in self.url.query else {"connect_timeout": 10},
        )

    def _sqlite_engine(self) -> Engine:
        if self.file:
            try:
                self.file.parent.mkdir(0o700, parents=True, exist_ok=True)
            except OSError as error:
                raise SetupError(f"cannot make the folder for {self.file}: {error}") from None
            with suppress(OSError):  # It is there already, or else connecting will say why not.
                self.file.touch(0o600, exist_ok=False)  # SQLite would let everyone read it.
        engine = create_engine(
            self.url,
            hide_parameters=True,
            poolclass=None if self.file else StaticPool,
            connect_args={"timeout": _BUSY_SECONDS, "check_same_thread": False},
        )
        event.listen(engine, "connect", _configure_sqlite)
        event.listen(engine, "begin", _begin_sqlite)
        return engine


def sqlite_file(url: str) -> Path | None:
    """The file that this URL names, if it names one."""
    read = _read_url(url)
    on_disk = read.get_backend_name() == "sqlite" and read.database not in (None, "", ":memory:")
    return Path(str(read.database)) if on_disk else None


def cause_of(error: DBAPIError) -> str:
    """The driver's complaint in one line, less the parts in which it quotes what is stored."""
    return str(error.orig).strip().partition("\n")[0].partition(" with text '")[0]


def _read_url(given: str) -> URL:
    try:
        url = make_url(given)
    except (ArgumentError, ValueError):
        raise SetupError(_URL_FORMS) from None
    if url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
        if _PASSWORD_WITH_AT_SIGN.match(given):  # Its tail would be taken for the host, and shown.
            raise SetupError("in the database URL, write each @ of the password as %40")
        return url.set(drivername="postgresql+psycopg")
    if url.drivername in ("sqlite", "sqlite+pysqlite") and not (url.host or "uri" in url.query):
        # No shell expands a ~ inside a URL. Path.expanduser would raise for an unknown user.
        return url.set(database=os.path.expanduser(url.database or ""))  # noqa: PTH111
    raise SetupError(_URL_FORMS)


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # We begin transactions ourselves, around DDL too.
    _switch_to_wal(connection)
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")  # Or erased text would stay in the file.


def _switch_to_wal(connection: sqlite3.Connection) -> None:
    """Retry by hand: when two processes switch at once, SQLite fails one without waiting."""
    give_up_at = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if (
                not error.sqlite_errorname.startswith("SQLITE_BUSY")
                or time.monotonic() > give_up_at
            ):
                raise
            time.sleep(0.02)


def _begin_sqlite(db: Connection) -> None:
    # A transaction that reads and only then asks to write can lose to another, so ask first.
    reads_only = db.get_execution_options().get("reads_only")
    db.exec_driver_sql("BEGIN" if reads_only else "BEGIN IMMEDIATE")
