"""Checks `timer` lines, which tell the board what clocks to show and can change no verdict."""

from cadsl.faults import error
from cadsl.language.symbols import Symbols
from cadsl_engine.program import Verb

MAX_SECONDS = 86_400


def timers(symbols: Symbols, verbs: dict[str, Verb]) -> dict[str, int | None]:
    found: dict[str, int | None] = {}
    for _, member in symbols.members("timer"):
        with symbols.collecting():
            name, seconds = member.node.parts
            verb = verbs.get(symbols.routine("verb", name).name)
            if verb is None:  # it did not compile, and has been reported
                continue
            actor, slots = verb.actor and verb.actor.kind, [(s.kind, s.many) for s in verb.slots]
            if seconds is None:
                if actor or not verb.anytime or slots != [("int", False)] * 2:
                    hint = "Name an 'anytime' verb that takes minutes and seconds."
                    raise error(name.place, f"'{name.text}' cannot read a clock.", hint)
            elif actor != "side" or slots:
                hint = "Name a verb that takes a side and nothing else."
                raise error(name.place, f"'{name.text}' cannot end a countdown.", hint)
            elif len(seconds.text) > 5 or not 0 < int(seconds.text) <= MAX_SECONDS:
                hint = f"Give 1 to {MAX_SECONDS:,} seconds."
                raise error(seconds.place, "No timer runs for this long.", hint)
            found[verb.name] = int(seconds.text) if seconds else None
    return found
