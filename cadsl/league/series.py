"""A series of matches. The rules do the reckoning: this only hands their `carried` state on."""

import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

from cadsl.faults import Place, error
from cadsl.judging.replay import judge, reporting
from cadsl.judging.verdict import Verdict
from cadsl.language.rulebook import Rulebook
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
    """A piece between matches. `stated` is the carried state that its next line can give."""

    name: str
    kind: str
    carried: dict[str, Value] = field(default_factory=dict)
    stated: dict[str, Value] = field(default_factory=dict)
    unavailable: str | None = None


@dataclass
class Club:
    """A side between matches. Its members are known by name, or failing that by number."""

    name: str
    carried: dict[str, Value] = field(default_factory=dict)
    members: list[SquadMember] = field(default_factory=list)
    by_name: dict[str, SquadMember] = field(default_factory=dict)
    by_number: dict[str, SquadMember] = field(default_factory=dict)

    def find(self, number: str, name: str | None) -> SquadMember | None:
        if name is None:
            return self.by_number.get(number)
        wearer = self.by_number.get(number)
        unnamed = wearer is not None and _key(wearer.name) not in self.by_name
        return self.by_name.get(_key(name), wearer if unnamed else None)


class SeriesMatch(NamedTuple):
    """Only a match that is legal and over is `counted`."""

    verdict: Verdict
    counted: bool


class Standing(NamedTuple):
    """Sides that the rules cannot part share a `position`."""

    position: int
    side: str
    figures: dict[str, int]


class MatchSeries:
    def __init__(self) -> None:
        self.clubs: dict[str, Club] = {}
        self.matches: list[SeriesMatch] = []
        self._columns: dict[str, None] = {}

    def add(self, log: Log, rulebook: Rulebook, notes: tuple[str, ...] = ()) -> SeriesMatch:
        """Judge the next match, starting from what the earlier ones left."""
        program = rulebook.program
        self._admit(log, rulebook)
        clubs = {side: self._club(log, side) for side in program.roster.sides}
        if len({id(club) for club in clubs.values()}) < len(clubs):
            raise error(Place(log.file, 1), "Two sides have one name.", "Rename one.")
        position = log.position._replace(carried=tuple(self._brought(log, program, clubs)))
        verdict = judge(log._replace(position=position), rulebook, notes)
        state = fold(verdict.events)
        played = SeriesMatch(verdict, verdict.verdict != "illegal" and state[MATCH][PHASE] is None)
        self.matches.append(played)
        for side, club in clubs.items() if played.counted else ():
            self._keep(club, side, state, program)
            with reporting(log, rulebook):
                _review(club, side, program)
        return played

    def table(self) -> list[Standing]:
        clubs = sorted(self.clubs.values(), key=lambda club: _key(club.name))
        clubs.sort(key=_rank, reverse=True)
        return [
            Standing(
                1 + sum(_rank(other) > _rank(club) for other in clubs),
                club.name,
                {column: club.carried.get(column, 0) for column in self._columns},
            )
            for club in clubs
        ]

    def unavailable(self) -> list[tuple[Club, SquadMember]]:
        clubs = [self.clubs[_key(row.side)] for row in self.table()]
        return [(club, each) for club in clubs for each in club.members if each.unavailable]

    def member(self, side: str, name: str) -> SquadMember | None:
        club = self.clubs.get(_key(side))
        return club.by_name.get(_key(name)) if club else None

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

    def _club(self, log: Log, side: str) -> Club:
        name = log.position.names.get(side)
        if name is None:
            cause = f"A series knows sides by name, and this log does not name {side}."
            raise error(Place(log.file, 1), cause, f"Add a header such as '{side}: NAME'.")
        return self.clubs.setdefault(_key(name), Club(name))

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
            if name and (twin := seen.setdefault((side, _key(name)), piece)) != piece:
                cause = f"{twin} and {piece} have one name, so a series cannot tell them apart."
                raise error(log.place(line), cause, "Rename one.")
            member = clubs[side].find(_number(piece, side, program), name)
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
        self, club: Club, side: str, state: dict[str, dict[str, Value]], program: Program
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
            if name is not None:
                member.name, club.by_name[_key(name)] = name, member
            club.by_number[number] = member
            member.carried |= {each: state[each][piece] for each in _carried(program, "piece")}


def _review(club: Club, side: str, program: Program) -> None:
    """Ask the rules about every member, listed in the last match or not, on a bare board."""
    ids = {f"{program.roster.sides[side]}{n}": each for n, each in enumerate(club.members, 1)}
    entrants = [Entrant(1, piece, side, m.kind, {NAME: m.name}) for piece, m in ids.items()]
    carried = _entries(club, side, program)
    carried += [entry for piece, m in ids.items() for entry in _entries(m, piece, program)]
    match = Match(program._replace(setups=()))
    match.set_up(Position(1, {}, tuple(entrants), (), tuple(carried)))
    fact = program.facts.get(UNAVAILABLE)
    for piece, member in ids.items():
        why = match.call(fact.run, piece) if fact and fact.per_piece else None
        member.unavailable = show(why) if why else None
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


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
