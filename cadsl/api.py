"""The public functions. `cadsl/__init__.py` names all that is promised to stay."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from cadsl.checking.report import CheckReport
from cadsl.faults import Fault as Fault
from cadsl.faults import InputError as InputError
from cadsl.files import read_text
from cadsl.judging.replay import judge, open_log
from cadsl.judging.verdict import Verdict
from cadsl.language.rulebook import Rule
from cadsl.versions.library import Library
from cadsl.versions.loader import Choice, Loader, choice
from cadsl_engine.events import Event as Event
from cadsl_engine.events import fold as fold

StrPath = str | PathLike[str]


def replay(
    path: StrPath,
    *,
    rules: StrPath | None = None,
    overlays: Iterable[StrPath] = (),
    folders: Iterable[StrPath] = (),
    keep_going: bool = False,
) -> Verdict:
    """Judge a `.match` file; raise `InputError` if it, or a rule file, cannot be read.

    `rules` replaces the log's version and `overlays` add to its own: each is a name or a `.cadsl`
    file. `folders` are searched for rule files. `keep_going` plays on past illegal lines, and lists
    them all in `breaches`.
    """
    file = Path(path)
    opened = open_log(read_text(file), str(file), _loader(folders), *_choices(rules, overlays))
    return judge(*opened, keep_going=keep_going)


def replay_text(
    text: str,
    *,
    name: str = "<text>",
    rules: StrPath | None = None,
    overlays: Iterable[StrPath] = (),
    folders: Iterable[StrPath] = (),
    keep_going: bool = False,
) -> Verdict:
    """Judge a log held in a string. `name` stands for its file in the verdict and in faults."""
    opened = open_log(text, name, _loader(folders), *_choices(rules, overlays))
    return judge(*opened, keep_going=keep_going)


def find_rules(
    words: str = "",
    *,
    game: str | None = None,
    rules: StrPath | None = None,
    overlays: Iterable[StrPath] = (),
    folders: Iterable[StrPath] = (),
) -> list[Rule]:
    """The rule with this id, or those that fit these words, best first; or with no words, all."""
    loader = _loader(folders)
    rulebook = loader.load(game or loader.library.default_game(), *_choices(rules, overlays))
    if not words.strip():
        return list(rulebook.rules.values())
    from cadsl.search.ranking import find

    return [found.rule for found in find(rulebook, words)]


def check(
    path: StrPath | None = None, *, game: str | None = None, folders: Iterable[StrPath] = ()
) -> CheckReport:
    """Check a rule file or a folder of them, or else every game, and run the examples."""
    from cadsl.checking import check as tool

    return tool.check(None if path is None else Path(path), [*map(Path, _several(folders))], game)


def _loader(folders: Iterable[StrPath]) -> Loader:
    return Loader(Library(_several(folders)))


def _choices(
    rules: StrPath | None, overlays: Iterable[StrPath]
) -> tuple[Choice | None, list[Choice]]:
    return None if rules is None else choice(rules), [choice(each) for each in _several(overlays)]


def _several(given: Iterable[StrPath]) -> list[StrPath]:
    """A lone string would otherwise be taken for a list of its letters."""
    return [given] if isinstance(given, str | PathLike) else list(given)
