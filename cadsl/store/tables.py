"""The rows. A change here needs a migration, which is what creates the tables."""

from hashlib import sha256

from sqlalchemy import MetaData
from sqlmodel import Field, SQLModel


class Row(SQLModel):
    metadata = MetaData()  # apart from the tables of any program that imports cadsl


class RuleFileRow(Row, table=True):
    __tablename__ = "cadsl_rule_file"

    hash: str = Field(primary_key=True)
    content: bytes


class RuleSetRow(Row, table=True):
    """A game at one moment. `files` is JSON: each file's name and hash, in reading order."""

    __tablename__ = "cadsl_rule_set"

    hash: str = Field(primary_key=True)
    files: str


class MatchRow(Row, table=True):
    """`number` counts from 1 with no gaps. `sides` and `overlays` are JSON lists."""

    __tablename__ = "cadsl_match"

    number: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    id: str = Field(unique=True)
    name: str
    sides: str
    game: str
    version: str
    overlays: str
    logic: str
    rule_set: str = Field(foreign_key="cadsl_rule_set.hash")

    def digest(self) -> str:
        """What the first judgement's seal builds on."""
        about = self.id, self.name, self.sides, self.game, self.version, self.overlays
        return digest(*about, self.logic, self.rule_set)


class EntryRow(Row, table=True):
    __tablename__ = "cadsl_entry"

    match: int = Field(primary_key=True, foreign_key="cadsl_match.number")
    line: int = Field(primary_key=True)
    text: str
    hash: str


class JudgementRow(Row, table=True):
    """One write: how a match stood when it had this many `lines`, of `size` bytes in all.

    The match's events were then the first `standing` of those before, followed by `events`.
    """

    __tablename__ = "cadsl_judgement"

    match: int = Field(primary_key=True, foreign_key="cadsl_match.number")
    lines: int = Field(primary_key=True)
    head: str = Field(index=True)
    time: str
    verdict: str
    seal: str
    size: int
    standing: int
    line: int | None
    rule: str | None
    reason: str | None
    events: bytes

    def digest(self, previous: str) -> str:
        """The `seal` that this row should have, given the one before."""
        text = self.lines, self.size, self.head, self.time
        finding = self.verdict, self.line, self.rule, self.reason
        return digest(previous, *text, *finding, self.standing, self.events)


class NoteRow(Row, table=True):
    """What the board keeps beside a match, such as its running clock. `value` is JSON."""

    __tablename__ = "cadsl_note"

    match: int = Field(primary_key=True, foreign_key="cadsl_match.number")
    name: str = Field(primary_key=True)
    value: str


def digest(*parts: bytes | str | int | None) -> str:
    """The SHA-256 of the parts, each after its length so that they cannot run together."""
    whole = sha256()
    for part in parts:
        content = part if isinstance(part, bytes) else str(part).encode()
        whole.update(len(content).to_bytes(8) + content)
    return whole.hexdigest()
