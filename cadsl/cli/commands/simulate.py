"""`cadsl simulate`."""

from collections import Counter
from contextlib import closing
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from cadsl.cli import options
from cadsl.cli.output import say
from cadsl.cli.sources import find_source
from cadsl.cli.work_options import Jobs, Scheduler
from cadsl.faults import Place, error
from cadsl.judging.replay import open_log
from cadsl.writing import OutputFolder, make_folder
from cadsl_engine.values import listed


class Bot(Enum):
    TACTICAL = "tactical"
    RANDOM = "random"
    ERRATIC = "erratic"


def command(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write the logs in.")],
    matches: Annotated[int, typer.Option(metavar="K", min=1, help="How many to play.")] = 1,
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, help="The first match's; the next has N+1.")
    ] = 1,
    rules: options.Version = None,
    overlays: options.Overlays = None,
    game: options.GameName = None,
    bot: Annotated[Bot, typer.Option(help="How both sides choose.")] = Bot.TACTICAL,
    fixture: Annotated[
        str | None, typer.Option(metavar="TITLE", help="Start from this fixture of the game.")
    ] = None,
    source: Annotated[
        str | None, typer.Option("--from", metavar="FILE", help="Play on from this log or link.")
    ] = None,
    pin: Annotated[bool, typer.Option(help="Write the rules' hash in each log.")] = True,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    folders: options.Folders = None,
) -> None:
    """Have bots play whole matches, and write them as .match files.

    The same seed gives the same match. Exits with 1 if a match could not be played to its end.

    Example: cadsl simulate --rules season-7 --matches 10 --seed 1 --out matches
    """
    from cadsl.bots.batch import BotMatches
    from cadsl.bots.simulation import Start
    from cadsl.workers import Parcel, ordered_map

    loader, (version, added) = options.loader_for(folders), options.choices(rules, overlays)
    if source is None:
        rulebook = loader.load(game or loader.library.default_game(), version, added)
        start, stem = (
            Start.fixture(rulebook, fixture),
            "-".join([rulebook.version, *rulebook.overlays]),
        )
    else:
        if fixture is not None:
            raise error(Place("--fixture"), "A match has only one start.", "Drop this or --from.")
        log = find_source(source)
        start, stem = Start(log.read(), log.name), Path(log.name).stem
        rulebook = open_log(*start, loader, version, added)[1]
        if game not in (None, rulebook.game):
            raise error(Place("--game"), f"{log.name} is a log of {rulebook.game}.", "Drop --game.")
    if rulebook.lapsed and bot is not Bot.RANDOM:
        lapsed = listed(rulebook.lapsed)
        say(f"These tactics do not fit {rulebook.label}, so chance stands in: {lapsed}.", err=True)
    parcel = Parcel.of(loader, rulebook.game, [version, *added])
    series = BotMatches(
        parcel, rulebook.game, rulebook.reference, rulebook.overlays, start, bot.value, pin
    )
    totals: dict[str, Counter[str]] = {}
    unfinished = 0
    make_folder(out)
    logs = OutputFolder(out)
    seeds = range(seed, seed + matches)
    results = ordered_map(
        series.play, seeds, jobs=jobs, scheduler=scheduler, label="Playing", total=matches
    )
    with closing(results):
        for played in results:
            path = out / f"{stem}-bots-{played.seed:04}.match"
            logs.write({path.name: played.text.encode()})
            for title, counts in played.statistics.items():
                totals.setdefault(title, Counter()).update(counts)
            if played.stuck:
                unfinished += 1
                say(f"{path}: {played.stuck}", err=True)
    played_by = f"{matches} match{'es' * (matches > 1)} played by bots under {rulebook.label}"
    say(f"{played_by}, written to {out}.")
    _show_means(totals, matches)
    raise typer.Exit(1 if unfinished else 0)


def _show_means(totals: dict[str, Counter[str]], matches: int) -> None:
    if not totals:
        return
    heading, sides = "Per match", list(next(iter(totals.values())))
    width = max(map(len, [heading, *totals]))
    say()
    say(heading.ljust(width) + "".join(f"  {side:>8}" for side in sides), bold=True)
    for title, counts in totals.items():
        say(title.ljust(width) + "".join(f"  {counts[side] / matches:8.1f}" for side in sides))
