"""Whole matches. Each is a function of the rules, the start, the seed and the kind of bot."""

import re
from typing import NamedTuple

from cadsl.bots.chance import Chance
from cadsl.bots.minds import MINDS
from cadsl.bots.scribe import Scribe
from cadsl.bots.source import BotSource, Stuck
from cadsl.faults import InputError, Place, error, suggest
from cadsl.files import split_lines
from cadsl.judging.replay import play_through, reporting
from cadsl.language.rulebook import Rulebook
from cadsl.logs.lines import read_lines
from cadsl.logs.position import BOTS, PLAYED_BY
from cadsl.logs.reader import Log, read_log
from cadsl_engine import builds
from cadsl_engine.errors import Refused, RuleFault, Unstated
from cadsl_engine.match import Match
from cadsl_engine.play import Play

MARK = "# Played by bots"  # how each log begins; cadsl/writing.py knows one by it
INPUTS = 2_000  # a match by bots is about as much work as replaying so many
MAX_RETRIES = 200  # of lines that proved illegal only as they were played out

_OWN_HEADERS = re.compile(r"\s*(game|rules|with|played-by)\s*:", re.IGNORECASE)
_REWIND = re.compile(r"(\s*ruling\s+rewind\s+)([0-9]{1,9})", re.IGNORECASE)

Opened = tuple[Log, Play]


class Start(NamedTuple):
    """The log from which bots play on, and the name under which its faults are reported."""

    text: str
    name: str

    @classmethod
    def fixture(cls, rulebook: Rulebook, title: str | None = None) -> "Start":
        """The fixture with this title, or else the first."""
        titles = [fixture.title for fixture in rulebook.fixtures]
        for fixture in rulebook.fixtures:
            if title is None or fixture.title.lower() == title.lower():
                return cls(fixture.log, f"the fixture '{fixture.title}'")
        if not titles:
            hint = "Give a log with --from, or add 'fixture \"Title\":' to a rule."
            raise error(Place(rulebook.game), "This game has no fixture to start from.", hint)
        cause = f"{rulebook.label} has no fixture called '{title}'."
        raise error(Place(rulebook.game), cause, suggest(title or "", titles))


class BotMatch(NamedTuple):
    """`text` is the whole log. `stuck` says why it stops short of the end, if it does."""

    text: str
    match: Match
    stuck: str | None


class Crash(Exception):
    """A rule failed while bots played. `log` goes as far as they got."""

    def __init__(self, fault: RuleFault, log: str) -> None:
        super().__init__(fault, log)
        self.fault, self.log = fault, log


def play_match(
    rulebook: Rulebook,
    seed: int,
    start: Start | None = None,
    bot: str = "tactical",
    *,
    pinned: bool = True,
    opened: Opened | None = None,
    keep_crash: bool = False,
) -> BotMatch:
    """Have bots play both sides, from the game's first fixture unless given another start.

    A start that is `opened` already is played over, so its last match must be done with.
    With `keep_crash`, a rule that fails raises `Crash` in place of an `InputError`.
    """
    start = start or Start.fixture(rulebook)
    heading = _heading(rulebook, seed, bot, pinned=pinned)
    lines = heading + _continued(start.text, len(heading))
    given = len(lines)
    builds.expect(rulebook.program, INPUTS)
    # Two streams, so that one changed choice does not change every die after it.
    choices, dice = Chance(f"choices {seed}"), Chance(f"dice {seed}")
    for _ in range(MAX_RETRIES):
        log, play = opened or _open_start(lines, start, rulebook)
        opened = None  # a retry starts from more lines
        if play.inputs and len(lines) == given:
            lines.append("# The bots play on from here.")
        scribe, stuck = Scribe(play.match, len(lines) + 1), None
        source = BotSource(play, MINDS[bot](play.match, choices), dice, scribe)
        with reporting(log, rulebook):
            try:
                play.match.run(source)
            except Stuck as dead_end:
                stuck = f"{dead_end.reason} (rule {dead_end.rule})"
            except RuleFault as fault:
                if keep_crash:
                    raise Crash(fault, "\n".join([*lines, *scribe.lines, ""])) from None
                raise
            except Unstated as gap:
                raise _wanting(gap, start, rulebook) from None
            except Refused as refusal:
                stuck = f"{refusal.reason} (rule {refusal.rule})"
                cut = refusal.line or play.match.line
                if cut > given:
                    lines = (lines + scribe.lines)[: cut - 1]
                    continue
        return BotMatch("\n".join([*lines, *scribe.lines, ""]), play.match, stuck)
    return BotMatch("\n".join([*lines, ""]), _open(lines, start.name, rulebook)[1].match, stuck)


def open_start(rulebook: Rulebook, start: Start) -> Opened:
    """For one match after another: rules that have run before run about a sixth faster."""
    heading = _heading(rulebook, 0, "", pinned=False)
    return _open_start(heading + _continued(start.text, len(heading)), start, rulebook)


def replays_alike(played: BotMatch, rulebook: Rulebook) -> bool:
    """Whether the log, read afresh, gives the very events that the bots' play did."""
    _, play = _open(split_lines(played.text), "the bots' log", rulebook)
    return play.match.events == played.match.events


def _wanting(gap: Unstated, start: Start, rulebook: Rulebook) -> InputError:
    """Placed in the start itself, since the lines that the bots wrote are in no file."""
    log, _ = _open(split_lines(start.text), start.name, rulebook)
    lines = {entrant.id: entrant.line for entrant in log.position.entrants}
    whose = f" of {gap.piece}" if gap.piece else ""
    cause = f"The bots need the {gap.name}{whose}, which the position does not give."
    hint = "Give every attribute: bots weigh them all."
    if gap.piece is None:
        hint = rulebook.program.fields[gap.name].missing or ""
    return error(log.place(lines.get(gap.piece or "", log.position.line)), cause, hint)


def _heading(rulebook: Rulebook, seed: int, bot: str, *, pinned: bool) -> list[str]:
    return [
        f"{MARK} ({bot}, seed {seed}).",
        f"game: {rulebook.game}",
        f"rules: {rulebook.version}" + (f"@{rulebook.hash}" if pinned else ""),
        *([f"with: {' '.join(rulebook.overlays)}"] if rulebook.overlays else []),
        f"{PLAYED_BY}: {BOTS}",
    ]


def _continued(text: str, shift: int) -> list[str]:
    """A log's lines, to stand `shift` lines lower under new headers."""
    lines = ["" if _OWN_HEADERS.match(line) else line for line in split_lines(text.rstrip())]
    if not any(map(_REWIND.match, lines)):
        return re.sub(r"\n{3,}", "\n\n", "\n".join(lines).strip("\n")).split("\n")
    return [_REWIND.sub(lambda found: f"{found[1]}{int(found[2]) + shift}", ln) for ln in lines]


def _open_start(lines: list[str], start: Start, rulebook: Rulebook) -> Opened:
    try:
        return _open(lines, start.name, rulebook)
    except InputError:
        # Reported again by the start's own line numbers, if the fault lies there.
        _open(split_lines(start.text), start.name, rulebook)
        raise


def _open(lines: list[str], name: str, rulebook: Rulebook) -> Opened:
    log = read_log(read_lines("\n".join(lines)), name, rulebook.program)
    replayed = play_through(log, rulebook)
    finding = replayed.finding
    if finding is not None and finding.outcome != "undecided":
        hint = f"(rule {finding.rule}) Bots play on only from a log that is legal so far."
        raise error(log.place(finding.line), finding.reason, hint)
    return log, replayed.play
