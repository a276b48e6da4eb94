"""A series of matches. The rules do the reckoning: this only hands their `carried` state on."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from cadsl.faults import Place, error
from cadsl.judging.replay import judge, reporting
from cadsl.judging.verdict import Verdict
from cadsl.language.rulebook import Rulebook
from cadsl.league.names import is_near, name_key
from cadsl.logs.reader import Log
from cadsl_engine.events import fold
from cadsl_engine.inputs import Entrant, Position
from cadsl_engine.match import Match
from cadsl_engine.program import Program
from cadsl_engine.state import KIND, MATCH, NAME, PHASE, SIDE
from cadsl_engine.values import Value, show

RANK = "rank"  # the carried state by which sides are placed, highest first
UNAVAILABLE = "unavailable"  # the fact that says why a piece is out of the next match


@dataclass
class SquadMember:
    """A piece between matches. `stated` is the carried state that its next line can give.

    `rules` are those whose state makes it `unavailable`. `seen` says where it has been listed.
    """

    name: str
    kind: str | None = None
    carried: dict[str, Value] = field(default_factory=dict)
    stated: dict[str, Value] = field(default_factory=dict)
    unavailable: str | None = None
    rules: list[str] = field(default_factory=list)
    seen: list[str] = field(default_factory=list)


@dataclass
class Club:
    """A side between matches. Its members are known by name, or failing that by number."""

    name: str
    carried: dict[str, Value] = field(default_factory=dict)
    members: list[SquadMember] = field(default_factory=list)
    by_name: dict[str, SquadMember] = field(default_factory=dict)
    by_number: dict[str, SquadMember] = field(default_factory=dict)
    seen: list[str] = field(default_factory=list)

    def find(self, number: str, name: str | None) -> SquadMember | None:
        if name is None:
            return self.by_number.get(number)
        wearer = self.by_number.get(number)
        unnamed = wearer is not None and name_key(wearer.name) not in self.by_name
        return self.by_name.get(name_key(name), wearer if unnamed else None)


class SeriesMatch(NamedTuple):
    """Only a match that is legal and over is `counted`."""

    verdict: Verdict
    counted: bool


class TableRow(NamedTuple):
    """Sides that the rules cannot part share a `position`."""

    position: int
    side: str
    figures: dict[str, int]


class MatchSeries:
    def __init__(self) -> None:
        self.clubs: dict[str, Club] = {}
        self.matches: list[SeriesMatch] = []
        self._columns: dict[str, None] = {}

    def enrol(self, name: str, members: Iterable[tuple[str, str]], place: str) -> None:
        """Know a club before it plays, and the number, if any, and the name of each member."""
        club = self.clubs.setdefault(name_key(name), Club(name))
        club.seen.append(place)
        for number, whole in members:
            if name_key(whole) not in club.by_name:
                club.members.append(member := SquadMember(whole, seen=[place]))
                club.by_name[name_key(whole)] = member
                club.by_number |= {number: member} if number else {}

    def add(
        self, log: Log, rulebook: Rulebook, notes: tuple[str, ...] = (), place: str = ""
    ) -> SeriesMatch:
        """Judge the next match, starting from what the earlier ones left."""
        for side in rulebook.program.roster.sides:
            if side not in log.position.names:
                cause = f"A series knows sides by name, and this log does not name {side}."
                raise error(Place(log.file, 1), cause, f"Add a header such as '{side}: NAME'.")
        self.matches.append(self._enter(log, rulebook, notes, place or log.file))
        return self.matches[-1]

    def adjust(self, log: Log, rulebook: Rulebook, place: str) -> Verdict:
        """Keep what a log leaves, though it is no match. It need not name every side."""
        return self._enter(log, rulebook, (), place).verdict

    def trial(self, log: Log, rulebook: Rulebook, notes: tuple[str, ...] = ()) -> Verdict:
        """The verdict that a log would have next. Nothing is kept."""
        program, names = rulebook.program, log.position.names
        clubs = {s: self.clubs.get(name_key(name), Club(name)) for s, name in names.items()}
        position = log.position._replace(carried=tuple(self._brought(log, program, clubs)))
        return judge(log._replace(position=position), rulebook, notes)

    def near_misses(self) -> list[str]:
        """Names that are nearly one, and that never stand side by side."""
        groups: list[tuple[str, Iterable[Club | SquadMember]]] = [("", self.clubs.values())]
        groups += [(f" of {club.name}", club.by_name.values()) for club in self.clubs.values()]
        return [
            f"{later.seen[0]}: '{later.name}' may be '{first.name}'{of}. They are counted apart"
            " until they are spelt alike."
            for of, named in groups
            for first, later in combinations(named, 2)
            if {*first.seen}.isdisjoint(later.seen) and is_near(first.name, later.name)
        ]

    def _enter(
        self, log: Log, rulebook: Rulebook, notes: tuple[str, ...], place: str
    ) -> SeriesMatch:
        program, names = rulebook.program, log.position.names
        self._admit(log, rulebook)
        clubs = {s: self.clubs.setdefault(name_key(name), Club(name)) for s, name in names.items()}
        if len({id(club) for club in clubs.values()}) < len(clubs):
            raise error(Place(log.file, 1), "Two sides have one name.", "Rename one.")
        verdict = self.trial(log, rulebook, notes)
        state = fold(verdict.events)
        played = SeriesMatch(verdict, verdict.verdict != "illegal" and state[MATCH][PHASE] is None)
        for club in clubs.values():
            club.seen.append(place)
        for side, club in clubs.items() if played.counted else ():
            self._keep(club, side, state, program, place)
            with reporting(log, rulebook):
                _review(club, side, program)
        return played

    def table(self) -> list[TableRow]:
        clubs = sorted(self.clubs.values(), key=lambda club: name_key(club.name))
        clubs.sort(key=_rank, reverse=True)
        return [
            TableRow(
                1 + sum(_rank(other) > _rank(club) for other in clubs),
                club.name,
                {column: club.carried.get(column, 0) for column in self._columns},
            )
            for club in clubs
        ]

    def unavailable(self) -> list[tuple[Club, SquadMember]]:
        clubs = [self.clubs[name_key(row.side)] for row in self.table()]
        return [(club, each) for club in clubs for each in club.members if each.unavailable]

    def member(self, side: str, name: str) -> SquadMember | None:
        club = self.clubs.get(name_key(side))
        return club.by_name.get(name_key(name)) if club else None

    def _admit(self, log: Log, rulebook: Rulebook) -> None:
        if self.matches and (first := self.matches[0].verdict).game != rulebook.game:
            cause = f"This is a match of {rulebook.game}, but {first.file} is of {first.game}."
            raise error(Place(log.file, 1), cause, "A series is of one game.")
        columns = _carried(rulebook.program, "side")
        if not columns:
            cause = f"The rules of {rulebook.title} carry nothing from one match to the next."
            raise error(Place(log.file, 1), cause, "Declare some state of a side as 'carried'.")
        fields = rulebook.program.fields
        self._columns |= {n: None for n in columns if fields[n].slot.kind == "int" and n != RANK}

    def _brought(
        self, log: Log, program: Program, clubs: dict[str, Club]
    ) -> list[tuple[str, str, Value]]:
        brought = [entry for side, club in clubs.items() for entry in _entries(club, side, program)]
        seen: dict[tuple[str, str], str] = {}
        for line, piece, side, _, values in log.position.entrants:
            if side is None:
                if any(club.members for club in clubs.values()):
                    cause = "A side keeps its pieces through a series, but this log picks anew."
                    raise error(log.place(line), cause, "List each side's pieces.")
                continue
            name = values.get(NAME)
            if name and (twin := seen.setdefault((side, name_key(name)), piece)) != piece:
                cause = f"{twin} and {piece} have one name, so a series cannot tell them apart."
                raise error(log.place(line), cause, "Rename one.")
            club = clubs.get(side)
            member = club.find(_number(piece, side, program), name) if club else None
            for column, _, value in _entries(member, piece, program) if member else ():
                if values.get(column, value) != value:
                    cause = (
                        f"{piece} is given {column} {show(values[column])},"
                        f" but the earlier matches leave {show(value)}."
                    )
                    raise error(log.place(line), cause, "Mend it, or check the order of the logs.")
                brought.append((column, piece, value))
        return brought

    def _keep(
        self,
        club: Club,
        side: str,
        state: dict[str, dict[str, Value]],
        program: Program,
        place: str,
    ) -> None:
        club.carried |= {name: state[name][side] for name in _carried(program, "side")}
        pieces = [piece for piece, owner in state.get(SIDE, {}).items() if owner == side]
        names = {p: None if state[NAME][p] == p else state[NAME][p] for p in pieces}
        known = {p: club.find(_number(p, side, program), names[p]) for p in pieces}
        for piece, name in names.items():
            number = _number(piece, side, program)
            member = known[piece]
            if member is None:
                member = SquadMember(f"number {number}", state[KIND][piece])
                club.members.append(member)
            member.seen.append(place)
            if name is not None and name_key(name) not in club.by_name:
                member.name, club.by_name[name_key(name)] = name, member
            club.by_number[number] = member
            member.carried |= {each: state[each][piece] for each in _carried(program, "piece")}


def _review(club: Club, side: str, program: Program) -> None:
    """Ask the rules about every member, listed in the last match or not, on a bare board."""
    ids = {f"{program.roster.sides[side]}{n}": each for n, each in enumerate(club.members, 1)}
    usual = next(iter(program.roster.kinds))
    entrants = [Entrant(1, p, side, m.kind or usual, {NAME: m.name}) for p, m in ids.items()]
    carried = _entries(club, side, program)
    carried += [entry for piece, m in ids.items() for entry in _entries(m, piece, program)]
    match = Match(program._replace(setups=()))
    match.set_up(Position(1, {}, tuple(entrants), (), tuple(carried)))
    fact = program.facts.get(UNAVAILABLE)
    for piece, member in ids.items():
        why = match.call(fact.run, piece) if fact and fact.per_piece else None
        member.unavailable = show(why) if why else None
        member.rules = []
        for column, _, value in _entries(member, piece, program) if fact and why else ():
            declared = program.fields[column]
            match.put(declared.rule, column, piece, declared.default)
            if fact and match.call(fact.run, piece) != why:
                member.rules.append(declared.rule)
            match.put(declared.rule, column, piece, value)
        member.stated = {
            column: value
            for column, _, value in _entries(member, piece, program)
            if program.fields[column].given and value != program.fields[column].default
        }


def _carried(program: Program, owner: str) -> list[str]:
    return [name for name, each in program.fields.items() if each.carried and each.owner == owner]


def _entries(
    holder: Club | SquadMember, key: str, program: Program
) -> list[tuple[str, str, Value]]:
    """What it carries, as far as these rules know of it: a series may span versions."""
    known = _carried(program, "side" if isinstance(holder, Club) else "piece")
    return [(name, key, holder.carried[name]) for name in known if name in holder.carried]


def _rank(club: Club) -> tuple[Value, ...]:
    rank = club.carried.get(RANK, ())
    return rank if isinstance(rank, tuple) else (rank,)


def _number(piece: str, side: str, program: Program) -> str:
    return piece.removeprefix(program.roster.sides[side])
