"""Keeps rule files by their content, so that each is stored once however many matches use it."""

import json
from functools import lru_cache

from sqlmodel import Session, col, select

from cadsl.store.tables import RuleFileRow, RuleSetRow, digest
from cadsl.versions.kept_rules import KeptRules


@lru_cache(maxsize=8)
def hash_of(rules: KeptRules) -> str:
    return digest(rules.game, _listing(rules))


def write(session: Session, rules: KeptRules) -> None:
    """The set is new, though most of its files may not be."""
    for _, content in rules.files:
        if session.get(RuleFileRow, key := digest(content)) is None:
            session.add(RuleFileRow(hash=key, content=content))
    session.add(RuleSetRow(hash=hash_of(rules), files=_listing(rules)))
    session.flush()


def read(session: Session, name: str, game: str) -> KeptRules | None:
    """None if any part is missing or altered."""
    row = session.get(RuleSetRow, name)
    if row is None or digest(game, row.files) != name:
        return None
    listed: dict[str, str] = json.loads(row.files)
    rows = session.exec(select(RuleFileRow).where(col(RuleFileRow.hash).in_(listed.values())))
    contents = {digest(file.content): file.content for file in rows}
    if not all(key in contents for key in listed.values()):
        return None
    return KeptRules(game, tuple((file, contents[key]) for file, key in listed.items()))


def _listing(rules: KeptRules) -> str:
    return json.dumps({file: digest(content) for file, content in rules.files})
