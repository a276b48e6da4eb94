"""A log as a source: how its lines meet the rules' questions."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple, NoReturn

from cadsl_engine import messages
from cadsl_engine.answers import Opening, choice_openings, describe_roll, roll_opening
from cadsl_engine.builds import routines_of
from cadsl_engine.corrections import check_cell, note
from cadsl_engine.errors import NextPhase, OutOfTurn, Refused
from cadsl_engine.inputs import DECLINES, ROLLS, Input
from cadsl_engine.limits import MAX_STEPS
from cadsl_engine.match import Checkpoint, Match
from cadsl_engine.program import Verb
from cadsl_engine.questions import (
    DECLINABLE,
    FAILED,
    FORCED,
    MADE,
    OPTIONAL,
    Answer,
    Choice,
    Face,
    Roll,
    Waiting,
)
from cadsl_engine.rulings import RULING, SETS, kind_of
from cadsl_engine.state import AT, SIDE
from cadsl_engine.values import Value
from cadsl_engine.waivers import OUT_OF_TURN

SPACING = 256  # inputs between bookmarks. They close up towards the end, where play will resume
LAST_FEW = 4
AMONG_BREACHES = 4  # the spacing once a line has been let through, since each goes back to one
_ON_BOARD = frozenset(("cell", "place", "piece"))


class Bookmark(NamedTuple):
    """A checkpoint, and where in the inputs it was taken."""

    checkpoint: Checkpoint
    cursor: int
    decliner: str | None = None


class LogSource:
    """Answers from recorded inputs. When they run out it declines what it may, and then waits.

    Questions look past a ruling to the line after it, so that it closes nothing that is open. It
    is taken once the line before has been played out: at the first question of a new phase, or
    else just before the next line is taken or play has to wait.
    """

    def __init__(
        self, match: Match, inputs: Sequence[Input], start: Bookmark, *, listing: bool = False
    ) -> None:
        self.match = match
        self.inputs = inputs
        self._waivers, self._events, self._budget = match.waivers, match.events, match.budget
        self.bookmarks = [start]
        self._due = 0  # no bookmark is due before this input
        self.openings: list[Opening] | None = [] if listing else None
        self.missed: dict[int, int] = {}  # for a waived line, the forced rolls missed before it
        self.taken_at = 0  # the number of events when an input was last taken
        self.seek(start.cursor, start.decliner)
        self._at = match.state.columns[AT]
        self.anytime = {v.shape: v for v in match.program.verbs.values() if v.anytime}
        self.anytime_words = {verb.word for verb in self.anytime.values()}
        match.restore(start.checkpoint)

    def seek(self, cursor: int, decliner: str | None) -> None:
        """Go on from this input, whatever has been taken so far."""
        self.cursor = cursor
        self.next: Input | None = None
        self._held = 0  # inputs between the cursor and `next` that answer no question
        self._phase_at: int | None = None  # the events so far, if a phase has begun since a take
        self._look_ahead()
        # `X declines` may be meant for his roll, though an option of his came first and took it.
        self.decliner = decliner
        self.barred: tuple[str, str] | None = None
        self._together: tuple[str, ...] = ()

    def between_phases(self) -> None:
        if self._waivers:
            self._waivers.check_room()
        self._phase_at = len(self._events)
        if self.cursor >= self._due:
            self._bookmark()

    def _bookmark(self) -> None:
        last, end = self.bookmarks[-1].cursor, len(self.inputs)
        while end > self.cursor and self.inputs[end - 1].word == RULING:  # as after many an undo
            end -= 1
        spacing = AMONG_BREACHES if self._waivers else SPACING
        self._due = max(last + 1, min(last + spacing, end - max(LAST_FEW, (end - last) // 4)))
        if self.cursor >= self._due and self.next is not None:
            bookmark = Bookmark(self.match.checkpoint(), self.cursor, self.decliner)
            self.bookmarks = [self.bookmarks[0], self.bookmarks[-1], bookmark]

    def choose(self, choice: Choice) -> Answer | None:
        while True:
            entry = self.next
            if entry is None or self._held or entry.word in self.anytime_words:
                entry = self.peek()
                if entry is None:
                    break
            if self._waivers and self._interpose(entry):
                continue
            index, shapes = 0, entry.shapes
            for verb, actors, _ in choice.options:
                if verb.shape in shapes and entry.who in actors:
                    self._take()
                    return index, self._arguments(verb, entry)
                index += 1  # noqa: SIM113 - this loop is the hottest in a replay
            if choice.required:
                self._catch_up()  # a fault in a ruling comes before one in the line after it
                self.out_of_place(entry, choice)
            if entry.word != DECLINES:
                return None
            asked = {actor for _, actors, _ in choice.options for actor in actors}
            sides = self.match.state.columns[SIDE]
            for_all = any(sides.get(actor or "", actor) == entry.who for actor in asked)
            if not for_all and entry.who not in asked:
                return None
            self._take()
            self.decliner = entry.who
            # One of several who declines leaves the choice open to the rest.
            if for_all or len(asked) == 1:
                return None
        if choice.required:
            self._catch_up()
        if self.openings is not None:
            self.openings += choice_openings(self.match, choice)
        if choice.required:
            raise Waiting
        return None

    def closed(self, choice: Choice) -> bool:
        """Whether the last line declined this choice. One of several leaves it open to the rest."""
        sides = self.match.state.columns[SIDE]
        asked = {actor for _, actors, _ in choice.options for actor in actors}
        whole = {sides.get(actor or "", actor) for actor in asked}
        return self.decliner is not None and (len(asked) == 1 or self.decliner in whole)

    def roll(self, roll: Roll) -> Face:
        entry = self.peek()
        together = self._together if roll.who in self._together else ()
        self._together = ()
        if entry is not None and entry.who == roll.who:
            if entry.word == ROLLS:
                self._take()
                face: str = entry.shapes[ROLLS][0]
                return face
            if entry.word == DECLINES:
                if roll.due == FORCED:
                    reason = messages.NO_DECLINING.format(who=roll.who, roll=describe_roll(roll))
                    outcome = self._miss(roll, entry, roll.rule, reason)
                    self._take()
                    return outcome
                self._take()
                return None
        if roll.due == DECLINABLE and self.decliner == roll.who:
            self.decliner = None
            return None
        if entry is None and roll.due != OPTIONAL:
            self._catch_up()
        if entry is None and self.openings is not None:
            self.openings.append(roll_opening(roll, together))
        if roll.due == OPTIONAL:
            return None
        if entry is None:
            return self.unrolled(roll)
        reason = messages.ROLL_FIRST.format(who=roll.who, roll=describe_roll(roll))
        if roll.due == DECLINABLE:
            reason += " " + messages.HOW_TO_DECLINE.format(who=roll.who)
        if self.barred is not None:
            return self._miss(roll, entry, self.barred[0], f"{self.barred[1]} {reason}")
        return self._miss(roll, entry, roll.rule, reason)

    def unrolled(self, roll: Roll) -> Face:
        """The inputs ran out where a roll is due."""
        raise Waiting

    def next_up(self, actors: tuple[str, ...]) -> str:
        self._together = actors
        entry = self.peek()
        if entry is not None and entry.who is not None and entry.who in actors:
            return entry.who
        return self.decliner if self.decliner and self.decliner in actors else actors[0]

    upcoming = property(attrgetter("next"))

    def bar(self, rule: str, reason: str) -> None:
        self.barred = self.barred or (rule, reason)

    def finish(self) -> None:
        """The game is over, so no input may remain."""
        rule = self.match.events[-1][1]
        self._catch_up()
        if self.next is not None:
            raise Refused(rule, messages.GAME_OVER, self.next.line)

    def _take(self) -> None:
        if self._held:
            self._catch_up()
        cursor = self.cursor
        self.match.line = self.inputs[cursor].line  # `begin`, without the cost of a call
        self._budget.steps = self._budget.spare = MAX_STEPS
        self.taken_at = len(self._events)
        self.cursor = cursor = cursor + 1
        self.decliner = self.barred = self._phase_at = None
        try:
            self.next = entry = self.inputs[cursor]
        except IndexError:
            self.next = None
            return
        if entry.word == RULING or self._waivers:
            self._look_ahead()

    def _look_ahead(self) -> None:
        at = self.cursor
        while at < len(self.inputs) and self.match.passes_over(self.inputs[at]):
            at += 1
        self._held = at - self.cursor
        self.next = self.inputs[at] if at < len(self.inputs) else None

    def _catch_up(self) -> bool:
        """Take the inputs that questions have looked past, and say whether any set a fact."""
        corrected = False
        while self._held:  # one at a time, since a correction may leave for another phase
            entry = self.inputs[self.cursor]
            self.cursor, self._held = self.cursor + 1, self._held - 1
            if self.cursor == 1 or self.inputs[self.cursor - 2].line != entry.line:
                note(self.match, entry)
            corrected |= kind_of(entry) == SETS
        return corrected

    def _miss(self, roll: Roll, entry: Input, rule: str, reason: str) -> str | None:
        """A roll that is due was not made. If that is waived, give what it counts as."""
        self._catch_up()
        waivers = self.match.waivers
        if entry.line not in waivers:
            raise (OutOfTurn if entry.word == ROLLS else Refused)(rule, reason, entry.line)
        if roll.due == FORCED and roll.succeeds is None:
            reason = f"What happens next turns on the number that {roll.who} rolls."
            raise Refused(rule, reason, entry.line)
        self.match.begin(entry.line)
        if roll.due != FORCED:
            waivers.record(rule, entry.line, reason, "The roll counts as declined.")
            return None
        number = self.missed[entry.line] = self.missed.get(entry.line, 0) + 1
        made = any(waivers[entry.line].made[number - 1 : number])
        effect = f"The roll counts as {'a success' if made else 'a failure'}, which changes least."
        waivers.record(rule, entry.line, reason, effect)
        return MADE if made else FAILED

    def _interpose(self, entry: Input) -> bool:
        """Play a piece's line that is let through out of turn, once a phase is free for it."""
        match, waiver = self.match, self.match.waivers.get(entry.line)
        if waiver is None or waiver.how != OUT_OF_TURN or self._phase_at is None:
            return False
        verbs = [verb for verb in match.program.verbs.values() if verb.shape in entry.shapes]
        # A verb that is given values by its question means nothing without that question.
        free = [
            verb
            for verb in verbs
            if verb.actor
            and verb.actor.kind == "piece"
            and routines_of(match.program)[verb.run].arity == len(verb.slots) + 1
        ]
        if not free:
            raise OutOfTurn(waiver.rule, waiver.reason, entry.line)
        untouched = self._phase_at == len(match.events)
        self._take()
        match.waivers.record(waiver.rule, entry.line, waiver.reason, OUT_OF_TURN)
        before = len(match.events)
        match.perform(free[0], (), self._arguments(free[0], entry))
        if len(match.events) == before:
            raise OutOfTurn(waiver.rule, waiver.reason, entry.line)
        if untouched:
            raise NextPhase
        return True

    def peek(self) -> Input | None:
        """The next input, once any that may come at any time have been dealt with."""
        if self._held and self._phase_at is not None:
            untouched = self._phase_at == len(self.match.events)
            if self._catch_up() and untouched:
                raise NextPhase  # the same again: its question was framed on the old facts
            if untouched:
                self._phase_at = len(self.match.events)
        while (entry := self.next) is not None and entry.word in self.anytime_words:
            verb = next((self.anytime[s] for s in entry.shapes if s in self.anytime), None)
            if verb is None:
                break
            decliner = self.decliner  # a line that answers nothing does not undo his `declines`
            self._take()
            self.decliner = decliner
            self.match.perform(verb, (), self._arguments(verb, entry))
        return self.next

    def _arguments(self, verb: Verb, entry: Input) -> tuple[Value, ...]:
        """Check the pieces that a line names, and put a piece's cell where a cell is wanted."""
        at, who, values = self._at, entry.who, entry.shapes[verb.shape]
        if len(values) == 1 and who in at and not self._waivers:
            # Most lines are a piece and its cells, which need neither.
            (value,) = values
            if type(value) is tuple and value[0] != at[who]:
                for each in value:
                    if type(each) is str:
                        break
                else:
                    return who, value
        if verb.actor and who not in at and verb.actor.kind == "piece":
            self._resolved(verb, "piece", who, entry)
        arguments = [who] if verb.actor else []
        waived = entry.line in self.match.waivers
        for number, slot in enumerate(verb.slots):
            value = values[number]
            if not slot.many:
                if waived or type(value) is str:
                    value = self._resolved(verb, slot.kind, value, entry)
            else:
                # People often begin a route with the cell that it starts from.
                if len(value) > 1 and slot.kind == "cell" and value[0] == at.get(who or ""):
                    value = value[1:]
                if waived or str in map(type, value):
                    value = tuple([self._resolved(verb, slot.kind, v, entry) for v in value])
            arguments.append(value)
        return tuple(arguments)

    def _resolved(self, verb: Verb, kind: str, value: Value, entry: Input) -> Value:
        if isinstance(value, str) and kind in _ON_BOARD:
            if value not in self._at or (self._at[value] is None and kind != "piece"):
                raise Refused(verb.rule, messages.OFF_THE_BOARD.format(piece=value), entry.line)
            return self._at[value] if kind == "cell" else value
        if entry.line in self.match.waivers:
            check_cell(self.match, verb.rule, value)
        return value

    def out_of_place(self, entry: Input, choice: Choice) -> NoReturn:
        if self.barred is not None:
            raise OutOfTurn(*self.barred, entry.line)
        said = {ROLLS: messages.NO_ROLL, DECLINES: messages.NOTHING_TO_DECLINE}
        reason = said.get(entry.word, messages.NOT_NOW if entry.who else messages.NOBODY_NOW)
        raise OutOfTurn(choice.rule, reason.format(who=entry.who, verb=entry.word), entry.line)
