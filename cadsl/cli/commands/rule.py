"""`cadsl rule`."""

from itertools import groupby
from textwrap import indent
from typing import Annotated

import typer

from cadsl.cli import completion, options
from cadsl.cli.language_option import Language, translator_for
from cadsl.cli.output import say, say_prose, wrapped
from cadsl.language.prose import plain
from cadsl.language.rulebook import Rule, Rulebook

MOST_FOUND = 6


def command(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ID]",
            help="A rule's id, or words to find.",
            autocompletion=completion.rule_ids,
        ),
    ] = None,
    game: options.GameName = None,
    rules: options.Version = None,
    overlays: options.Overlays = None,
    folders: options.Folders = None,
    logic: Annotated[bool, typer.Option("--logic", help="Print its logic too.")] = False,
    language: Language = None,
) -> None:
    """Print a rule as of any version, search the rules, or list them all.

    Example: cadsl rule duel --rules season-5
    """
    loader = options.loader_for(folders)
    rulebook = loader.load(game or loader.library.default_game(), *options.choices(rules, overlays))
    translator = translator_for(loader.library, language)
    english, rulebook = rulebook, translator.rulebook(rulebook) if translator else rulebook
    if not words:
        _contents(rulebook)
        return
    from cadsl.search.index import index_of
    from cadsl.search.ranking import find

    found = find(rulebook, " ".join(words), translator.index if translator else index_of)
    (best, answer), *others = found[:MOST_FOUND]
    _show(rulebook, best, answer, logic)
    for note in translator.notes(english, best.id) if translator else ():
        say()
        say(wrapped(note))
    if others:
        say()
        say("Also found in", bold=True)
    for rule, sentence in others:
        _list([rule])
        say(wrapped(sentence or "", "    "))


def _contents(rulebook: Rulebook) -> None:
    say(f"{rulebook.title}, {rulebook.label} (logic {rulebook.hash})", bold=True)
    say_prose(rulebook.text)
    for name in (rulebook.version, *rulebook.overlays):
        if text := rulebook.editions[name].text:
            say()
            say_prose(text)
    for chapter, rules in groupby(rulebook.rules.values(), key=lambda rule: rule.chapter):
        say()
        say(chapter, bold=True)
        _list(list(rules))
    say()
    say(wrapped(f"Versions and overlays: {', '.join(rulebook.editions)}"))


def _list(rules: list[Rule]) -> None:
    for rule in rules:
        say(f"  {rule.id:<28} {rule.title}")


def _show(rulebook: Rulebook, rule: Rule, answer: str | None, logic: bool) -> None:
    say(f"{rule.id}: {rule.title}", bold=True)
    say(f"{rulebook.title}, {rulebook.label}; {rule.chapter}")
    say()
    if answer and not " ".join(plain(rule.text).split()).startswith(answer):
        say(wrapped(answer), bold=True)
        say()
    say_prose(plain(rule.text))
    for text in rule.readings.values():
        say()
        say_prose(f"Reading (our decision, not the authors'): {plain(text)}")
    if rule.notation:
        say()
        say_prose(f"In a log: {plain(rule.notation)}")
    if rule.changes:
        say()
        say("Changes", bold=True)
    for change in rule.changes:
        date = rulebook.editions[change.version].date
        what = change.kind + ("" if change.logic else " in wording only")
        told = f"{change.version}{f' ({date})' if date else ''}, {what}"
        say(wrapped(f"{told}: {change.reason}" if change.reason else told, "  ", "    "))
    for example in rule.examples:
        say()
        say(f"Example: {example.title}", bold=True)
        say(indent(example.log, "  "))
    if logic and rule.logic:
        say()
        say("Logic", bold=True)
        say(indent(rule.logic, "  "))
