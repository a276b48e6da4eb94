"""Checks that need to know which routine calls which."""

from collections.abc import Iterable, Iterator
from functools import cache

from cadsl.faults import Fault
from cadsl.language.symbols import Routine
from cadsl.language.types import BOOL, INT, NOTHING, Type

MAX_CALL_DEPTH = 60


def recursive(routines: list[Routine], faults: list[Fault]) -> list[Routine]:
    """Routines whose depth must be counted as they run: at least one on every cycle of calls."""
    heights: dict[Routine, int] = {}
    counted: dict[Routine, None] = {}

    def height(routine: Routine, path: list[Routine]) -> int:
        if routine in path:
            counted[routine] = None
            return 0
        if routine not in heights and len(path) <= MAX_CALL_DEPTH:
            below = [height(callee, [*path, routine]) for callee in routine.calls]
            heights[routine] = 1 + max(below, default=0)
        return heights.get(routine, 1)

    for routine in routines:
        if height(routine, []) > MAX_CALL_DEPTH:
            cause = f"The rule '{routine.rule.id}' nests calls more than {MAX_CALL_DEPTH} deep."
            faults.append(Fault(routine.node.place, cause, "Move part of it into a phase."))
            break
    return list(counted)


def check_set_up(routines: list[Routine]) -> list[Fault]:
    """While a position is being read nobody can answer, so no reaction may play then."""
    faults = []
    for routine in (each for each in routines if each.kind in ("header", "setup")):
        for reached in (each for each in _reached_from(routine) if each.plays):
            cause = f"This reaction can run while the position is read, from {routine.node.place}."
            hint = "Let it only change state and emit events."
            faults.append(Fault(reached.node.place, cause, hint))
            break
    return faults


def _reached_from(routine: Routine, skipped: str = "") -> Iterator[Routine]:
    """But not by way of a routine of the `skipped` kind."""
    seen, waiting = {routine}, [routine]
    while waiting:
        reached = waiting.pop()
        yield reached
        waiting += [each for each in reached.calls if each not in seen and each.kind != skipped]
        seen.update(reached.calls)


def check_timeless(routines: list[Routine]) -> list[Fault]:
    """Regions are remembered and events are narrated later, so neither may read state."""
    faults = []
    for routine in (each for each in routines if each.kind in ("region", "event")):
        for reached in _reached_from(routine):
            if reached.reads_state is not None:
                cause = (
                    f"The {routine.kind} '{routine.name}' reads state, at {reached.reads_state}."
                )
                hint = (
                    "Use a function." if routine.kind == "region" else "Give the event that value."
                )
                faults.append(Fault(routine.node.place, cause, hint))
                break
    return faults


def rolling(routines: Iterable[Routine]) -> list[Routine]:
    """Those whose outcomes are worth listing. One that is behind a verb is listed on its own."""

    @cache
    def rolls(routine: Routine) -> list[str]:
        forced = (
            node for node in routine.node.walk() if node.kind == "roll" and not node.parts[-1]
        )
        return [node.parts[0].text for node in forced] if routine.kind == "procedure" else []

    def is_worth_listing(procedure: Routine) -> bool:
        found = [word for reached in _reached_from(procedure, "verb") for word in rolls(reached)]
        loops = any(node.kind in ("for_each", "repeat") for node in procedure.node.walk())
        return bool(found) and (loops or found != ["check"])

    return [
        each
        for each in routines
        if each.kind == "procedure" and each.result in (NOTHING, BOOL)
        if is_worth_listing(each)
    ]


def _takes(routine: Routine, wanted: Type) -> bool:
    """One of that type, or a list of them."""
    return any(wanted in (given, given.item) for _, given in routine.params)


def formulas(routines: Iterable[Routine], roll: Type) -> tuple[str, ...]:
    return tuple(
        each.identifier
        for each in routines
        if each.kind == "function" and each.result == INT
        if _takes(each, roll)
        if not any(reached.reads_state for reached in _reached_from(each))
    )


def announcing(routines: Iterable[Routine], roll: Type) -> dict[str, tuple[str, ...]]:
    """The procedures that take a roll and only emit events, to which nothing reacts."""
    found = {}
    for each in routines:
        if (
            each.kind != "procedure"
            or each.result != NOTHING
            or each.plays
            or not _takes(each, roll)
        ):
            continue
        nodes = list(each.node.walk())
        statements = [part for node in nodes if node.kind == "suite" for part in node.parts]
        if all(node.kind in ("branch", "emit", "give") for node in statements) and all(
            callee.kind == "function" for callee in each.calls
        ):
            found[each.identifier] = tuple(n.parts[0].text for n in nodes if n.kind == "emit")
    return found
