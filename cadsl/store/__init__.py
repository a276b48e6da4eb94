"""The append-only store of matches. Importing SQLModel is slow, so nothing is imported here."""
