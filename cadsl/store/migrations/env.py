"""Run by Alembic, inside the transaction that `Database` has opened."""

from alembic import context

from cadsl.store.database import SCHEMA_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=SCHEMA_TABLE)
context.run_migrations()
