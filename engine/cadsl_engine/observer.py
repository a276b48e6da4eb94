"""The one way to watch a match. Nothing outside the engine patches a match or reads its frames."""

from collections.abc import Callable

from cadsl_engine.events import RawEvent
from cadsl_engine.questions import Answer, Choice, Face, Roll
from cadsl_engine.values import Value

Run = Callable[..., Value]


class Observer:
    """Override what you want to see; the rest costs nothing. A hook may stop play by raising.

    `phase`, `question`, `roll` and `event` work on the plain build of the rules, in which a routine
    may have been merged into its callers. Any other hook selects the slower, observed build.
    """

    # If `call` is for these alone, the rest may be merged as in the plain build.
    routines: frozenset[str] | None = None

    # Whether `call` may be given only the first of the `stages` of a procedure among those.
    runs_stages = False

    # The kinds of `event` that it is told of, if not all.
    kinds: frozenset[str] | None = None

    # Only while no observer writes to the columns itself can the plain build remember results.
    writes_state = True

    def phase(self) -> None:
        """Told as each phase begins."""

    def question(self, choice: Choice, ask: Callable[[Choice], Answer | None]) -> Answer | None:
        """Stands between the rules and the source, which `ask` puts the choice to."""
        return ask(choice)

    def roll(self, roll: Roll, throw: Callable[[Roll], Face]) -> Face:
        """Likewise for a die."""
        return throw(roll)

    def event(self, event: RawEvent) -> None:
        """Told after each event, other than a change of state."""

    def call(self, routine: str, run: Run) -> Run:
        """Asked once for each routine. What it gives is called in the routine's place."""
        return run

    def statement(self, origin: int) -> None:
        """Told before each statement, which is given as its index in `Program.origins`."""

    @property
    def wants_calls(self) -> bool:
        return self.wants("call", "statement")

    def wants(self, *hooks: str) -> bool:
        return any(getattr(type(self), hook) is not getattr(Observer, hook) for hook in hooks)
