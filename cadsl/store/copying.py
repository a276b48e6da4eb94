"""Copies one store into another, row for row, so that every id, hash and seal stays as it is."""

from sqlalchemy import Connection, Table, inspect, select, tuple_

from cadsl.records.errors import StoreError
from cadsl.store.database import Database
from cadsl.store.tables import NoteRow, Row

_PAGE = 500


def copy_store(source: Database, target: Database) -> None:
    """The target may be empty, or an earlier copy. It gets all that is missing, or nothing."""
    with source.reading() as reading, target.writing() as writing:
        ours, theirs = reading.connection(), writing.connection()
        for table in Row.metadata.sorted_tables:
            if not inspect(ours).has_table(table.name):  # an older schema lacks it
                continue
            if table.name == NoteRow.__tablename__:  # notes are the only rows that change
                theirs.execute(table.delete())
            if not _copy_table(table, ours, theirs):
                cause = f"This store holds matches that are not those of {source.name}."
                raise StoreError.at(target.name, cause, "It is unchanged. Copy to a new one.")


def _copy_table(table: Table, ours: Connection, theirs: Connection) -> bool:
    """False if the target has a row of the same key with other content."""
    key = table.primary_key.columns
    for page in ours.execute(select(table), execution_options={"yield_per": _PAGE}).partitions():
        keys = [tuple(row._mapping[column] for column in key) for row in page]
        present = set(theirs.execute(select(table).where(tuple_(*key).in_(keys))))
        if not present <= set(page):
            return False
        if missing := [row._asdict() for row in page if row not in present]:
            theirs.execute(table.insert(), missing)
    return True
