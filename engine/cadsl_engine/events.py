"""Events: what the rules derived from the inputs. Folding them rebuilds the state."""

from collections.abc import Iterable
from typing import NamedTuple

from cadsl_engine.values import Terms, Value

SET = "set"  # data: column, key, value
ROLLED = "rolled"  # data: the fields of Rolled
RULED = "ruling"  # data: stands, set or rewind; what it is about; the reason given
WAIVED = "waived"  # data: an illegal line; why it is illegal; what became of it

# Plain tuples while a match runs, as they are several times cheaper to make.
RawEvent = tuple[str, str, int, tuple[Value, ...]]


class Event(NamedTuple):
    """`kind` is one of those above or one that the rules declare; `line` is its input."""

    kind: str
    rule: str
    line: int
    data: tuple[Value, ...]


class Rolled(NamedTuple):
    """A die as it fell. `needed` holds the faces that would succeed, if there was a target."""

    who: str
    purpose: str
    face: str
    die: int
    terms: Terms
    total: int
    needed: tuple[str, ...] | None
    die_name: str = ""


class RolledData(tuple[Value, ...]):
    """A roll as the public sees it. Programs unpack its seven values, so the die is named apart."""

    die_name: str


def published(event: RawEvent) -> Event:
    kind, rule, line, data = event
    if kind == ROLLED:
        values = RolledData(data[:-1])
        values.die_name, data = data[-1], values
    return Event(kind, rule, line, data)


def fold(events: Iterable[RawEvent]) -> dict[str, dict[str, Value]]:
    """Rebuild the state with no rules loaded, as `state[column][key]`.

    A column is a field of the pieces or sides (`state["at"]["H8"]`), or `match` for the rest.
    """
    state: dict[str, dict[str, Value]] = {}
    for kind, _, _, data in events:
        if kind == SET:
            column, key, value = data
            state.setdefault(column, {})[key] = value
    return state
