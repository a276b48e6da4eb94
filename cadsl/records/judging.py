"""Judges what is to be stored, and judges again what has been."""

from collections.abc import Sequence
from itertools import count

from cadsl.faults import Place, error
from cadsl.judging.opening import open_log, open_stored
from cadsl.judging.replay import judge
from cadsl.judging.verdict import Verdict
from cadsl.logs import chain
from cadsl.logs.lines import read_lines
from cadsl.records.errors import Stale
from cadsl.records.stored import Judgement, MatchStore, NewMatch, StoredMatch, measure, stale
from cadsl.versions.kept_rules import keep
from cadsl.versions.loader import Loader


def add_log(store: MatchStore, text: str, name: str, loader: Loader) -> tuple[StoredMatch, bool]:
    """Store a log that has a verdict, whatever that is. Say whether it was new."""
    lines = chain.entries(text)
    measure(name, lines)
    log, rulebook, notes = open_log(text, name, loader)
    judgement = Judgement.of(judge(log, rulebook, notes))
    names = log.position.names
    sides = [names[side] for side in rulebook.program.roster.sides if side in names]
    kept = keep(loader, rulebook.game, rulebook.revision)
    return store.add(NewMatch(name, lines, judgement, rulebook, kept, sides))


def add_exactly(
    store: MatchStore, text: str, name: str, loader: Loader
) -> tuple[StoredMatch, bool]:
    """As `add_log`, but never a match that has grown since: a comment sets a copy of it apart."""
    lines = copy = chain.entries(text)
    for number in count(1):
        match, added = add_log(store, chain.text_of(copy), name, loader)
        if match.lines == len(copy):
            break
        copy = [*lines, f"# Copy {number}: a longer match that begins like this is stored too."]
    return match, added


def append_lines(
    store: MatchStore,
    id: str,
    lines: Sequence[str],
    *,
    head: str | None = None,
    keep_illegal: bool = False,
) -> tuple[StoredMatch | None, Verdict]:
    """Judge the match with these lines added, and store them; give None if they are refused.

    `head` is the beginning of the head that the caller last saw. Without it, lines that lose a race
    are judged again after those that won.
    """
    while True:
        match = store.find(id)
        if head is not None and not match.head.startswith(head):
            raise stale(match)
        before = store.text(match)
        measure(match.id, lines, match.lines, len(before.encode()))
        verdict = rejudge(store, match, before + chain.text_of(lines))
        if (verdict.version, verdict.overlays) != (match.version, match.overlays):
            cause = "A stored match cannot change its rules."
            raise error(Place(match.id), cause, "Export it, edit that file, and add it.")
        if verdict.verdict == "illegal" and not keep_illegal and read_lines(chain.text_of(lines)):
            return None, verdict
        judgement = Judgement.of(verdict, store.events(match))
        try:
            return store.append(match.id, match.head, lines, judgement), verdict
        except Stale:
            continue


def rejudge(store: MatchStore, match: StoredMatch, text: str) -> Verdict:
    """Under the rule files that were stored with the match."""
    kept = store.rules(match)
    return judge(
        *open_stored(text, match.id, kept, match.version, match.hash, None, match.overlays)
    )
