"""Collects what a version declares, so that each name in its logic can be looked up."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from cadsl.faults import Fault, InputError, Place, error, gather, suggest
from cadsl.language import constants, types
from cadsl.language.nodes import Member, Node
from cadsl.language.resolution import Resolution, ResolvedRule
from cadsl.language.types import Type
from cadsl_engine.boards import BOARDS
from cadsl_engine.dice import Die
from cadsl_engine.program import BoardPlan, Field, Roster, Slot
from cadsl_engine.state import AT, KIND, MATCH, NAME, SIDE
from cadsl_engine.values import Value

MAX_VALUES = 50
MAX_TYPE_DEPTH = 3
MAX_CELLS = 10**8
NEUTRAL = "neutral"
EXTENSION = "extension"  # the space of routines that have no name to be called by

Params = list[tuple[Node, Type]]
T = TypeVar("T")

# Kinds of routine that share a namespace, because they are used in the same way.
_SPACES = {"function": "call", "condition": "call", "procedure": "call"}
_ROUTINES = (
    *_SPACES,
    "phase",
    "verb",
    "header",
    "setup",
    "event",
    "fact",
    "region",
    "tactic",
    "draw",
    EXTENSION,
)
_REPLACEABLE = (*_SPACES, "phase", "verb")  # kinds that can call `previous`


@dataclass(eq=False)
class Routine:
    """Anything with a body. `calls`, `reads_state` and `plays` are filled in as it is compiled.

    `extensions` are its additions, or an event's reactions; an addition knows its `target`.
    """

    kind: str
    name: str
    rule: ResolvedRule
    node: Node
    identifier: str
    params: Params = field(default_factory=list)
    given: Params = field(default_factory=list)
    result: Type = types.NOTHING
    shared: bool = False
    calls: dict["Routine", Place] = field(default_factory=dict)
    reads_state: Place | None = None
    plays: bool = False
    previous: "Routine | None" = None
    extensions: list["Routine"] = field(default_factory=list)
    target: "Routine | None" = None

    @property
    def simple(self) -> bool:
        return all(declared.kind in types.SHOWN for _, declared in self.params)


class Symbols:
    def __init__(self, resolution: Resolution) -> None:
        self.resolution = resolution
        self.faults: list[Fault] = []
        self.params: dict[str, tuple[Type, Value]] = {}
        self.dice: dict[str, Die] = {}
        self.fields: dict[str, Field] = {}
        self.field_types: dict[str, Type] = {}
        self.routines: dict[str, dict[str, Routine]] = {
            space: {} for space in dict.fromkeys(_SPACES.get(kind, kind) for kind in _ROUTINES)
        }
        self.menus: dict[str, list[Routine]] = {}
        self.uses: dict[str, dict[str, None]] = {rule: {} for rule in resolution.rules}
        self._places: dict[tuple[str, str], Place] = {}
        self.switches: dict[str, str] = {}  # the rule of each
        self.folded: set[Place] = set()  # additions to fixed lists, which need no routine
        self.extension_calls = 0
        self._additions = [each for each in resolution.extensions() if each[1].kind != "on"]
        self._declare_board_and_roster()
        for kinds, declare in (
            (("choice",), self._declare_choice),
            (("record",), self._declare_record),
            (("param",), self._declare_param),
            (("die",), self._declare_die),
            (("state",), self._declare_state),
            (("switch",), self._declare_switch),
            (_ROUTINES, self._declare_routine),
        ):
            for rule, member in self.members(*kinds):
                with self.collecting():
                    declare(rule, member)
        if self.faults:
            raise InputError(self.faults)
        self.columns = {
            column: f"column{number}"
            for number, column in enumerate(
                [MATCH, *(name for name in self.field_types if self.owner(name) != MATCH)]
            )
        }

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Note a fault and carry on, so that one run reports them all."""
        try:
            yield
        except InputError as problem:
            gather(self.faults, problem.faults)

    def members(self, *kinds: str) -> Iterator[tuple[ResolvedRule, Member]]:
        for rule in self.resolution.rules.values():
            yield from ((rule, member) for member in rule.members.values() if member.kind in kinds)

    def all_routines(self) -> list[Routine]:
        return [routine for space in self.routines.values() for routine in space.values()]

    def owner(self, name: str) -> str:
        return self.fields[name].owner if name in self.fields else "piece"

    def is_match_state(self, name: str, written: Place) -> bool:
        """An amendment's new state must not take over a name that an older routine uses itself."""
        if name not in self.fields or self.owner(name) != MATCH:
            return False
        return not self.resolution.came_before(written, self._places["value", name])

    def routine(self, space: str, name: Node) -> Routine:
        return look_up(self.routines[space], name, space)

    def type(self, node: Node) -> Type:
        inner = node.parts[0]
        if inner.kind == "word":
            return look_up(self.types, inner, "type")
        return shallow(types.list_of(self.type(inner)), node.place)

    def slot(self, name: Node, given: Type) -> Slot:
        """An argument that a log has to be able to spell."""
        item = given.item or given
        if item.kind not in types.SHOWN:
            cause = f"A log has no way to write a {given}."
            raise error(name.place, cause, "Use numbers, words, cells, pieces or a list of them.")
        return Slot(name.text, item.kind, given.item is not None, item.words)

    def _claim(self, space: str, name: Node, taken: bool = False) -> str:
        if taken or (space, name.text) in self._places:
            other = self._places.get((space, name.text))
            place = name.place
            if other and self.resolution.came_before(place, other):  # the newcomer is at fault
                place, other = other, place
            where = f"declared at {other}" if other else "built in"
            raise error(place, f"'{name.text}' is already {where}.", "Choose another name.")
        self._places[space, name.text] = name.place
        return name.text

    def _only(self, kind: str, example: str) -> tuple[ResolvedRule, Node]:
        found = [(rule, member.node) for rule, member in self.members(kind)]
        if len(found) != 1:
            place = found[-1][1].place if found else self.resolution.game.heading.place
            cause = f"A game needs exactly one '{kind}' line."
            raise error(place, cause, f"One rule should have a line such as: {example}")
        return found[0]

    def _declare_board_and_roster(self) -> None:
        _, node = self._only("board", "board Hex = hexes from 0,0 to 9,9")
        cell, kind, *corners = node.parts
        self.board_class = look_up(BOARDS, kind, "kind of board")
        low, high = ((constants.number(c.parts[0]), constants.number(c.parts[1])) for c in corners)
        width, height = high[0] - low[0] + 1, high[1] - low[1] + 1
        if min(width, height) < 1 or width * height > MAX_CELLS:
            cause = f"A board has 1 to {MAX_CELLS:,} cells."
            raise error(node.place, cause, "Give its lowest corner first, then its highest.")
        self.board = BoardPlan(kind.text, cell.text, low, high)

        rule, node = self._only("sides", 'sides Piece = red "R", blue "B"')
        piece, *listed = node.parts
        sides: dict[str, str] = {}
        for name, letters in (side.parts for side in listed):
            if not re.fullmatch("[A-Z]{1,3}", letters.text) or letters.text in sides.values():
                cause = "A side's pieces are marked by one to three capitals of their own."
                raise error(letters.place, cause, 'Write, say, red "R".')
            sides[self._claim("actor", name)] = letters.text
        neutral = sides.pop(NEUTRAL, None)
        officials = tuple(
            self._claim("actor", name)
            for _, member in self.members("officials")
            for name in member.node.parts[0].parts
        )
        attributes = {}
        for _, member in self.members("attribute"):
            name, least, most = member.node.parts
            self._claim("value", name, name.text in (AT, SIDE, KIND, NAME, MATCH))
            attributes[name.text] = constants.number(least), constants.number(most)
        kinds = {}
        for _, member in self.members("piece"):
            name, carried = member.node.parts
            for attribute in carried.parts if carried else ():
                look_up(attributes, attribute, "attribute")
            names = tuple(each.text for each in carried.parts) if carried else ()
            kinds[self._claim("piece", name)] = names
        self.roster = Roster(rule.id, sides, neutral, officials, kinds, attributes)
        self._declare_built_in_types(cell, piece)

    def _declare_built_in_types(self, cell: Node, piece: Node) -> None:
        roster = self.roster
        self.cell, self.piece = Type("cell", cell.text), Type("piece", piece.text)
        self.side = Type("side", "Side", words=tuple(roster.sides))
        self.actor = Type("actor", "Actor", words=(*roster.sides, *roster.officials))
        self.place = Type("place", "Place")
        self.attribute = Type("choice", "Attribute", words=tuple(roster.attributes))
        kind = Type("choice", "Kind", words=tuple(roster.kinds))
        outcome = {"by": self.actor, "face": types.TEXT, "die": types.INT, "total": types.INT}
        self.roll = Type("record", "Roll", fields=(*outcome.items(), ("success", types.BOOL)))
        direction = Type("choice", "Direction", words=self.board_class.directions)
        plain = (types.INT, types.BOOL, types.TEXT, types.SUM, types.REGION)
        made = (self.side, self.actor, self.place, self.attribute, kind, self.roll, direction)
        self.types = {each.name: each for each in (*plain, *made)}
        for name, declared in ((cell, self.cell), (piece, self.piece)):
            self.types[self._claim("call", name, name.text in self.types)] = declared
        self.field_types = {AT: self.cell, SIDE: self.side, KIND: kind, NAME: types.TEXT}
        self.field_types |= dict.fromkeys(roster.attributes, types.INT)

    def _declare_choice(self, _: ResolvedRule, member: Member) -> None:
        name, *words = member.node.parts
        written = Node("items", tuple(word._replace(kind="template") for word in words), name.place)
        options = self._with_additions(name.text, written).parts
        for option in options:
            if not constants.is_word(option) or not re.fullmatch("[a-z0-9][a-z0-9-]*", option.text):
                cause = "An option is one word of small letters, digits and hyphens."
                raise error(option.place, cause, "A log has to be able to write it.")
        self._claim("call", name, name.text in self.types)
        self.types[name.text] = Type("choice", name.text, words=tuple(o.text for o in options))

    def _with_additions(self, name: str, value: Node) -> Node:
        changes = [
            member.node
            for rule, member in self._additions
            if name in (member.name, f"{rule.id}.{member.name}")
            and member.node.parts[1].parts[0].kind == "entry"
        ]
        if value.kind != "items" or not changes:
            return value
        self.folded |= {change.place for change in changes}
        return constants.amended_list(value, changes)

    def _declare_switch(self, rule: ResolvedRule, member: Member) -> None:
        self.switches[self._claim("value", member.node.parts[0])] = rule.id

    def _declare_record(self, _: ResolvedRule, member: Member) -> None:
        name, params = member.node.parts
        fields = tuple((slot.text, declared) for slot, declared in self._params(params))
        self._claim("call", name, name.text in self.types)
        self.types[name.text] = shallow(Type("record", name.text, fields=fields), name.place)

    def _declare_param(self, rule: ResolvedRule, member: Member) -> None:
        name = f"{rule.id}.{member.name}"
        self.params[name] = constants.constant(self._with_additions(name, member.node.parts[1]))

    def _declare_die(self, rule: ResolvedRule, member: Member) -> None:
        self.dice[self._claim("die", member.node.parts[0])] = constants.die(member.node, rule.id)

    def _declare_state(self, rule: ResolvedRule, member: Member) -> None:
        of, name, written, start, _, given, carried, missing = member.node.parts
        owners = {self.piece.name: "piece", self.side.name: "side"}
        owner = look_up(owners, of, "holder of state") if of else MATCH
        self._claim("value", name, name.text in self.field_types or name.text == MATCH)
        declared = self.type(written)
        if "Region" in repr(declared):
            raise error(written.place, "State cannot hold a region.", "Keep a word that names it.")
        if missing and (of or start):
            cause = "Only state of the match that has no starting value can be 'missing'."
            raise error(missing.place, cause, "Remove one or the other.")
        if given and (owner != "piece" or declared.item):
            cause = f"Only single values of a {self.piece} can be 'given' on its line."
            raise error(given.place, cause, "Set other state from a 'header'.")
        if carried and owner == MATCH:
            cause = f"Only the state of a side or a {self.piece} can be 'carried'."
            raise error(carried.place, cause, f"Write 'state Side.{name.text}'.")
        default = None
        if start is not None:
            found, default = constants.constant(start)
            expect(found, declared, start.place)
        elif not missing:
            cause = f"'{name.text}' has no starting value."
            raise error(name.place, cause, "Add one, such as '= none'.")
        slot = self.slot(name, declared) if given else Slot(name.text, declared.kind)
        self.field_types[name.text] = declared
        hint = missing.text if missing else None
        self.fields[name.text] = Field(
            slot, rule.id, owner, default, bool(given), hint, bool(carried)
        )

    def _declare_routine(self, rule: ResolvedRule, member: Member) -> None:
        kind, parts = member.kind, member.node.parts
        if kind == "draw" and parts[-1] is None:
            return
        shareable = kind in ("procedure", "condition")
        shared = shareable and parts[0] is not None
        name, params, *rest = parts[1:] if shareable else parts
        space, replaced = _SPACES.get(kind, kind), member.name != name.text
        if replaced:
            if kind not in _REPLACEABLE:
                return
            self._places[kind, member.name] = name.place
        else:
            taken = kind == "event" and name.text.islower()
            self._claim("value" if kind == "region" else space, name, taken)
        identifier = f"routine{len(self._places)}"
        routine = Routine(kind, name.text, rule, member.node, identifier, shared=shared)
        if replaced:
            self._keep_for_previous(routine, self.routines[space][name.text])
        else:
            self.routines[space][name.text] = routine
        routine.params = [(params, self.cell)] if kind == "region" else self._params(params)
        if kind in ("function", "procedure") and rest[0] is not None:
            routine.result = self.type(rest[0])
        if kind == "verb":
            routine.given = self._params(rest[0])
            for menu in rest[2].parts if rest[2] and not replaced else ():
                self.menus.setdefault(menu.text, []).append(routine)

    def _keep_for_previous(self, old: Routine, newest: Routine) -> None:
        """Replaced definitions come oldest first, and after the one in force."""
        # Called from another, a phase is no longer at the bottom of the call stack.
        old.kind = "procedure" if old.kind == "phase" else old.kind
        old.previous, newest.previous = newest.previous, old
        self.routines[EXTENSION][old.identifier] = old

    def _params(self, node: Node | None) -> Params:
        params: Params = []
        if node and len(node.parts) > MAX_VALUES:
            raise error(node.place, f"This takes over {MAX_VALUES} values.", "Use a list.")
        for name, written in (slot.parts for slot in (node.parts if node else ())):
            if any(name.text == other.text for other, _ in params):
                raise error(name.place, f"'{name.text}' is named twice.", "Rename one of them.")
            params.append((name, self.type(written)))
        return params


