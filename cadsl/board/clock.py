"""The match clock. It runs in a note beside the match, and only its readings are lines."""

import time
from datetime import datetime
from typing import NamedTuple

from cadsl.board.live import BY_THE_CLOCK, Appended, LiveMatch, once_a_head
from cadsl.board.replies import Json
from cadsl.board.standing import period, standing
from cadsl.faults import Place, error, suggest
from cadsl.records.stored import Notes
from cadsl_engine.answers import write
from cadsl_engine.inputs import Input
from cadsl_engine.program import Verb
from cadsl_engine.rulings import RULING

CLOCK = "clock"  # the note
ACTIONS = START, PAUSE, SET, TICK = "start", "pause", "set", "tick"
MAX_IDLE = 600  # seconds with no play, after which a running clock asks what to do
KEEP_EVERY = 60  # seconds; that somebody has played is noted no oftener
MAX_JUMPS = 20


class Dial(NamedTuple):
    """It showed `seconds` at the time `since`, which is None while it stands still.

    Somebody last played at the time `used`, when it showed `showed`. Each of its `jumps` is a
    line that moved it, and by how much, so that taking the line back moves it back.
    """

    seconds: float
    head: str
    period: list[str | None]
    since: float | None = None
    started: bool = False
    used: float = 0
    showed: float = 0
    unattended: bool = False
    jumps: list[tuple[int, float]] = []  # noqa: RUF012 - never changed

    def at(self, moment: float) -> float:
        return self.seconds + (0 if self.since is None else max(0, moment - self.since))

    def showing(self, seconds: float, moment: float, *, running: bool) -> "Dial":
        since = moment if running else None
        return self._replace(seconds=seconds, since=since, used=moment, showed=seconds)

    def left_until(self, moment: float) -> "Dial":
        idle = self.since is not None and moment - self.used > MAX_IDLE
        return self._replace(unattended=self.unattended or idle)


def describe(live: LiveMatch, notes: Notes) -> Json | None:
    if (verb := _verb(live)) is None:
        return None
    dial, now = _dial(live, verb, notes), time.time()
    recorded, stopped = _by_the_rules(live)
    left_at = int(dial.showed)
    return {
        "verb": verb.name,
        "seconds": recorded,
        "stopped": stopped,
        "shown": left_at if dial.unattended else round(dial.at(now), 1),
        "running": dial.since is not None and not dial.unattended,
        "started": dial.started,
        "unattended": {"from": left_at, "to": int(dial.at(now))} if dial.unattended else None,
    }


