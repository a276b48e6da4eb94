"""Reads and writes matches. It judges nothing: see `cadsl.records.judging` for that."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Self

from sqlalchemy import bindparam, exists, insert
from sqlalchemy.orm import defer
from sqlmodel import Session, col, func, select

from cadsl.faults import InputError, Place, error
from cadsl.judging.source import Source
from cadsl.logs import chain
from cadsl.records.errors import StoreError, damaged
from cadsl.records.stored import (
    ID_LENGTH,
    SEARCHED_LINES,
    TITLE,
    Judgement,
    NewMatch,
    Notes,
    StoredMatch,
    as_text,
    measure,
    mentions,
    now,
    pack,
    stale,
    unpack,
)
from cadsl.store import rule_sets
from cadsl.store.database import WAIT, Database
from cadsl.store.tables import EntryRow, JudgementRow, MatchRow, NoteRow, RuleSetRow
from cadsl.versions.kept_rules import KeptRules
from cadsl_engine.events import Event

_PAGE = 200

# Writes are built once and bypass the session, which would cost more than a short match's rows do.
_INSERT = {table: insert(table) for table in (MatchRow, EntryRow, JudgementRow)}
_BEFORE_ADDING = select(
    select(func.min(JudgementRow.match))
    .where(JudgementRow.head == bindparam("head"))
    .label("same"),
    select(func.max(MatchRow.number)).label("last"),
    exists().where(col(RuleSetRow.hash) == bindparam("rule_set")),
)
_NOTES = select(NoteRow.name, NoteRow.value).where(NoteRow.match == bindparam("match"))
_LAST_HEAD = select(JudgementRow.head).where(JudgementRow.match == MatchRow.number)
_HEADS = (
    select(
        MatchRow.id,
        _LAST_HEAD.order_by(col(JudgementRow.lines).desc()).limit(1).scalar_subquery(),
        NoteRow.name,
        NoteRow.value,
    )
    .outerjoin_from(MatchRow, NoteRow)
    .where(col(MatchRow.id).in_(bindparam("ids", expanding=True)))
)
_BEGINNING_WITH = (
    select(MatchRow)
    .where(
        exists().where(
            col(EntryRow.match) == MatchRow.number,
            col(EntryRow.line) == bindparam("line"),
            col(EntryRow.hash) == bindparam("hash"),
        )
    )
    .order_by(col(MatchRow.number).desc())
)


class Store:
    """A `MatchStore` in a database.

    `address` is a URL or a file; None means `CADSL_DB`, or else the user's own store.
    """

    def __init__(self, address: str | None, *, create: bool = False, wait: float = WAIT) -> None:
        self.database = Database(address, create=create, wait=wait)
        self._rules: tuple[str, KeptRules] | None = None  # the last read: neighbours share theirs

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.engine.dispose()

    def add(self, new: NewMatch) -> tuple[StoredMatch, bool]:
        name, lines, judgement, rulebook, rules, sides = new
        size = measure(name, lines)
        hashes = list(chain.links(lines))
        keys = {"head": hashes[-1], "rule_set": rule_sets.hash_of(rules)}
        with self.database.writing() as session:
            same, last, has_rules = session.connection().execute(_BEFORE_ADDING, keys).one()
            if same is not None:
                if (match := session.get(MatchRow, same)) is None:
                    raise damaged(hashes[-1][:ID_LENGTH], "details")
                return _described(match, _latest(session, match)), False
            if not has_rules:
                rule_sets.write(session, rules)
            match = MatchRow(
                number=(last or 0) + 1,
                id=hashes[-1][:ID_LENGTH],
                name=as_text(name),
                sides=json.dumps(sides),
                game=rulebook.game,
                version=rulebook.version,
                overlays=json.dumps(rulebook.overlays),
                logic=rulebook.hash,
                rule_set=keys["rule_set"],
            )
            session.connection().execute(_INSERT[MatchRow], match.model_dump())
            return _write(session, match, None, lines, hashes, size, judgement), True

    def append(self, id: str, head: str, lines: Sequence[str], judgement: Judgement) -> StoredMatch:
        """It reads no old line."""
        with self.database.writing() as session:
            match = self.row(session, id)
            last = _latest(session, match)
            if last.head != head:
                raise stale(_described(match, last))
            size = measure(match.id, lines, last.lines, last.size)
            hashes = list(chain.links(lines, head))
            return _write(session, match, last, lines, hashes, size, judgement)

    def find(self, id: str) -> StoredMatch:
        """By its id, or a beginning that no other id has."""
        with self.database.reading() as session:
            match = self.row(session, id)
            return _described(match, _latest(session, match))

    def row(self, session: Session, id: str) -> MatchRow:
        found: Sequence[MatchRow] = ()
        if re.fullmatch("[0-9a-f]+", start := id.lower()):
            within = col(MatchRow.id).between(start, start.ljust(ID_LENGTH, "f"))
            found = session.exec(select(MatchRow).where(within).limit(5)).all()
        if not found:
            cause = f"No match in {self.database.name} has this id."
            raise error(Place(id), cause, "See: cadsl log list")
        if len(found) > 1:
            ids = ", ".join(sorted(match.id for match in found))
            raise error(Place(id), f"Several ids begin like this: {ids}.", "Give more of it.")
        return found[0]

    def count(self) -> int:
        with self.database.reading() as session:
            return session.exec(select(func.count()).select_from(MatchRow)).one()

    def matches(self) -> Iterator[StoredMatch]:
        """Oldest first, in flat memory."""
        return map(self._describe, self.rows())

    def latest_played(self, most: int, words: Sequence[str] = ()) -> list[StoredMatch]:
        """One that is damaged is left for `verify` to report."""
        played = select(JudgementRow.time).where(JudgementRow.match == MatchRow.number)
        played = played.order_by(col(JudgementRow.lines).desc()).limit(1)
        order = played.scalar_subquery().desc().nulls_last(), col(MatchRow.number).desc()
        found: list[StoredMatch] = []
        with self.database.reading() as session:
            wanted = select(MatchRow).order_by(*order).limit(None if words else most)
            for match in session.exec(wanted).all():
                if len(found) < most and (not words or _mentions(session, match, words)):
                    with suppress(InputError):
                        found.append(_described(match, _latest(session, match)))
        return found

    def beginning_with(self, lines: Sequence[str]) -> list[StoredMatch]:
        keys, found = {"line": len(lines), "hash": chain.head(chain.text_of(lines))}, []
        with self.database.reading() as session:
            for match in session.exec(_BEGINNING_WITH, params=keys).all():
                with suppress(InputError):
                    found.append(_described(match, _latest(session, match)))
        return found

    def notes(self, match: StoredMatch) -> Notes:
        with self.database.reading() as session:
            rows = session.connection().execute(_NOTES, {"match": match.number})
            return {name: json.loads(value) for name, value in rows}

    def note(self, match: StoredMatch, name: str, value: object) -> None:
        with self.database.writing() as session:
            session.merge(NoteRow(match=match.number, name=name, value=json.dumps(value)))

    def heads(self, ids: Sequence[str]) -> dict[str, tuple[str, Notes]]:
        found: dict[str, tuple[str, Notes]] = {}
        with self.database.reading() as session:
            for id, head, name, value in session.connection().execute(_HEADS, {"ids": ids}):
                notes = found.setdefault(id, (head, {}))[1]
                if name is not None:
                    notes[name] = json.loads(value)
        return found

    def rows(self) -> Iterator[MatchRow]:
        """A page at a time, so that a slow reader holds no transaction open."""
        after = 0
        while True:
            later = select(MatchRow).where(MatchRow.number > after).order_by(col(MatchRow.number))
            with self.database.reading() as session:
                page = session.exec(later.limit(_PAGE)).all()
            if not page:
                return
            yield from page
            after = page[-1].number

    def text(self, match: StoredMatch, *, checked: bool = True) -> str:
        """The log up to `match.head`. Unless it is `checked`, it may have been tampered with."""
        wanted = select(EntryRow.text).where(
            EntryRow.match == match.number, EntryRow.line <= match.lines
        )
        with self.database.reading() as session:
            text = chain.text_of(session.exec(wanted.order_by(col(EntryRow.line))))
        if checked and chain.head(text) != match.head:
            raise damaged(match.id, "lines")
        return text

    def events(self, match: StoredMatch) -> list[Event]:
        wanted = select(JudgementRow).where(
            JudgementRow.match == match.number, JudgementRow.lines <= match.lines
        )
        events: list[Event] = []
        with self.database.reading() as session:
            seal = session.get_one(MatchRow, match.number).digest()
            for row in session.exec(wanted.order_by(col(JudgementRow.lines))):
                if (seal := row.digest(seal)) != row.seal:
                    raise damaged(match.id, "events")
                events[row.standing :] = unpack(row.events)
        return events

    def rules(self, match: StoredMatch) -> KeptRules:
        if (known := self._rules) is None or known[0] != match.rule_set:
            with self.database.reading() as session:
                rules = rule_sets.read(session, match.rule_set, match.game)
            if rules is None:
                raise damaged(match.id, "rule files")
            self._rules = known = match.rule_set, rules
        return known[1]

    def source(self, match: StoredMatch) -> Source:
        return Source(
            match.id, self.text(match), self.rules(match), match.version, match.hash, match.overlays
        )

    def sources(self) -> Iterator[Source]:
        """Every match. A damaged one raises its fault only when it is read, so the rest follow."""
        for row in self.rows():
            try:
                yield self.source(self._describe(row))
            except StoreError:
                raise
            except InputError as problem:
                yield Source(row.id, faults=problem.faults)

    def _describe(self, match: MatchRow) -> StoredMatch:
        with self.database.reading() as session:
            return _described(match, _latest(session, match))


def _write(
    session: Session,
    match: MatchRow,
    last: JudgementRow | None,
    lines: Sequence[str],
    hashes: Sequence[str],
    size: int,
    judgement: Judgement,
) -> StoredMatch:
    before, number = last.lines if last else 0, match.number
    entries = [
        {"match": number, "line": line, "text": text, "hash": hash}
        for line, (text, hash) in enumerate(zip(lines, hashes, strict=True), before + 1)
    ]
    session.connection().execute(_INSERT[EntryRow], entries)
    row = JudgementRow(
        match=number,
        lines=before + len(lines),
        head=hashes[-1],
        time=now(),
        verdict=judgement.verdict,
        seal="",
        size=size,
        standing=judgement.standing,
        line=judgement.line,
        rule=judgement.rule,
        reason=judgement.reason,
        events=pack(judgement.events),
    )
    row.seal = row.digest(last.seal if last else match.digest())
    session.connection().execute(_INSERT[JudgementRow], row.model_dump())
    return _described(match, row)


def _mentions(session: Session, match: MatchRow, words: Sequence[str]) -> bool:
    first = select(EntryRow.text).where(
        EntryRow.match == match.number, EntryRow.line <= SEARCHED_LINES
    )
    title = session.get(NoteRow, (match.number, TITLE))
    named = [match.name, match.id, json.loads(title.value) if title else ""]
    return mentions([*named, *session.exec(first)], words)


def _latest(session: Session, match: MatchRow) -> JudgementRow:
    wanted = select(JudgementRow).where(JudgementRow.match == match.number)
    wanted = wanted.options(defer(JudgementRow.events))  # type: ignore[arg-type]
    last = session.exec(wanted.order_by(col(JudgementRow.lines).desc()).limit(1)).first()
    if last is None:
        raise damaged(match.id, "verdicts")
    return last


def _described(match: MatchRow, last: JudgementRow) -> StoredMatch:
    try:
        sides, overlays = (tuple(json.loads(each)) for each in (match.sides, match.overlays))
    except (TypeError, ValueError):
        raise damaged(match.id, "details") from None
    return StoredMatch(
        id=match.id,
        name=match.name,
        sides=sides,
        game=match.game,
        version=match.version,
        overlays=overlays,
        hash=match.logic,
        lines=last.lines,
        head=last.head,
        time=last.time,
        verdict=last.verdict,
        line=last.line,
        rule=last.rule,
        reason=last.reason,
        number=match.number,
        rule_set=match.rule_set,
    )
