"""Whether a change bears on what players may choose, of which a record can tell nothing."""

from cadsl.comparison.changed_logic import Declarations, edits

_FORMULAS = ("function", "param", "region", "choice", "switch", "part")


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
        new = {name for key in own for name in own.named(key, own[key].required)}
        consulted = set(new)
        while new:
            formulas = (key for key in new if own[key].kind in _FORMULAS or key[0] in _FORMULAS)
            new = {name for key in formulas for name in own.mentions[key]} - consulted
            consulted |= new
        if any(own[key].kind in _FORMULAS or key[0] in _FORMULAS for key in edited & consulted):
            return True
    return False
