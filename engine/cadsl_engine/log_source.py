"""A log as a source: how its lines meet the rules' questions."""

from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from cadsl_engine.answers import Opening, choice_openings, describe_roll, roll_opening
from cadsl_engine.errors import Refused
from cadsl_engine.inputs import DECLINES, ROLLS, Input
from cadsl_engine.match import Checkpoint, Match
from cadsl_engine.program import Verb
from cadsl_engine.questions import DECLINABLE, FORCED, OPTIONAL, Answer, Choice, Roll, Waiting
from cadsl_engine.state import AT, SIDE
from cadsl_engine.values import Value, listed


class Bookmark(NamedTuple):
    """A checkpoint, and where in the inputs it was taken."""

    checkpoint: Checkpoint
    cursor: int
    decliner: str | None = None


class LogSource:
    """Answers from recorded inputs. When they run out it declines what it may, and then waits."""

    def __init__(
        self, match: Match, inputs: Sequence[Input], start: Bookmark, *, listing: bool = False
    ) -> None:
        self.match = match
        self.inputs = inputs
        self.cursor = start.cursor
        self.bookmarks = [start]
        self.openings: list[Opening] | None = [] if listing else None
        self.next = inputs[start.cursor] if start.cursor < len(inputs) else None
        # `X declines` may be meant for his roll, though an option of his came first and took it.
        self._decliner = start.decliner
        self._barred: tuple[str, str] | None = None
        self._together: tuple[str, ...] = ()
        self._anytime = {v.shape: v for v in match.program.verbs.values() if v.anytime}
        self._anytime_words = {verb.word for verb in self._anytime.values()}
        match.restore(start.checkpoint)

    def between_phases(self) -> None:
        if self.next is not None and self.cursor > self.bookmarks[-1].cursor:
            bookmark = Bookmark(self.match.checkpoint(), self.cursor, self._decliner)
            self.bookmarks = [self.bookmarks[0], self.bookmarks[-1], bookmark]

    def choose(self, choice: Choice) -> Answer | None:
        while (entry := self._peek()) is not None:
            for index, (verb, actors, _) in enumerate(choice.options):
                if verb.shape in entry.shapes and entry.who in actors:
                    self._take()
                    return index, self._arguments(verb, entry)
            if choice.required:
                self._out_of_place(entry, choice)
            if entry.word != DECLINES:
                return None
            asked = {actor for _, actors, _ in choice.options for actor in actors}
            sides = self.match.state.columns[SIDE]
            for_all = any(sides.get(actor or "", actor) == entry.who for actor in asked)
            if not for_all and entry.who not in asked:
                return None
            self._take()
            self._decliner = entry.who
            # One of several who declines leaves the choice open to the rest.
            if for_all or len(asked) == 1:
                return None
        if self.openings is not None:
            self.openings += choice_openings(self.match, choice)
        if choice.required:
            raise Waiting
        return None

    def roll(self, roll: Roll) -> str | None:
        entry = self._peek()
        together = self._together if roll.who in self._together else ()
        self._together = ()
        if entry is not None and entry.who == roll.who:
            if entry.word == ROLLS:
                self._take()
                face: str = entry.shapes[ROLLS][0]
                return face
            if entry.word == DECLINES:
                if roll.due == FORCED:
                    reason = f"{roll.who} may not decline the roll {describe_roll(roll)}."
                    raise Refused(roll.rule, reason, entry.line)
                self._take()
                return None
        if roll.due == DECLINABLE and self._decliner == roll.who:
            self._decliner = None
            return None
        if entry is None and self.openings is not None:
            self.openings.append(roll_opening(roll, together))
        if roll.due == OPTIONAL:
            return None
        if entry is None:
            return self.unrolled(roll)
        reason = f"{roll.who} must first roll {describe_roll(roll)}."
        if roll.due == DECLINABLE:
            reason += f" To give that roll up, write '{roll.who} {DECLINES}'."
        if self._barred is not None:
            raise Refused(self._barred[0], f"{self._barred[1]} {reason}", entry.line)
        raise Refused(roll.rule, reason, entry.line)

    def unrolled(self, roll: Roll) -> str:
        """The inputs ran out where a roll is due."""
        raise Waiting

    def next_up(self, actors: tuple[str, ...]) -> str:
        self._together = actors
        entry = self._peek()
        if entry is not None and entry.who is not None and entry.who in actors:
            return entry.who
        return self._decliner if self._decliner and self._decliner in actors else actors[0]

    def upcoming(self, word: str) -> str | None:
        return self.next.who if self.next is not None and self.next.word == word else None

    def bar(self, rule: str, reason: str) -> None:
        self._barred = self._barred or (rule, reason)

    def finish(self) -> None:
        """The game is over, so no input may remain."""
        if self.next is not None:
            rule = self.match.events[-1][1]
            raise Refused(rule, "The game is over: nothing more can be played.", self.next.line)

    def _take(self) -> None:
        self.match.begin(self.inputs[self.cursor].line)
        self.cursor += 1
        self.next = self.inputs[self.cursor] if self.cursor < len(self.inputs) else None
        self._decliner = self._barred = None

    def _peek(self) -> Input | None:
        """The next input, once any that may come at any time have been dealt with."""
        while (entry := self.next) is not None and entry.word in self._anytime_words:
            verb = next((self._anytime[s] for s in entry.shapes if s in self._anytime), None)
            if verb is None:
                break
            self._take()
            self.match.perform(verb, (), self._arguments(verb, entry))
        return self.next

    def _arguments(self, verb: Verb, entry: Input) -> tuple[Value, ...]:
        """Check the pieces that a line names, and put a piece's cell where a cell is wanted."""
        at = self.match.state.columns[AT]

        def resolve(kind: str, value: Value) -> Value:
            if isinstance(value, str) and kind in ("cell", "place", "piece"):
                if value not in at or (at[value] is None and kind != "piece"):
                    raise Refused(verb.rule, f"{value} is not on the board.", entry.line)
                return at[value] if kind == "cell" else value
            return value

        arguments = [resolve(verb.actor.kind, entry.who)] if verb.actor else []
        for slot, value in zip(verb.slots, entry.shapes[verb.shape], strict=True):
            if slot.many:
                arguments.append(tuple([resolve(slot.kind, each) for each in value]))
            else:
                arguments.append(resolve(slot.kind, value))
        return tuple(arguments)

    def _out_of_place(self, entry: Input, choice: Choice) -> NoReturn:
        if self._barred is not None:
            raise Refused(*self._barred, entry.line)
        if entry.word == ROLLS:
            reason = f"No roll is due from {entry.who}."
        elif entry.word == DECLINES:
            reason = f"{entry.who} has nothing to decline."
        else:
            reason = f"'{entry.word}' is not open{f' to {entry.who}' if entry.who else ''} now."
        openings = choice_openings(self.match, choice)
        if openings:
            due = dict.fromkeys(f"{listed(o.who[:3], 'or')} {o.verb}".strip() for o in openings)
            reason += f" Play is waiting for {listed([f'{each!r}' for each in due], 'or')}."
        raise Refused(choice.rule, reason, entry.line)