def operate(live: LiveMatch, action: str, seconds: int | None) -> tuple[list[str], Appended]:
    """Gives the lines that this called for, and what became of them."""
    place, verb = Place(live.stored.id), _verb(live)
    if verb is None:
        raise error(place, f"{live.rulebook.title} is played without a clock.")
    if action not in ACTIONS:
        raise error(place, f"A clock cannot {action!r}.", suggest(action, ACTIONS))
    if (action == SET) != (seconds is not None):
        raise error(place, f"'seconds' goes with '{SET}', and with nothing else.")
    notes, now = live.store.notes(live.stored), time.time()
    dial, (recorded, stopped) = _dial(live, verb, notes), _by_the_rules(live)
    shown = dial.showed if dial.unattended else dial.at(now)
    wanted = shown if seconds is None else seconds
    due = 60 * int(shown // 60) if action == TICK else int(shown)
    if action == TICK and (dial.unattended or dial.since is None or due <= recorded):
        return [], Appended()
    lines = _unread(live, verb, wanted)
    if seconds is not None:
        lines.append(write(verb, divmod(seconds, 60)))
    elif action != START and due > recorded and not stopped:
        lines.append(write(verb, divmod(due, 60)) + BY_THE_CLOCK)
    outcome = live.append(lines) if lines else Appended()
    if lines and outcome.since is None and action != PAUSE:
        return lines, outcome
    if seconds is not None:
        dial = _jumped(dial, len(live.lines), seconds - shown)
    if action != TICK:
        started = dial.started if action == SET else action == START
        dial = dial._replace(started=started, unattended=False, period=_period(live))
        dial = dial.showing(max(wanted, _by_the_rules(live)[0]), now, running=False)
    _keep(live, notes, _in_step(live, verb, dial._replace(head=live.stored.head), now))
    return lines, outcome


def _dial(live: LiveMatch, verb: Verb, notes: Notes) -> Dial:
    """The clock in the light of what has been played since it was noted."""
    now, head = time.time(), live.stored.head
    if CLOCK not in notes:
        return Dial(_by_the_rules(live)[0], head, _period(live))
    dial = noted = Dial(**notes[CLOCK])
    if dial.head != head:
        # A write's time is in whole seconds.
        played = min(now, max(dial.used, datetime.fromisoformat(live.stored.time).timestamp()))
        dial = dial.left_until(played)._replace(head=head)
        if not dial.unattended:
            dial = dial._replace(used=played, showed=dial.at(played))
        dial = _in_step(live, verb, dial, played)
        moved = dial._replace(head=noted.head, used=noted.used, showed=noted.showed) != noted
        if moved or (dial.since is not None and dial.used - noted.used > KEEP_EVERY):
            _keep(live, notes, dial)
    return dial.left_until(now)


def _in_step(live: LiveMatch, verb: Verb, dial: Dial, moment: float) -> Dial:
    """Moved and stopped as the log says."""
    recorded, stopped = _by_the_rules(live)
    shown = seconds = dial.showed if dial.unattended else dial.at(moment)
    if dial.jumps:
        gone = {entry.line for entry in live.play.withdrawn}
        seconds -= sum(by for line, by in dial.jumps if line in gone)
        dial = dial._replace(jumps=[jump for jump in dial.jumps if jump[0] not in gone])
    if dial.period != _period(live):
        dial, seconds = dial._replace(period=_period(live), unattended=False), recorded
    elif recorded > seconds and not dial.unattended:
        readings = (entry.line for entry in reversed(live.play.inputs) if entry.word == verb.word)
        dial, seconds = _jumped(dial, next(readings, 0), recorded - seconds), recorded
    running = dial.started and not stopped
    if dial.unattended or (seconds == shown and running == (dial.since is not None)):
        return dial
    return dial.showing(seconds, moment, running=running)


def _jumped(dial: Dial, line: int, by: float) -> Dial:
    return dial._replace(jumps=[*dial.jumps, (line, by)][-MAX_JUMPS:])


def _keep(live: LiveMatch, notes: Notes, dial: Dial) -> None:
    notes[CLOCK] = dial._asdict()
    live.store.note(live.stored, CLOCK, notes[CLOCK])


def _unread(live: LiveMatch, verb: Verb, seconds: float) -> list[str]:
    """A ruling that takes back the clock's own last readings, as far as they are past this."""
    first = None
    for entry in () if live.illegal else reversed(live.play.inputs):
        reading = entry.shapes.get(verb.shape)
        own = live.lines[entry.line - 1].endswith(BY_THE_CLOCK)
        if not (own and reading and 60 * reading[0] + reading[1] > seconds):
            break
        first = entry.line
    ruling = f'{RULING} rewind line {first and first - 1} "the clock ran on"{BY_THE_CLOCK}'
    return [ruling] if first else []


def _verb(live: LiveMatch) -> Verb | None:
    names = [name for name, seconds in live.program.timers.items() if seconds is None]
    return live.program.verbs[names[0]] if names else None


def _period(live: LiveMatch) -> list[str | None]:
    return period(live, standing(live).facts)


@once_a_head
def _by_the_rules(live: LiveMatch) -> tuple[int, bool]:
    """The seconds last recorded, and whether the rules refuse a later reading or put it back."""
    verb, now, line = _verb(live), standing(live), len(live.lines)
    assert verb is not None
    seconds = _seconds(now.facts.get(verb.word, ""))
    later = [
        Input(line + n, None, verb.word, {verb.shape: divmod(seconds + n, 60)}) for n in (1, 2)
    ]
    if live.illegal or now.over or (tried := live.test(later)).refusal:
        return seconds, True
    if now.ending or tried.gap or verb.word not in now.facts:
        return seconds, False
    with live.trying(later) as play:
        return seconds, _seconds(play.match.fact(verb.word)) == seconds


def _seconds(reading: str) -> int:
    minutes, _, seconds = reading.partition(":")
    return 60 * int(minutes) + int(seconds) if minutes.isdecimal() and seconds.isdecimal() else 0
