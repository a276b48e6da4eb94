"""Finds readings and corrections that no verdict could ever name."""

from collections.abc import Iterator
from pathlib import Path

from cadsl.faults import Fault
from cadsl.language.resolution import Game


def never_relied_on(game: Game, files: set[Path]) -> Iterator[Fault]:
    """Those written in these files, or with no files in any, that no logic of the game marks."""
    members = [
        (item.id, member)
        for _, file in (*game.base, *game.editions.values())
        for item in file.items
        for member in item.members
    ]
    marks = {
        name if "." in name else f"{rule}.{name}"
        for rule, member in members
        for name in (node.parts[0].text for node in member.node.walk() if node.kind == "rely")
    }
    for rule, member in members:
        if member.kind in ("reading", "correction") and f"{rule}.{member.name}" not in marks:
            place = member.node.place
            if not files or Path(place.file).resolve() in files:
                cause = (
                    f"No logic relies on the {member.kind} '{member.name}', so no verdict names it."
                )
                yield Fault(
                    place, cause, f"Write 'rely on {member.name}' where it decides something."
                )
