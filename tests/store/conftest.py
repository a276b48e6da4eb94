"""Every test that takes `db` runs on SQLite and on a PostgreSQL server of its own."""

import os
import shutil
import subprocess
import tempfile
from importlib.util import find_spec
from pathlib import Path
from uuid import uuid4

import pytest

from cadsl.store.matches import Store
from cadsl.versions.library import Library
from cadsl.versions.loader import Loader
from store_support import PASSWORD, sql, write_race


@pytest.fixture(scope="session")
def postgres():
    """The address of a throwaway cluster, which listens only on a socket in its own folder."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    initdb = next((Path(each).resolve() for each in found if each), None)
    if initdb is None or find_spec("psycopg") is None:
        give_up = pytest.fail if os.environ.get("CADSL_TEST_EVERYTHING") == "1" else pytest.skip
        give_up("PostgreSQL's server, or psycopg, is not installed.")
    # Not under pytest's folder: that is closed to other users, and too long for a socket's name.
    with tempfile.TemporaryDirectory(prefix="cadsl-pg-") as folder:
        user = "postgres" if os.geteuid() == 0 else None  # the server will not run as root
        Path(folder, "password").write_text(PASSWORD)
        for path in (folder, f"{folder}/password") if user else ():
            shutil.chown(path, user)

        def run(program, *arguments):
            command = [initdb.with_name(program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-Ucadsl", "-Apassword", "--pwfile=password", "-EUTF8", "--no-locale", "-N")
        run("pg_ctl", "-l", "log", "-o", f"-k {folder} -h '' -p 5432", "start")
        try:
            yield f"postgresql://cadsl:{PASSWORD}@/postgres?host={folder}&port=5432"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/matches.db"
    server, schema = request.getfixturevalue("postgres"), f"test_{uuid4().hex}"
    sql(server, f"CREATE SCHEMA {schema}")
    return f"{server}&options=-csearch_path%3D{schema}"


@pytest.fixture
def store(db):
    with Store(db, create=True) as store:
        yield store


@pytest.fixture(scope="session")
def loader(tmp_path_factory):
    return Loader(Library([write_race(tmp_path_factory.mktemp("rules"))]))
