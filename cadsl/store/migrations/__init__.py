"""Alembic's scripts. A revision is named by its schema version, and never changes once released."""
