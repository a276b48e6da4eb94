"""The first tables, and the triggers that keep them append-only."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

_REFUSAL = "The store of matches is append-only."
# Each table's unique keys. SQLite's REPLACE deletes the row that holds one and fires no trigger.
_KEYS: dict[str, list[tuple[str, ...]]] = {
    "cadsl_rule_file": [("hash",), ("rowid",)],
    "cadsl_rule_set": [("hash",), ("rowid",)],
    "cadsl_match": [("number",), ("id",)],
    "cadsl_entry": [("match", "line")],
    "cadsl_judgement": [("match", "lines"), ("rowid",)],
}


def upgrade() -> None:
    op.create_table(
        "cadsl_rule_file",
        sa.Column("hash", sa.String, primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "cadsl_rule_set",
        sa.Column("hash", sa.String, primary_key=True),
        sa.Column("files", sa.String, nullable=False),
    )
    op.create_table(
        "cadsl_match",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("id", sa.String, nullable=False, unique=True),
        *_required(sa.String, "name", "sides", "game", "version", "overlays", "logic"),
        sa.Column("rule_set", sa.String, sa.ForeignKey("cadsl_rule_set.hash"), nullable=False),
    )
    op.create_table(
        "cadsl_entry",
        sa.Column("match", sa.Integer, sa.ForeignKey("cadsl_match.number"), primary_key=True),
        sa.Column("line", sa.Integer, primary_key=True),
        *_required(sa.String, "text", "hash"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "cadsl_judgement",
        sa.Column("match", sa.Integer, sa.ForeignKey("cadsl_match.number"), primary_key=True),
        sa.Column("lines", sa.Integer, primary_key=True),
        *_required(sa.String, "head", "time", "verdict", "seal"),
        *_required(sa.Integer, "size", "standing"),
        sa.Column("line", sa.Integer),
        sa.Column("rule", sa.String),
        sa.Column("reason", sa.String),
        sa.Column("events", sa.LargeBinary, nullable=False),
    )
    op.create_index("ix_cadsl_judgement_head", "cadsl_judgement", ["head"])
    if op.get_bind().dialect.name == "sqlite":
        _guard_sqlite()
    else:
        _guard_postgres()


def _required(kind: type[sa.String | sa.Integer], *names: str) -> list[sa.Column[object]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _guard_sqlite() -> None:
    refuse = f"BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"
    for table, keys in _KEYS.items():
        for change in ("update", "delete"):
            op.execute(f"CREATE TRIGGER {table}_no_{change} BEFORE {change} ON {table} {refuse}")
        same = [" AND ".join(f'"{column}" = NEW."{column}"' for column in key) for key in keys]
        taken = " OR ".join(f"EXISTS (SELECT 1 FROM {table} WHERE {test})" for test in same)
        op.execute(
            f"CREATE TRIGGER {table}_no_replace BEFORE INSERT ON {table} WHEN {taken} {refuse}"
        )


def _guard_postgres() -> None:
    op.execute(
        "CREATE FUNCTION cadsl_refuse() RETURNS trigger LANGUAGE plpgsql"
        f" AS $$ BEGIN RAISE EXCEPTION '{_REFUSAL}'; END $$"
    )
    for table in _KEYS:
        op.execute(
            f"CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON {table}"
            " FOR EACH STATEMENT EXECUTE FUNCTION cadsl_refuse()"
        )
