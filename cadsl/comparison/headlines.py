"""What an incident comes to under one version, in a verdict's words, as far as it is certain."""

from collections.abc import Mapping, Sequence

from cadsl.comparison.reruns import Rerun
from cadsl.comparison.results import Columns, Headline
from cadsl.comparison.topics import handovers
from cadsl.judging.answer import answer, version_title
from cadsl.judging.incident import last_incident
from cadsl.judging.narration import names_in
from cadsl.judging.verdict import Grounds
from cadsl.judging.words import Words
from cadsl.language.rulebook import Rulebook
from cadsl_engine.events import SET
from cadsl_engine.match import Checkpoint, Match

MAX_FACTS = 2


def headline_of(
    book: Rulebook, match: Match, start: Checkpoint, rerun: Rerun, *, refused: bool = False
) -> Headline:
    """Up to the first die that the record leaves open. A line that lapsed is not `refused`."""
    events = rerun.events[start.events : rerun.certain]
    match.state.restore(start.state)
    ends, state = handovers(book.program), None
    for kind, _, _, data in events:
        if kind == SET:
            match.state.apply(*data)
        elif kind in ends:
            state = state or _columns(match)
    grounds = Grounds(
        events=last_incident(book.program, events),
        facts=match.facts(),
        names=names_in(match),
        pending=[rerun.due] if rerun.due else [],
    )
    if refused and (refusal := rerun.refusal):
        grounds = grounds._replace(verdict="illegal", rule=refusal.rule, reason=refusal.reason)
    said = answer(grounds, book)
    sentences = [said.headline, *(said.reasons[:1] if not refused else ())]
    if rerun.due and said.next and not refused and said.rule != rerun.due.rule:
        sentences.append(said.next)
    return Headline(
        version_title(Words(book)), " ".join(sentences), grounds, state or _columns(match)
    )


def told_apart(
    books: Sequence[Rulebook], headlines: Sequence[Headline], facts: Sequence[Mapping[str, str]]
) -> tuple[Headline, ...]:
    """Where the two headlines are the same, each goes on to the facts that differ."""
    if headlines[0].text != headlines[1].text:
        return tuple(headlines)
    found = []
    for book, own, differing in zip(books, headlines, facts, strict=True):
        words = Words(book, own.grounds.names)
        more = [words.fact(*each) for each in [*differing.items()][:MAX_FACTS]]
        found.append(own._replace(text=" ".join([own.text, *more])))
    return tuple(found)


def _columns(match: Match) -> Columns:
    return {name: dict(column) for name, column in match.state.columns.items()}
