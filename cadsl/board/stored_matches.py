"""The requests about stored matches: opening a file, listing, naming, and watching for lines."""

import json
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from typing import Annotated

from cadsl.board.arguments import Name, uploaded
from cadsl.board.live import LiveMatch
from cadsl.board.live_matches import LiveMatches
from cadsl.board.replies import Json, Reply
from cadsl.board.standing import standing
from cadsl.faults import InputError
from cadsl.logs import chain
from cadsl.records.judging import add_exactly
from cadsl.records.stored import TITLE, Notes, StoredMatch

SUMMARY = "summary"  # the note that saves a list from replaying its matches
MAX_SUMMARISED = 50  # for one list; the rest have their turn at the next


def add_match(
    matches: LiveMatches,
    name: Name = "board.match",
    text: str | None = None,
    base64: str | None = None,
) -> Reply:
    text = uploaded(name, text, base64)
    stored, added = add_exactly(matches.store, text, name, matches.loader)
    lines = chain.entries(text)
    while not lines[-1].strip():
        lines.pop()
    others = [each for each in matches.store.beginning_with(lines) if each.id != stored.id]
    found = max(others, key=lambda each: (each.lines, -each.number), default=None)
    longer = {"id": found.id, "lines": found.lines} if found and found.lines > len(lines) else None
    return Reply(stored.as_json() | {"longer": longer}, 201 if added else 200)


def list_matches(
    matches: LiveMatches,
    most: Annotated[int, range(1, 10_001)] = 50,
    search: Annotated[str, range(201)] = "",
) -> Json:
    listed, left = [], MAX_SUMMARISED
    for stored in matches.store.latest_played(most, search.split()):
        notes = matches.store.notes(stored)
        known = notes.get(SUMMARY, {})
        if known.get("head") != stored.head and left:
            known, left = _summary(matches, stored), left - 1
        faulty = stored.verdict in ("illegal", "false-claim")
        state = {True: "over", False: "in-play", None: None}[known.get("over")]
        listed.append(
            stored.as_json()
            | {"title": notes.get(TITLE) or known.get("title") or _untitled(stored)}
            | {"score": known.get("score"), "date": known.get("date") or stored.time[:10]}
            | {"over": known.get("over"), "state": stored.verdict if faulty else state}
        )
    return {"matches": listed, "total": matches.store.count()}


def get_heads(matches: LiveMatches, id: Annotated[Sequence[str], range(1, 1_001)]) -> Json:
    """Enough to tell whether any of these matches has changed."""
    found = matches.store.heads(id).items()
    return {"heads": {id: {"head": head, "notes": digest(notes)} for id, (head, notes) in found}}


def get_head(matches: LiveMatches, id: str) -> Json:
    stored = matches.find(id)
    return {"id": stored.id, "head": stored.head, "notes": digest(matches.store.notes(stored))}


def digest(notes: Notes) -> str:
    shown = {name: value for name, value in notes.items() if name != SUMMARY}
    return sha256(json.dumps(shown, sort_keys=True).encode()).hexdigest()[:16]


def title(live: LiveMatch, notes: Notes) -> str:
    return notes.get(TITLE) or live.log.about.get("title") or _untitled(live.stored)


def _untitled(stored: StoredMatch) -> str:
    return " v ".join(stored.sides) if stored.sides[1:] else stored.name.removesuffix(".match")


def _summary(matches: LiveMatches, stored: StoredMatch) -> Json:
    """A match that cannot be replayed is listed all the same."""
    found: Json = {}
    with suppress(InputError), matches.peek(stored) as live:
        now, about = standing(live), live.log.about
        scores = [each.names[0] for each in live.program.reported if each.role == "score"]
        # A file that was opened whole has said all that it is going to.
        whole = live.stored.head.startswith(stored.id) and live.play.match.over
        found = {"head": live.stored.head, "title": about.get("title"), "date": about.get("date")}
        found |= {"score": now.facts.get(scores[0]) if scores else None, "over": now.over or whole}
        matches.store.note(stored, SUMMARY, found)
    return found
