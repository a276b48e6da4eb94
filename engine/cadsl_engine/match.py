"""A running match: the compiled rules bound to one state and one stream of events."""

import weakref
from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from operator import itemgetter
from sys import intern
from types import MethodType
from typing import NamedTuple, NoReturn

from cadsl_engine.boards import BOARDS
from cadsl_engine.builds import Names, bind, copy_of, keeping, module, routines_of, stepwise
from cadsl_engine.errors import NextPhase, Overrun, Refused, RuleFault, Unstated
from cadsl_engine.events import ROLLED, RULED, SET, WAIVED, RawEvent
from cadsl_engine.inputs import Input, Position
from cadsl_engine.limits import FAILURES, MAX_STEPS, Budget
from cadsl_engine.messages import NO_SUCH_FACE
from cadsl_engine.observer import Observer, Run
from cadsl_engine.primitives import MATCH_METHODS, Region, namespace, total
from cadsl_engine.program import CODE_FILE, FIRST_PHASE, REBIND, Happening, Origin, Program, Verb
from cadsl_engine.questions import MADE, UNROLLED, Answer, AnswerSource, Choice, Option, Roll
from cadsl_engine.rulings import REWINDS, RULING, SETS, STANDS
from cadsl_engine.stages import RECURSIVE, STAGED, to_the_end
from cadsl_engine.state import AT, KIND, MATCH, NAME, PHASE, SIDE, Snapshot, State
from cadsl_engine.values import Cell, Value, listed, show
from cadsl_engine.waivers import ASIDE, Waiver, Waivers

MAX_PIECES = 1_000
MAX_SPARE = 2
_UNSET = object()
_DURING_RUN = "match", "ask", "trail", "recording", "relying"  # globals that a run sets
_during_run = itemgetter(*_DURING_RUN)
_new = tuple.__new__  # makes a named tuple in half the time of its own constructor
_BUILT_IN = {
    RULED: Happening(RULED, ("kind", "subject", "reason"), RULED, False),
    WAIVED: Happening(WAIVED, ("line", "reason", "effect"), WAIVED, False),
}


class Checkpoint(NamedTuple):
    """A match between two phases: its flat state, and how many events led there."""

    state: Snapshot
    events: int
    line: int