def look_up(known: dict[str, T], name: Node, what: str) -> T:
    if name.text not in known:
        hint = suggest(name.text, known) or "Declare it in a rule."
        raise error(name.place, f"There is no {what} called '{name.text}'.", hint)
    return known[name.text]


def shallow(declared: Type, place: Place) -> Type:
    if types.depth(declared) > MAX_TYPE_DEPTH:
        cause = f"Lists and records nest at most {MAX_TYPE_DEPTH} deep."
        raise error(place, cause, "Keep the parts apart.")
    return declared


def expect(found: Type, wanted: Type, place: Place) -> None:
    if types.fits(found, wanted):
        return
    given, taken = found.item or found, wanted.item or wanted
    if given.kind == "word" and taken.kind in types.WORDY:
        for stray in (each for each in given.words if each not in taken.words):
            raise error(place, f"'{stray}' is no {taken}.", suggest(stray, taken.words))
    hint = f"Give a value of type {wanted}."
    if (found.kind, wanted.kind) == ("piece", "cell"):
        hint = "Add '.at' for where the piece stands."
    elif wanted.kind == "bool":
        hint = "Compare it with something, as in '!= none' or '> 0'."
    elif wanted.item and types.fits(found, wanted.item):
        hint = "Put it in square brackets to make a list of one."
    raise error(place, f"This is of type {found}, where {wanted} is wanted.", hint)
