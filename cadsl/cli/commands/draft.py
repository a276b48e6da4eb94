"""`cadsl draft`."""

import re
import shlex
from pathlib import Path
from typing import Annotated

import typer

from cadsl.cli import completion, options
from cadsl.cli.output import say
from cadsl.faults import Place, error, suggest
from cadsl.versions.library import SUFFIX
from cadsl.writing import create


def command(
    ids: Annotated[
        list[str],
        typer.Argument(
            metavar="RULE...", help="The rules to change.", autocompletion=completion.rule_ids
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The file to write; its name names the proposal."),
    ] = None,
    game: options.GameName = None,
    rules: options.Version = None,
    overlays: options.Overlays = None,
    folders: options.Folders = None,
) -> None:
    """Start a proposal file from an existing rule, ready to edit.

    Example: cadsl draft steal --out steal-on-eight.cadsl
    """
    from cadsl.comparison.changed_rules import resolve
    from cadsl.comparison.drafting import draft
    from cadsl.versions.fitting import mark_of
    from cadsl.workers import Parcel

    loader, (version, added) = options.loader_for(folders), options.choices(rules, overlays)
    rulebook = loader.load(game or loader.library.default_game(), version, added)
    ids = list(dict.fromkeys(each.lower() for each in ids))
    for each in ids:
        if each not in rulebook.rules:
            hint = suggest(each, rulebook.rules, "Find its id with: cadsl rule WORDS")
            raise error(Place(each), f"{rulebook.label} has no rule with this id.", hint)
    path = out or Path(f"my-{ids[0].replace('.', '-')}")
    path = path if path.suffix == SUFFIX else Path(f"{path}{SUFFIX}")
    name = "-".join(re.findall("[a-z0-9]+", path.stem.lower()))
    if not name[:1].isalpha() or name in rulebook.editions:
        cause = f"A proposal cannot be called '{name}': a name is new, and begins with a letter."
        raise error(Place(str(path)), cause, "Choose another with --out.")
    parcel = Parcel.of(loader, rulebook.game, [version, *added])
    resolution = resolve(parcel, rulebook)
    text = draft(name, rulebook, [resolution.rules[each] for each in ids])
    text += f"\n{mark_of(parcel, rulebook)}\n"
    create(path, text.encode(), "Choose another with --out.")
    quoted = shlex.quote(str(path))
    say(f"Wrote {path}. Edit it, then run:")
    say(f"  cadsl check {quoted}")
    say(f"  cadsl propose {quoted} FILE...")
