"""What some lines would bring before anything is stored: their path, who rolls, and the odds."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from cadsl.board import pictures
from cadsl.board.live import LiveMatch
from cadsl.board.naming import roll_sentence, words_of
from cadsl.board.questions import describe_gap, describe_roll
from cadsl.board.replies import Json
from cadsl.board.verdicts import describe_finding
from cadsl.board.view import first_event, told
from cadsl.drawing.stage import declared_paths
from cadsl.judging.words import Words
from cadsl.odds.branches import TooManyOutcomes
from cadsl.odds.due_rolls import chances
from cadsl_engine.errors import Refused, Unstated
from cadsl_engine.log_source import LogSource
from cadsl_engine.play import Play, run
from cadsl_engine.program import Fact, Slot
from cadsl_engine.questions import FAILED, Roll, Waiting

MAX_OUTCOMES = 1_500  # more would keep a pointer waiting; `cadsl odds` goes further
MAX_ROLLS = 10
MAX_VALUES = 6  # a fact with more is left out


def foresee(live: LiveMatch, lines: Sequence[str], *, with_odds: bool) -> Json:
    """With no lines, it is of the rolls that are due now."""
    match = live.play.match
    inputs = (live.read(lines) if lines else None) or []
    paths = [path for entry in inputs[-1:] for path in declared_paths(match, entry)]
    found: Json = {"svg": pictures.paths(live.program, paths), "refusal": None, "needs": None}
    found |= {"told": [], "rolls": [], "odds": {}, "outcomes": []}
    outcome = live.test(inputs) if inputs else None
    if refusal := live.illegal or (outcome and outcome.refusal):
        refused = describe_finding(live, refusal)
        return found | {"refusal": refused | {"said": words_of(live).retell(refusal.reason)}}
    if outcome and outcome.gap:
        return found | {"needs": describe_gap(live.program, outcome.gap)}
    with live.trying(inputs) as trial:
        if inputs:
            story = told(match, first_event(match, inputs[0].line))
            retell = words_of(live).translated
            found["told"] = [retell(each) for said in story.values() for each in said]
        found["rolls"] = _FailingRolls(trial).rolls()
        try:
            found["odds"] = _odds(trial) if with_odds and found["rolls"] else {}
        except Unstated as gap:
            found["needs"] = describe_gap(live.program, gap)
        except (TooManyOutcomes, Refused):
            found["odds"] = None
    if inputs and with_odds and found["rolls"] and not found["odds"]:
        with live.trying() as now:
            if _FailingRolls(now).rolls() == found["rolls"]:  # they are due anyway
                found |= {"rolls": [], "odds": {}}
    words = words_of(live)
    for roll in found["rolls"]:
        roll["said"] = roll_sentence(words, roll)
    return found | {"outcomes": _outcomes(words, found["odds"] or {})}


def _outcomes(words: Words, odds: dict[str, dict[str, str]]) -> list[Json]:
    """Of one fact, in words: the score if the dice can change it, or else the most telling."""
    scores = [each.names[0] for each in words.rulebook.program.reported if each.role == "score"]
    ranked = sorted(odds, key=lambda name: (name not in scores, -len(odds[name])))
    return [
        {"said": words.fact(name, value), "chance": chance}
        for name in ranked[:1]
        for value, chance in odds[name].items()
    ]


def _odds(play: Play) -> dict[str, dict[str, str]]:
    """Of each fact of the match that the rolls can change, other than where something lies."""
    facts = play.match.program.facts.values()
    names = [fact.name for fact in facts if not fact.per_piece and not _is_a_cell(fact)]
    joint = chances(play, lambda match: tuple(map(match.fact, names)), MAX_OUTCOMES)
    odds = {}
    for index, name in enumerate(names):
        each: dict[str, Fraction] = {}
        for values, chance in joint.items():
            each[values[index]] = each.get(values[index], 0) + chance
        if 1 < len(each) <= MAX_VALUES:
            odds[name] = {value: str(each[value]) for value in sorted(each, key=lambda v: -each[v])}
    return odds


def _is_a_cell(fact: Fact) -> bool:
    first = fact.written[0][0]
    return isinstance(first, Slot) and first.kind == "cell"


class _FailingRolls(LogSource):
    """Meets the rolls to come in turn, while each fails. A failure needs no attribute."""

    def __init__(self, play: Play) -> None:
        super().__init__(play.match, play.inputs, play.bookmark)
        self._met: list[Json] = []
        self._contest: str | None = None  # the rule of rolls that have no target, once one is met
        self._rivals: tuple[str, ...] = ()  # those who last might roll in any order

    def rolls(self) -> list[Json]:
        with suppress(Unstated, Refused):
            run(self)
        return self._met

    def next_up(self, actors: tuple[str, ...]) -> str:
        if not self._contest:
            self._rivals = actors
        return super().next_up(actors)

    def unrolled(self, roll: Roll) -> str:
        again = any((met["who"], met["purpose"]) == (roll.who, roll.purpose) for met in self._met)
        # What follows a contest turns on its numbers.
        joins = roll.who in self._rivals or (roll.rule == self._contest and not roll.succeeds)
        over = self._contest and (again or not joins)
        if over or len(self._met) == MAX_ROLLS:
            raise Waiting
        self._contest = self._contest or (None if roll.succeeds else roll.rule)
        self._met.append(describe_roll(self.match.program, roll))
        return FAILED
