"""`cadsl translate`."""

from pathlib import Path
from typing import Annotated

import typer

from cadsl.cli import options
from cadsl.cli.output import say
from cadsl.faults import Place, error


def command(
    language: Annotated[str, typer.Argument(metavar="CODE", help="A language, such as fr.")],
    game: options.GameName = None,
    folders: options.Folders = None,
) -> None:
    """Write a game's gettext file for translators, or bring it up to date with the rules.

    It is translations/CODE.po, in the last folder that holds the game.

    Example: cadsl translate de --rules-folder league/counter-attack
    """
    from cadsl.files import data_folder
    from cadsl.publishing.catalogs import update_catalog
    from cadsl.publishing.editions import Family
    from cadsl.publishing.gettext_files import FOLDER, catalog_files, language_code
    from cadsl.publishing.translation import ENGLISH

    loader, code = options.loader_for(folders), language_code(language)
    name = game or loader.library.default_game()
    loader.library.require(name, Place("--game"))
    folder = loader.library.folders[name][-1]
    if code == ENGLISH:
        raise error(Place(language), "The rule files are the English text.", "Edit them instead.")
    # Outside a checkout, a file among the shipped rules would be lost at the next upgrade.
    if folder.is_relative_to(data_folder("rules")) and data_folder("rules") != Path.cwd() / "rules":
        hint = f"Make a folder called {name}, and pass it with --rules-folder."
        raise error(
            Place(name), "This game is part of cadsl, so its translation needs a home.", hint
        )
    started = [each for each in catalog_files(loader.library, name, code) if folder in each.parents]
    path = started[-1] if started else folder / FOLDER / f"{code}.po"
    family = Family(loader, name)
    rulebooks = [loader.load(*each) for each in family.editions()]
    counts = update_catalog(path, code, rulebooks)
    say(
        f"{path}: {counts['translated']} translated, {counts['stale']} stale (marked fuzzy),"
        f" {counts['missing']} to do"
    )