class Match:
    source: AnswerSource  # only while it runs, since a source holds its match
    fraction: Callable[[], float]  # a bot's own chance; only tactics can draw on it

    def __init__(self, program: Program, observer: Observer | None = None) -> None:
        self.program = program._replace(happenings=program.happenings | _BUILT_IN)
        columns = [name for name, field in program.fields.items() if field.owner != MATCH]
        self.state = State(columns, program.roster.attributes)
        self._columns: dict[str, dict[Value, Value]] = self.state.columns
        self._defaults: defaultdict[str, list[tuple[str, str, Value]]] = defaultdict(list)
        for name, field in program.fields.items():
            self._defaults[field.owner].append((intern(name), field.rule, field.default))
        self.budget = Budget()
        self.board = BOARDS[program.board.kind](program.board, self.state.occupants, self.budget)
        self.events: list[RawEvent] = []
        # Without it a run may leave out `set` events, which rulings, claims and odds rest on.
        self.records_state = True
        # Without it a run may leave `relied` and `passed` as they are, and flip no switch.
        self.notes_readings = True
        self.line = 0
        self.acting = 0  # the line of the innermost verb that is running
        self.waivers = Waivers(weakref.proxy(self))
        self.relied: dict[tuple[str, str], int] = {}  # (rule, reading): the line that first did
        self.passed: set[tuple[str, str, int]] = set()  # as `relied`, on lines refused or tried too
        self.proposals: list[tuple[int, tuple[Value, ...]]] = []  # a tactic's scores and arguments
        self._hook_up(observer)
        self._routines: dict[str, Value] = {}
        self._spare: list[Names] | None = None
        self._observed = False
        self._bind()

    def __del__(self) -> None:
        self._release()

    def _release(self) -> None:
        self.state.memory.empty()  # results and their lists of readers hold each other
        if REBIND in self._routines and self._spare is not None and len(self._spare) < MAX_SPARE:
            self._routines["events"] = None
            self._spare.append(self._routines)
        else:
            self._routines.clear()  # functions and their globals hold each other

    def observe(self, observer: Observer | None) -> None:
        """Change observers, between runs."""
        self._hook_up(observer)
        if self._observed or (observer is not None and observer.wants_calls):
            self._bind()

    def _hook_up(self, observer: Observer | None) -> None:
        self.observer = observer
        self._on_phase, self._on_question, self._on_roll = (
            getattr(observer, hook) if observer is not None and observer.wants(hook) else None
            for hook in ("phase", "question", "roll")
        )
        self.watched: Container[str] = ()  # the kinds of event that the observer is told of
        if observer is not None and observer.wants("event"):
            every = {ROLLED, *self.program.happenings}
            self.watched = every if observer.kinds is None else observer.kinds

    def _bind(self) -> None:
        """The rules hold the match only weakly, so that it is freed with its last user."""
        me, observer = weakref.proxy(self), self.observer
        self._observed = self.waivers.in_use or (observer is not None and observer.wants_calls)
        self._release()
        self._routines = routines = namespace(me)
        self._spare = None
        routines.update({name: MethodType(getattr(Match, name), me) for name in MATCH_METHODS})
        routines.update({RULED: _tell_ruling, WAIVED: _tell_waiver})
        if self.waivers.in_use:
            routines.update(refuse=self.waivers.refuse, holds=self.waivers.holds)
        if observer is not None and observer.wants("statement"):
            routines["statement"] = observer.statement
            exec(stepwise(self.program), routines)
        elif observer is not None and observer.routines is not None and not self.waivers.in_use:
            exec(copy_of(keeping(self.program, observer.routines)), routines)
            if not observer.runs_stages:
                for name in routines.get(STAGED, ()):
                    routines[name] = to_the_end(routines[name])
        elif self._observed:
            exec(module(self.program, observed=True), routines)
        else:
            self._routines, self._spare = bind(self.program, routines)
        if observer is not None and observer.wants("call"):
            for name in (
                routines_of(self.program) if observer.routines is None else observer.routines
            ):
                if isinstance(run := routines[name], Region):
                    routines[name] = Region(observer.call(name, run.test))
                else:
                    routines[name] = observer.call(name, run)
        for name in self._routines.get(RECURSIVE, ()):
            routines[name] = routines["nested"](routines[name])

    def grant(self, line: int, waiver: Waiver) -> None:
        """Let a line through. Only in the observed build can a failed clause be passed over."""
        self.waivers[line] = waiver
        if not self.waivers.in_use:
            self.waivers.in_use = True
            self._bind()

    def set_up(self, position: Position) -> None:
        """Lay out the position. The rules refuse one that makes no sense."""
        program, roster = self.program, self.program.roster
        self.put(roster.rule, MATCH, PHASE, (FIRST_PHASE, ()))
        self._put_defaults(MATCH, None)
        for side in roster.sides:
            self.put(roster.rule, NAME, side, position.names.get(side, side))
            self._put_defaults("side", side)
        for line, piece, owner, kind, values in position.entrants:
            self.begin(line)
            self._enter(roster.rule, piece, {SIDE: owner, KIND: kind, **values})
        for column, key, value in position.carried:
            self.put(program.fields[column].rule, column, key, value)
        for line, header, arguments in position.settings:
            self.run_for(line, program.headers[header].run, *arguments)
        for routine, for_each_piece in program.setups:
            if for_each_piece:
                for entrant in position.entrants:
                    self.run_for(entrant.line, routine, entrant.id)
            else:
                self.run_for(position.line, routine)
        self.begin(position.line)

    def run(self, source: AnswerSource, first: Run | None = None) -> None:
        """Play phase after phase, until the game is over or the source stops it by raising.

        `first` plays out the rest of the phase in hand, if that has begun.
        """
        outer, self.source = getattr(self, "source", None), source
        # Both hold the match strongly, which is quicker while the run lasts.
        ask = self.ask if self._on_question else getattr(source, "ask", self.ask)
        before = _during_run(routines := self._routines)
        routines["match"], routines["ask"], routines["trail"] = self, ask, self.state.trail
        routines["recording"], routines["relying"] = self.records_state, self.notes_readings
        memory, observer = self.state.memory, self.observer
        remembering, memory.running = memory.running, observer is None or not observer.writes_state
        if not memory.running:
            memory.forget_all()
        try:
            if first is not None:
                with suppress(NextPhase):
                    first()
            self.play_on()
        except FAILURES as error:
            self._place(error)
            raise
        finally:
            routines.update(zip(_DURING_RUN, before, strict=True))
            memory.running = remembering
            if not remembering and self.state.trail is None:
                memory.forget_all()
            if outer is None:
                del self.source
            else:
                self.source = outer

    def play_on(self) -> None:
        """Within a run, from the start of the phase in hand."""
        facts, phases = self._columns[MATCH], self.program.phases
        while (phase := facts[PHASE]) is not None:
            self.source.between_phases()
            if self._on_phase is not None:
                self._on_phase()
            try:
                name, arguments = phase
                play = self._routines[phases[name]]
                if arguments:
                    play(*arguments)
                else:
                    play()
            except NextPhase:
                pass

    @property
    def over(self) -> bool:
        return self.state.columns[MATCH][PHASE] is None

    def begin(self, line: int) -> None:
        """A source has taken the input on this line."""
        self.line = line
        self.budget.steps = self.budget.spare = MAX_STEPS

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.state.snapshot(), len(self.events), self.line)

    def restore(self, checkpoint: Checkpoint) -> None:
        self.state.restore(checkpoint.state)
        del self.events[checkpoint.events :]
        self.waivers.crowded.clear()
        self.begin(checkpoint.line)

    def take_up(self, checkpoint: Checkpoint) -> None:
        """A quicker `restore`, for a match with no waivers that plays position after position."""
        self.state.take_up(checkpoint.state)
        del self.events[checkpoint.events :]
        self.begin(checkpoint.line)

    def take_back(self, changes: int, events: int, line: int) -> None:
        """A quicker `restore`, to when the state's trail and the events were so long."""
        self.state.take_back(changes)
        del self.events[events:]
        self.line = line

    def passes_over(self, entry: Input) -> bool:
        """Whether an input answers no question: it is a ruling, or a line that was set aside."""
        waiver = self.waivers.get(entry.line)
        return entry.word == RULING or (waiver is not None and waiver.how == ASIDE)

    def call(self, routine: str, *arguments: Value) -> Value:
        """Run a routine that changes nothing, from outside play. No verdict relies on it."""
        return self._aside(self._routines[routine], arguments)

    def in_region(self, region: str, cell: Cell) -> bool:
        return bool(self._aside(self._routines[self.program.regions[region]].__getitem__, (cell,)))

    def consult(self, options: tuple[Option, ...]) -> list[int]:
        """Have the options' tactics fill `proposals`. Gives how many there are after each."""
        ends: list[int] = self._aside(self._consult, (options,))
        return ends

    def _consult(self, options: tuple[Option, ...]) -> list[int]:
        tactics, proposals, ends = self.program.tactics, self.proposals, []
        routines, budget = self._routines, self.budget
        proposals.clear()
        for verb, actors, given in options:
            if actors and (tactic := tactics.get(verb.name)):
                budget.steps = MAX_STEPS
                if verb.actor and not given:  # as most are, and unpacking makes a call slow
                    routines[tactic](actors)
                else:
                    routines[tactic](*((actors, *given) if verb.actor else given))
            ends.append(len(proposals))
        return ends

    def _aside(self, run: Run, arguments: tuple[Value, ...]) -> Value:
        budget, waivers = self.budget, self.waivers
        steps, relied = budget.steps, self.relied
        budget.steps, budget.spare, self.relied = MAX_STEPS, MAX_STEPS, {}
        waivers.testing += 1
        try:
            return run(*arguments)
        except FAILURES as error:
            self._place(error)
            raise
        finally:
            budget.steps, self.relied = steps, relied
            waivers.testing -= 1

    def fact(self, name: str) -> str:
        """Read `score` or `H8.at`."""
        piece, _, fact = name.rpartition(".")
        if piece and piece not in self.state.columns[SIDE]:
            return show(None)
        return show(self.call(self.program.facts[fact].run, *([piece] if piece else [])))

    def facts(
        self, names: Iterable[str] | None = None, pieces: Iterable[str] | None = None
    ) -> dict[str, str]:
        """All of them, or those with these names; of every piece, or of these."""
        asked = self.program.facts if names is None else names
        whose = self._columns[SIDE] if pieces is None else pieces
        facts: dict[str, str] = self._aside(self._facts, (asked, whose))
        return facts

    def _facts(self, names: Iterable[str], pieces: Iterable[str]) -> dict[str, str]:
        facts, own, budget, sides = {}, [], self.budget, self._columns[SIDE]
        for fact in map(self.program.facts.__getitem__, names):
            if fact.per_piece:
                own.append(("." + fact.name, self._routines[fact.run]))
            else:
                budget.refill()
                facts[fact.name] = show(self._routines[fact.run]())
        for piece in pieces:
            for name, run in own if sides.get(piece) else ():
                budget.refill()
                facts[piece + name] = show(run(piece))
        return facts

    # What follows is called by the compiled rules.

    def rely(self, rule: str, reading: str) -> None:
        self.relied.setdefault((rule, reading), self.line)
        self.passed.add((rule, reading, self.line))

    def put(self, rule: str, column: str, key: str | None, value: Value) -> None:
        if key is None:
            raise Overrun(f"it set the {column} of none")
        values = self._columns[column]
        if values.get(key, _UNSET) != value:
            self.events.append((SET, rule, self.line, (column, key, value)))
            if column == AT and self.acting in self.waivers:
                self.waivers.place(key, value)
            else:
                self.state.apply(column, key, value)

    def emit(self, rule: str, kind: str, data: tuple[Value, ...]) -> None:
        self.events.append(event := (kind, rule, self.line, data))
        if kind in self.watched and self.observer:
            self.observer.event(event)

    def go(self, rule: str, phase: tuple[str, tuple[Value, ...]] | None) -> NoReturn:
        self.put(rule, MATCH, PHASE, phase)
        raise NextPhase

    def ask(
        self, rule: str, required: bool, options: tuple[Option, ...], places: object = None
    ) -> Answer | None:
        """`places` is for a source that has a quicker `ask` of its own."""
        choice = _new(Choice, (rule, required, options))
        if self._on_question is None:
            answer: Answer | None = self.source.choose(choice)
        else:
            answer = self._on_question(choice, self.source.choose)
        if answer is not None:
            index, arguments = answer
            verb, _, given = options[index]
            self.perform(verb, given, arguments)
        return answer

    def perform(self, verb: Verb, given: tuple[Value, ...], arguments: tuple[Value, ...]) -> None:
        outer = self.acting
        line = self.acting = self.line
        try:
            run = self._routines[verb.run]
            if len(arguments) == 2 and not given:  # as most are, and unpacking makes a call slow
                run(arguments[0], arguments[1])
            else:
                run(*given, *arguments)
        except Refused as refusal:
            # A clause may fail long after its line was read: on the third hex of a route, say.
            if refusal.line is None:
                refusal.line = line
            raise
        finally:
            self.acting = outer
        if self.waivers:
            self.waivers.check_room(line)

    def roll(self, *question: Value) -> Value:
        """Give a check's success, or the record of a roll; False or None if it was declined."""
        roll = Roll(*question)
        if roll.who is None:
            raise Overrun("it asked none to roll")
        throw = self.source.roll
        face = throw(roll) if self._on_roll is None else self._on_roll(roll, throw)
        if face is None:
            return False if roll.check else None
        if isinstance(face, str) and face not in roll.die.values:
            if face in UNROLLED:
                return face == MADE if roll.check else self._unrolled(roll, face == MADE)
            faces = listed(list(roll.die.values), "or")
            reason = NO_SUCH_FACE.format(face=face, faces=faces)
            raise Refused(roll.die.rule, reason, self.line)
        terms = roll.terms() if roll.terms else ()
        bonus = total(terms)
        shown, die = (face, roll.die.values[face]) if isinstance(face, str) else face
        whole = die + bonus if terms else die
        if isinstance(face, str):
            needed = roll.needed(bonus)
            told = roll.who, roll.purpose, face, die, terms, whole, needed, roll.die.name
            self.emit(roll.rule, ROLLED, told)
            success = needed is not None and face in needed
        else:
            success = roll.succeeds is not None and roll.succeeds(die, whole)
        return success if roll.check else (roll.who, shown, die, whole, success)

    def next_up(self, actors: tuple[str, ...]) -> str | None:
        return self.source.next_up(actors) if actors else None

    def recruit(self, rule: str, model: str, side: str, number: int) -> str:
        """Give a side a new piece with the kind, name and attributes of another."""
        columns = self.state.columns
        piece = f"{self.program.roster.sides[side]}{number}"
        if number < 0 or piece in columns[SIDE] or len(columns[SIDE]) >= MAX_PIECES:
            raise Overrun(f"it cannot bring in {piece}")
        copied = [KIND, NAME, *self.program.roster.attributes]
        values = {name: columns[name][model] for name in copied if model in columns[name]}
        self._enter(rule, piece, {SIDE: side, **values})
        return piece

    def _unrolled(self, roll: Roll, success: bool) -> Value:
        """A waived roll counts as a middling face, so that it sets off no rule for the extremes."""
        values, bonus = roll.die.values, total(roll.terms()) if roll.terms else 0
        needed, middle = roll.needed(bonus) or (), min(values.values()) + max(values.values())
        faces = [face for face in values if (face in needed) == success]
        if not faces:
            raise Refused(roll.rule, f"{roll.who}'s roll cannot go that way.", self.line)
        face = min(faces, key=lambda face: abs(2 * values[face] - middle))
        return roll.who, face, values[face], values[face] + bonus, success

    def _enter(self, rule: str, piece: str, values: dict[str, Value]) -> None:
        self._put_defaults("piece", piece)
        for column, value in {AT: None, NAME: piece, **values}.items():
            self.put(rule, column, piece, value)

    def _put_defaults(self, owner: str, key: str | None) -> None:
        """Of an owner that has no state yet."""
        columns, events, line = self._columns, self.events, self.line
        for name, rule, default in self._defaults[owner]:
            column, at = (name, key) if key else (MATCH, name)
            if self.state.trail is None:
                columns[column][at] = default
            else:
                self.state.apply(column, at, default)
            if self.records_state:
                events.append((SET, rule, line, (column, at, default)))
        self.state.memory.forget_all()

    def run_for(self, line: int, routine: str, *arguments: Value) -> None:
        self.begin(line)
        try:
            self._routines[routine](*arguments)
        except Refused as refusal:
            refusal.line = line
            raise
        except FAILURES as error:
            self._place(error)
            raise

    def _place(self, error: Exception) -> None:
        """Put whatever went wrong in rule code down to the rule that it was written in."""
        origins = self._origins(error)
        if isinstance(error, Unstated):
            error.line = error.line or self.line
        elif origins:
            raise RuleFault(*origins[-1], _cause(error)) from error

    def _origins(self, error: BaseException) -> list[Origin]:
        origins, trace = [], error.__traceback__
        while trace is not None:
            if trace.tb_frame.f_code.co_filename == CODE_FILE:
                origins.append(self.program.origins[trace.tb_lineno - 1])
            trace = trace.tb_next
        return origins


def _tell_ruling(kind: str, subject: str, reason: str) -> str:
    fact, _, value = subject.partition(" ")
    said = {
        STANDS: f"line {subject} stands" if subject else "the line stands, as it was legal anyway",
        SETS: f"{fact} is set to {value}",
        REWINDS: f"play goes back to just after line {subject}",
    }
    return f'Ruling: {said[kind]} ("{reason}").'


def _tell_waiver(line: int, reason: str, effect: str) -> str:
    return f"Line {line} is illegal. {reason} {effect}"


def _cause(error: Exception) -> str:
    if isinstance(error, Overrun):
        return str(error)
    if isinstance(error, RecursionError):
        return "its calls nest too deeply"
    if isinstance(error, ZeroDivisionError):
        return "it divided by zero"
    # The checker has ruled out every other mismatch of types.
    return "it used a value that is none"
