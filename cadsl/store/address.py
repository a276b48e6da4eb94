"""Where a store is, and how to say so without giving a password away."""

import os
import re
from pathlib import Path

from platformdirs import user_data_path
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from cadsl.records.errors import StoreError

DB_VARIABLE = "CADSL_DB"

_LIKE_A_URL = re.compile(
    r"^\s*[\w+]{2,}:|://|password\s*=|(^|\s)(host|hostaddr|port|dbname|user|service|sslmode)\s*=",
    re.IGNORECASE,
)
_FORMS = "Give a file's path, sqlite:///PATH or postgresql://USER:PASSWORD@HOST/DATABASE."


def locate(given: str | None) -> URL:
    """A fault here never repeats the address: a password in a mistyped one could be anywhere."""
    where = "--db" if given is not None else DB_VARIABLE
    if given is None:
        given = os.environ.get(DB_VARIABLE) or str(user_data_path("cadsl") / "matches.db")
    if not _LIKE_A_URL.search(given):
        return _file(given, where)
    try:
        url = make_url(given)
    except (ArgumentError, ValueError):
        raise StoreError.at(where, "This is not the address of a store.", _FORMS) from None
    if url.drivername == "sqlite" and not (url.host or url.username or url.query):
        return _file(url.database or "", where)
    if url.drivername not in ("postgresql", "postgres", "postgresql+psycopg"):
        raise StoreError.at(where, "A store is a SQLite file or a PostgreSQL database.", _FORMS)
    if url.username and given.count("@") > 1:
        raise StoreError.at(where, "This address has more than one @.", "Write the others as %40.")
    return url.set(drivername="postgresql+psycopg")


def shown(url: URL) -> str:
    if url.drivername == "sqlite":
        return str(url.database)
    # The query goes whole, since it may hold a password too.
    return url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)


def _file(path: str, where: str) -> URL:
    if path in ("", ":memory:"):
        raise StoreError.at(where, "This names no file, so nothing would be kept.", _FORMS)
    return URL.create("sqlite", database=str(Path(os.path.expanduser(path)).absolute()))
