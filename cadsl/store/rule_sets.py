"""Keeps rule files by their content, so that each is stored once however many matches use it."""

import json
from functools import lru_cache

from sqlmodel import Session, col, select

from cadsl.store.kept_rules import KeptRules
from cadsl.store.tables import RuleFileRow, RuleSetRow, digest


def write(session: Session, rules: KeptRules) -> str:
    """Give the set's hash."""
    name, files = _listing(rules)
    if session.get(RuleSetRow, name) is None:
        for _, content in rules.files:
            if session.get(RuleFileRow, key := digest(content)) is None:
                session.add(RuleFileRow(hash=key, content=content))
        session.add(RuleSetRow(hash=name, files=files))
        session.flush()
    return name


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


@lru_cache(maxsize=8)
def _listing(rules: KeptRules) -> tuple[str, str]:
    files = json.dumps({file: digest(content) for file, content in rules.files})
    return digest(rules.game, files), files
