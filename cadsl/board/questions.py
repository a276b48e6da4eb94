"""What the rules offer where a match stands, as the page shows it."""

from fractions import Fraction
from typing import NamedTuple

from cadsl.board.live import LiveMatch
from cadsl.board.replies import Json
from cadsl.board.turn import addressed
from cadsl.board.visitor import QuestionVisitor
from cadsl.logs.given import GIVEN, headers_for_gaps
from cadsl_engine.errors import Unstated
from cadsl_engine.play import run
from cadsl_engine.primitives import total
from cadsl_engine.program import Program
from cadsl_engine.questions import FORCED, OPTIONAL, Choice, Roll
from cadsl_engine.walker import is_able


class OpenQuestions(NamedTuple):
    """The `questions` in the order asked: those that silence declines, then any that is required.

    The events past the first `settled` take the options as declined.
    """

    questions: list[Json]
    settled: int


def open_now(live: LiveMatch) -> OpenQuestions:
    if live.illegal:
        return OpenQuestions([], len(live.play.match.events))
    listing = _Listing(live)
    with live.trying() as play:
        run(QuestionVisitor(play, listing.visit))
        for other in listing.others.copy():
            listing.rolls_only = True
            run(QuestionVisitor(play, listing.visit, other))
    return OpenQuestions(addressed(live, listing.found), listing.settled)


class _Listing:
    """A line goes to the first question that can take it, so only that one offers it."""

    def __init__(self, live: LiveMatch) -> None:
        self.rules = live.rulebook.rules
        self.found: list[Json] = []
        self.settled = len(live.play.match.events)
        self.others: list[str] = []  # who may roll before the one that is asked
        self.rolls_only = False
        self._offered: set[tuple[str | None, str]] = set()

    def visit(self, visitor: QuestionVisitor, question: Choice | Roll) -> None:
        if isinstance(question, Roll):
            details = self._roll(visitor, question)
        else:
            details = None if self.rolls_only else self._choice(visitor, question)
        if details:
            self.settled = min(self.settled, len(visitor.match.events))
            title = self.rules[question.rule].title
            self.found.append({"rule": question.rule, "title": title, **details})

    def _choice(self, visitor: QuestionVisitor, choice: Choice) -> Json | None:
        offers = []
        for option in choice.options:
            verb, actors, _ = option
            if verb.anytime:
                continue
            able = [
                actor
                for actor in dict.fromkeys(actors)
                if (actor, verb.shape) not in self._offered
                and is_able(visitor.match, option, actor)
            ]
            self._offered.update((actor, verb.shape) for actor in able)
            if able:
                offers.append({"verb": verb.name, "who": able})
        if not offers:
            return None
        who = None if choice.required else visitor.scribe().decliner(choice)
        decline = _declining(visitor, who) if who else None
        return {"required": choice.required, "offers": offers, "decline": decline}

    def _roll(self, visitor: QuestionVisitor, roll: Roll) -> Json | None:
        if (roll.who, "") in self._offered:
            return None
        self._offered.add((roll.who, ""))
        self.others += visitor.together[1:]
        decline = None if roll.due == FORCED else _declining(visitor, roll.who)
        described = describe_roll(visitor.match.program, roll)
        return {"required": roll.due != OPTIONAL, "roll": described, "decline": decline}


def _declining(visitor: QuestionVisitor, who: str) -> list[str]:
    scribe = visitor.scribe()
    scribe.decline(who)
    return scribe.lines


def describe_roll(program: Program, roll: Roll) -> Json:
    terms, needed, gap = None, None, None
    try:
        terms = roll.terms() if roll.terms else ()
        needed = roll.needed(total(terms))
    except Unstated as unstated:
        gap = describe_gap(program, unstated)
    weights = roll.die.weights
    chance = needed is not None and Fraction(
        sum(map(weights.__getitem__, needed)), sum(weights.values())
    )
    return {
        "who": roll.who,
        "purpose": roll.purpose,
        "faces": weights,
        "terms": terms,
        "needed": needed,
        "chance": None if needed is None else str(chance),
        "needs": gap,
    }


def describe_gap(program: Program, gap: Unstated) -> Json:
    """`line` is how the line that fills it begins, or None if no such line can."""
    low, high = program.roster.attributes.get(gap.name, (None, None))
    fillable = gap.piece is not None or gap.name in headers_for_gaps(program)
    line = " ".join(filter(None, (GIVEN, gap.piece, gap.name))) if fillable else None
    return {"piece": gap.piece, "name": gap.name, "low": low, "high": high, "line": line}
