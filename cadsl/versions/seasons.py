"""Which version judges a log that names none."""

import re
from collections.abc import Collection
from typing import NamedTuple

from cadsl.faults import Place, error, suggest
from cadsl.versions.archive import Sources
from cadsl.versions.headings import declared, default_of, editions, lineage
from cadsl.versions.library import GAME_FILE

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)


class Season(NamedTuple):
    """`begins` is a whole date, or empty for a first version. A league's is its `own`.

    `overlays` are those that a league plays it with.
    """

    name: str
    begins: str
    own: bool
    overlays: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return self.name + f" with {', '.join(self.overlays)}" * bool(self.overlays)


def timeline(sources: Sources, own: Collection[str]) -> list[Season]:
    """The makers' versions up to their default, and a league's dated ones: the latest first."""
    games = [sources[file] for file in sources if file.endswith(GAME_FILE) and file not in own]
    makers = lineage(sources, next(filter(None, map(default_of, games)), None))
    ranked = []
    for name, file in editions(sources).items() if makers else ():
        heading = declared(sources[file])
        assert heading is not None
        if file in makers or (file in own and heading.kind == "version" and heading.date):
            begins = f"{heading.date}-01"[:10] if heading.date else ""
            ranked.append((begins, len(lineage(sources, name)), file in own, name))
    return [Season(name, begins, own) for begins, _, own, name in sorted(ranked, reverse=True)]


def leading_to(version: str, seasons: list[Season], sources: Sources, place: Place) -> list[Season]:
    """A league's version, and its own earlier ones back to the makers' that they amend."""
    names = [season.name for season in seasons]
    if version not in names:
        raise error(place, f"There is no season called '{version}'.", suggest(version, names))
    files = lineage(sources, version)
    earlier = [season for season in seasons if editions(sources)[season.name] in files]
    return earlier[: 1 + sum(season.own for season in earlier)]


def in_force(seasons: list[Season], date: str) -> Season | None:
    """None if the date cannot be read, or can be read in ways that give different versions."""
    found = {next((s for s in seasons if s.begins <= day), seasons[-1]) for day in _days(date)}
    return found.pop() if len(found) == 1 else None


def _days(date: str) -> list[str]:
    """Each day that a date may mean; for a whole month or year, its first and its last."""
    date = re.sub(r"\d\d?[:h]\d\d.*?(?=\d{4}\b|$)", " ", date[:200].lower())
    numbers = re.findall(r"\d+", date)
    if len(numbers) == 1 and len(numbers[0]) == 8:
        numbers = [numbers[0][:4], numbers[0][4:6], numbers[0][6:]]
    years = [number for number in numbers if len(number) == 4]
    others = [int(number) for number in numbers if len(number) < 3]
    if not years and len(others) == 3:  # a year of two digits stands first or last
        return [*_days("20{:02} {} {}".format(*others)), *_days("{} {} 20{:02}".format(*others))]
    if len(years) != 1:
        return []
    words = re.findall(r"[a-z]{3,}", date)
    named = [n for n in range(1, 13) if any(_MONTHS[n - 1].startswith(w) for w in words)]
    others = [*named[:1], *others]
    if len(others) >= 2:
        month, day = others[:2]
        either = not named and numbers[0] != years[0]
        pairs = [(month, day), (day, month)] if either else [(month, day)]
    elif others and (named or not words):
        pairs = [(others[0], 1), (others[0], 31)]
    else:
        pairs = [(1, 1), (12, 31)]
    return [f"{years[0]}-{m:02}-{d:02}" for m, d in pairs if 1 <= m <= 12 and 1 <= d <= 31]
