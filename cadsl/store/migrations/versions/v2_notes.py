"""The board's notes on a match. They are no part of its record, so they may change."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "cadsl_note",
        sa.Column("match", sa.Integer, sa.ForeignKey("cadsl_match.number"), primary_key=True),
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("value", sa.String, nullable=False),
    )
