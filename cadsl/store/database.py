"""Connections, transactions and the schema: all that differs between SQLite and PostgreSQL."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, event, inspect
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, create_engine

from cadsl.records.errors import NoStore, StoreError
from cadsl.store.address import locate, shown

SCHEMA = 2  # the newest revision under migrations/versions
USABLE = 1  # the oldest that will do for any command but those that may create a store
SCHEMA_TABLE = "cadsl_schema"
WAIT = 10.0  # seconds, for another writer to finish

_WRITERS_LOCK = int.from_bytes(b"cadsl")
_AGAIN = "Nothing already stored is lost"
# By SQLite's name for an error, or PostgreSQL's SQLSTATE.
_TROUBLES = {
    ("SQLITE_BUSY", "SQLITE_LOCKED", "55P03"): (
        "The store is locked by another program.",
        f"{_AGAIN}: try again when it has finished.",
    ),
    ("SQLITE_FULL", "53100"): ("The disk is full.", f"{_AGAIN}: free some space and try again."),
    ("SQLITE_IOERR",): (
        "The disk refused to read or write; it may be full.",
        f"{_AGAIN}: check the disk and try again.",
    ),
    ("SQLITE_NOTADB",): ("This file is not a store of matches.", "Check --db."),
    ("SQLITE_CORRUPT",): ("This file is damaged.", "Restore it from a backup."),
    ("SQLITE_CANTOPEN", "SQLITE_READONLY"): (
        "Cannot open or write this file.",
        "Check its name, and its own and its folder's permissions.",
    ),
}


class Database:
    """One writer at a time, on either database; a reader sees one moment and waits for nobody."""

    def __init__(self, address: str | None, *, create: bool, wait: float = WAIT) -> None:
        self._url, self._wait = locate(address), wait
        self.name = shown(self._url)
        self._sqlite = self._url.drivername == "sqlite"
        self.engine = self._sqlite_engine(create) if self._sqlite else self._postgres_engine()
        try:
            self._prepare(create)
        except BaseException:
            self.engine.dispose()
            raise

    @contextmanager
    def reading(self) -> Iterator[Session]:
        begin = "BEGIN" if self._sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
        with self._transaction(begin) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """All of the block's writes are on the disk when it ends, or none is."""
        lock = f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})"
        # Under repeatable read, a writer would not see what the one that it waited for wrote.
        begin = (
            "BEGIN IMMEDIATE" if self._sqlite else "SET TRANSACTION ISOLATION LEVEL READ COMMITTED"
        )
        with self._transaction(begin) as session:
            if not self._sqlite:
                session.connection().exec_driver_sql(lock)
            yield session
            session.commit()

    def checkpoint(self) -> None:
        """Leave all in SQLite's one file. Closing does so only if nobody else has it open."""
        if self._sqlite:
            with self._reporting(), self.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Session]:
        with self._reporting(), Session(self.engine, expire_on_commit=False) as session:
            session.connection().exec_driver_sql(begin)
            yield session

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as problem:
            code = _code(problem)
            for codes, (cause, hint) in _TROUBLES.items():
                if code.startswith(codes):
                    raise StoreError.at(self.name, cause, hint) from None
            said = str(problem.orig).partition("\n")[0].rstrip(".")
            raise StoreError.at(self.name, f"Cannot use the store: {said}.") from None

    def _sqlite_engine(self, create: bool) -> Engine:
        path = Path(self.name)
        try:
            if create:
                path.parent.mkdir(parents=True, exist_ok=True)
            elif not path.exists():
                raise self._absent()
        except OSError as problem:
            raise StoreError.at(self.name, f"Cannot use this folder: {problem.strerror}.") from None
        # The driver would begin transactions too late to lock with, and never for a migration.
        options = {"timeout": self._wait, "isolation_level": None}
        url = self._url
        # A reader needs files beside the store, unless it is told that nobody can be writing.
        if not os.access(path.parent, os.W_OK) and not os.path.exists(f"{path}-wal"):
            url = url.set(database=path.as_uri(), query={"uri": "true", "immutable": "1"})
        engine = create_engine(url, connect_args=options)
        # Only macOS heeds fullfsync, and there a plain sync may leave a write in the disk's cache.
        for pragma in ("synchronous = FULL", "fullfsync = ON", "foreign_keys = ON"):
            _on_connect(engine, f"PRAGMA {pragma}")
        return engine

    def _postgres_engine(self) -> Engine:
        options = {"connect_timeout": int(WAIT), "client_encoding": "utf8"}
        try:
            engine = create_engine(self._url, connect_args=options, pool_pre_ping=True)
        except ImportError:
            hint = "Install cadsl with its 'postgres' extra."
            raise StoreError.at(self.name, "PostgreSQL needs a driver.", hint) from None
        _on_connect(engine, f"SET lock_timeout = {int(self._wait * 1000)}")
        return engine

    def _prepare(self, create: bool) -> None:
        """Nothing is written until the database is known to be ours, and no newer than we are."""
        with self.reading() as session:
            schema = self._schema(session.connection())
        if schema >= (SCHEMA if create else USABLE):
            return
        if schema == 0 and not create:
            raise self._absent()
        if self._sqlite:
            self._write_ahead()
        with self.writing() as session:
            if self._schema(session.connection()) < SCHEMA:  # another may have got there first
                _migrate(session.connection())

    def _schema(self, connection: Connection) -> int:
        tables = inspect(connection).get_table_names()
        if SCHEMA_TABLE not in tables:
            if tables and self._sqlite:
                cause = "This database belongs to another program."
                raise StoreError.at(self.name, cause, "Give --db a file of its own.")
            return 0
        found = str(connection.exec_driver_sql(f"SELECT version_num FROM {SCHEMA_TABLE}").scalar())
        if not found.isdecimal() or int(found) > SCHEMA:
            cause = f"This store has schema version {found}, and this cadsl knows up to {SCHEMA}."
            raise StoreError.at(self.name, cause, "It has not been touched. Upgrade cadsl.")
        return int(found)

    def _write_ahead(self) -> None:
        # SQLite does not wait its turn for this one statement, as it does for all others.
        deadline = time.monotonic() + self._wait
        with self._reporting(), self.engine.connect() as connection:
            while True:
                try:
                    connection.exec_driver_sql("PRAGMA journal_mode = WAL").close()
                    return
                except DBAPIError as problem:
                    if not _code(problem).startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                        raise
                    time.sleep(0.01)

    def _absent(self) -> NoStore:
        hint = "Check --db, or begin one with: cadsl log add FILE"
        return NoStore.at(self.name, "There is no store here yet.", hint)


def _on_connect(engine: Engine, statement: str) -> None:
    def run(connection: Any, _: object) -> None:
        connection.execute(statement)
        connection.commit()

    event.listen(engine, "connect", run)


def _code(problem: DBAPIError) -> str:
    cause = problem.orig
    return getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""


def _migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "cadsl.store:migrations")
    command.upgrade(config, "head")
