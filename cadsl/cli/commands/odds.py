"""`cadsl odds`."""

import json
from fractions import Fraction
from typing import Annotated

import typer

from cadsl.cli import options
from cadsl.cli.output import say, wrapped
from cadsl.cli.sources import Db, open_source
from cadsl.judging.answer import next_step, version_title
from cadsl.judging.fact_odds import Odds, odds
from cadsl.judging.narration import tell_opening
from cadsl.judging.replay import judge
from cadsl.judging.verdict import Grounds
from cadsl.judging.words import Words


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A log; - is the input.")],
    fact: Annotated[
        str, typer.Option("--fact", metavar="FACT", help="Anything that can be claimed.")
    ],
    rules: options.Version = None,
    overlays: options.Overlays = None,
    folders: options.Folders = None,
    db: Db = None,
    as_json: options.AsJson = False,
    verbose: options.Verbose = False,
) -> None:
    """Exact chances of each value of a fact, over the rolls due before the next required choice.

    Exits with 1 if a line is illegal, and 2 if the log cannot be read or the work is too great.

    Example: cadsl odds dispute.match --fact score
    """
    loader = options.loader_for(folders)
    log, rulebook, notes = open_source(file, loader, *options.choices(rules, overlays), db=db)
    found = odds(log, rulebook, fact)
    words = Words(rulebook, found.names)
    if as_json:
        typer.echo(json.dumps(found.as_json()))
    elif not found.illegal:
        say(f"{log.file} ({rulebook.title}, {version_title(words)})", bold=True)
        others = judge(log, rulebook).other_revisions
        _show(found, words, (*notes, *(other.note for other in others)), verbose)
    if illegal := found.illegal:
        cause = f"There are no odds, as this line is illegal. {words.retell(illegal.reason)}"
        say(f"{log.place(illegal.line)}: {cause} (rule {illegal.rule})", err=True)
        raise typer.Exit(1)


def _show(found: Odds, words: Words, notes: tuple[str, ...], verbose: bool) -> None:
    due = next_step(Grounds(pending=[found.due]), words) if found.due else None
    say(wrapped(due or "No roll is due. For the odds of a roll, end the log just before its die."))
    say()
    width = max(len(str(chance)) for chance in found.chances.values())
    for value, chance in found.chances.items():
        say(f"  {chance!s:>{width}}  {_percent(chance):>6}  {words.fact(found.fact, value)}")
    remarks = [*map(words.retell, notes)]
    if found.due and found.passed_over:
        remarks.append("These odds assume that no optional move comes before the dice.")
        remarks += [f"Taken as declined: {tell_opening(o)}" for o in found.passed_over if verbose]
    if remarks:
        say()
    for remark in remarks:
        say(wrapped(remark, "", "  "))


def _percent(chance: Fraction) -> str:
    """Never rounded to certainty."""
    tenths = round(chance * 1000)
    if chance != 1 and tenths in (0, 1000):
        return ">99.9%" if tenths else "<0.1%"
    return f"{tenths // 10}.{tenths % 10}%"
