"""Helpers for the tests of the store."""

import os
import traceback
from contextlib import contextmanager

from sqlalchemy import NullPool, create_engine

from cadsl.store.address import locate
from cadsl.store.verify import Verifier
from tiny_game import LOG, with_verb

PASSWORD = "open-sesame"
TABLES = ["cadsl_rule_file", "cadsl_rule_set", "cadsl_match", "cadsl_entry", "cadsl_judgement"]
RACE = f"{LOG}\nR1 run 1,0  # Zoë’s; '); DROP TABLE cadsl_entry; %s :x\nB1 run 5,6\nR1 run 2,0\n"  # noqa: RUF001


def write_race(folder):
    """The tiny game, with an option whose declining derives an event that taking it undoes."""
    body = """
    offer:
        cheer by runner
        else: tally += 1
    """
    others = "verb cheer(runner: Runner):\n    tally += 10\n"
    others += 'verb rest(runner: Runner) in moves:\n    gait = "trot"'
    return with_verb(folder, body, others)


@contextmanager
def outsider(db):
    """A connection that does not go through cadsl."""
    with create_engine(locate(db), poolclass=NullPool).begin() as connection:
        yield connection


def sql(db, *statements):
    with outsider(db) as connection:
        results = [connection.exec_driver_sql(statement) for statement in statements]
        return results[-1].all() if results[-1].returns_rows else None


def tamper(db, *statements):
    """As the database's owner could: remove its guards, then edit."""
    if db.startswith("sqlite"):
        triggers = sql(db, "SELECT name FROM sqlite_master WHERE type = 'trigger'")
        sql(db, *(f"DROP TRIGGER {name}" for (name,) in triggers), *statements)
    else:
        sql(db, *(f"ALTER TABLE {table} DISABLE TRIGGER ALL" for table in TABLES), *statements)


def problems(store, replay=True):
    return [each.problem for each in Verifier(store, replay=replay).everything() if each.problem]


def fork(work, *arguments):
    """Run `work` in a child that has all of this process's imports. Gives its pid."""
    if pid := os.fork():
        return pid
    try:
        work(*arguments)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def exit_code(pid):
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
