"""Whether a change bears on what players may choose, and on whose choices."""

import re

from cadsl.comparison.changed_logic import Declarations, edits
from cadsl.comparison.topics import side_facts
from cadsl.judging.words import Words
from cadsl.language.rulebook import Rulebook
from cadsl_engine.match import Match
from cadsl_engine.state import SIDE

_FORMULAS = ("function", "param", "region", "choice", "switch", "part")
_DENIED = {"is": "is not", "has": "does not have"}
# A reaction that gives the event's first value something other than a fresh start.
_MARKS = re.compile(r"on ([\w-]+)\(([\w-]+)\b.*?\b\2\.[\w.-]+ [-+]?= (?!(0|no|none)\b)", re.DOTALL)


def new_actions(before: Declarations, after: Declarations) -> list[str]:
    """The words of the verbs that only the second version has."""
    old = {verb.word for verb in before.program.verbs.values()}
    return list(dict.fromkeys(v.word for v in after.program.verbs.values() if v.word not in old))


def changes_choices(before: Declarations, after: Declarations) -> bool:
    """Whether a verb or a `require` differs, or anything that a `require` goes by."""
    if before.program.verbs.keys() != after.program.verbs.keys():
        return True
    edited = set(edits(before, after))
    for own, other in ((before, after), (after, before)):
        for key in edited & own.keys():
            if own[key].required != (other[key].required if key in other else frozenset()):
                return True
        # A condition can refuse by an `if` as well, so all of it counts.
        tests = {k: e.words if e.kind == "condition" else e.required for k, e in own.items()}
        new = {name for key in own for name in own.named(key, tests[key])}
        consulted = set(new)
        while new:
            formulas = (key for key in new if own[key].kind in _FORMULAS or key[0] in _FORMULAS)
            new = {name for key in formulas for name in own.mentions[key]} - consulted
            consulted |= new
        if any(own[key].kind in _FORMULAS or key[0] in _FORMULAS for key in edited & consulted):
            return True
    return False


def role_of(who: str, rulebook: Rulebook, match: Match) -> str:
    """Such as `the side that is not attacking`, by the first fact that names a side just now."""
    side, sides = match.state.columns[SIDE].get(who, who), match.program.roster.sides
    for fact in side_facts(match.program).values() if side in sides else ():
        if (named := match.fact(fact)) in sides:
            said = Words(rulebook).fact(fact, named)
            if not (found := re.fullmatch(r"(?:the )?\S+ (is|has) (.+)\.", said, re.IGNORECASE)):
                return f"the {fact} side" if side == named else f"the {fact} side's opponent"
            return f"the side that {found[1] if side == named else _DENIED[found[1]]} {found[2]}"
    return ""


def triggers(before: Declarations, after: Declarations) -> list[str]:
    """The statistics whose events only the second version holds for or against whoever has them."""
    reactions = [after[key].logic for key in after if after[key].kind == "on" and key not in before]
    tight = (re.sub(r" ?([.(]) ?", r"\1", logic) for logic in reactions)
    events = {found[1] for logic in tight if (found := _MARKS.match(logic))}
    return [title for title, own in after.program.statistics.items() if events.intersection(own)]
