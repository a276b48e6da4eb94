"""`cadsl explain`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from cadsl.cli import options
from cadsl.cli.explanation_view import show_explanation
from cadsl.cli.language_option import Language, translator_for
from cadsl.cli.output import say
from cadsl.cli.sources import Db, open_source
from cadsl.faults import Place, error
from cadsl.judging.chat import to_markdown
from cadsl.judging.explain import explain
from cadsl.judging.explanation import Explanation
from cadsl.judging.words import Words


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A log; - is the input.")],
    line: Annotated[
        int | None,
        typer.Option("--line", metavar="N", help="By default the verdict's line, or the last."),
    ] = None,
    rules: options.Version = None,
    overlays: options.Overlays = None,
    folders: options.Folders = None,
    db: Db = None,
    svg: Annotated[
        Path | None, typer.Option("--svg", metavar="OUT.svg", help="Draw the verdict card.")
    ] = None,
    png: Annotated[
        Path | None, typer.Option("--png", metavar="OUT.png", help="Draw the verdict card.")
    ] = None,
    whole_board: Annotated[
        bool, typer.Option("--whole-board", help="Draw all of the board, not a close-up.")
    ] = False,
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Print the answer as a short chat message.")
    ] = False,
    as_json: options.AsJson = False,
    language: Language = None,
    verbose: options.Verbose = False,
) -> None:
    """Show why a line came out as it did: the rules, the sums, the dice and the board.

    Exits with 0 whatever the verdict, and with 2 if the line cannot be explained.

    Example: cadsl explain dispute.match --line 17 --png card.png
    """
    if markdown and as_json:
        raise typer.BadParameter("Choose one of --markdown and --json.")
    for path, suffix in ((svg, ".svg"), (png, ".png")):
        # Or `--png dispute.match` could paint over a log.
        if path and path.suffix.lower() != suffix:
            cause = f"The name of this picture must end in {suffix}."
            raise error(Place(str(path)), cause, f"Write --{suffix[1:]} board{suffix}.")
    loader = options.loader_for(folders)
    log, rulebook, notes = open_source(file, loader, *options.choices(rules, overlays), db=db)
    if translator := translator_for(loader.library, language):
        rulebook = translator.rulebook(rulebook)
    found = explain(log, rulebook, notes, line=line, whole_board=whole_board)
    if svg or png:
        _draw(found, svg, png)
    if as_json:
        typer.echo(json.dumps(found.as_json()))
    elif markdown:
        say(to_markdown(found.answer))
    else:
        show_explanation(found, Words(rulebook, found.grounds.names), verbose=verbose)


def _draw(found: Explanation, svg: Path | None, png: Path | None) -> None:
    from cadsl.judging.card import card_svg, verdict_card
    from cadsl.writing import save

    if svg:
        save(svg, card_svg(found.answer, found.scene).encode())
    if png:
        from cadsl.drawing.png import to_png

        save(png, to_png(verdict_card(found.answer, found.scene)))
