"""Compiles what is asked for from one revision's files, or finds it in the cache."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cadsl.faults import Place, error
from cadsl.files import decode
from cadsl.language.rulebook import Rulebook
from cadsl.versions import cache
from cadsl.versions.archive import Sources
from cadsl.versions.headings import declared, lineage
from cadsl.versions.library import Library
from cadsl.versions.rule_files import Choice, RuleFiles, spelling

if TYPE_CHECKING:
    from cadsl.language.resolution import Game, Resolution

MIN_PIN = 8  # characters of the hash


class Request(NamedTuple):
    """The arguments of `Loader.load`."""

    game: str
    version: Choice | None
    overlays: tuple[Choice, ...] = ()
    extra: tuple[Path, ...] = ()
    places: Mapping[str, Place] = {}

    @property
    def choices(self) -> list[Choice | None]:
        return [self.version, *self.overlays, *self.extra]

    @property
    def label(self) -> str:
        overlays = ", ".join(map(str, self.overlays))
        return f"{self.version} with {overlays}" if overlays else str(self.version)


class RuleCompiler(RuleFiles):
    def __init__(self, library: Library) -> None:
        super().__init__(library)
        self._loaded: dict[tuple[object, ...], Rulebook] = {}

    def compiled(self, request: Request, revision: str = "") -> Rulebook:
        """In this revision, whether or not a league's files were written for it."""
        game, version, overlays, extra, places = request

        def compile_them() -> Rulebook:
            rulebook = compile_sources(game, sources, version, overlays, places)
            return rulebook._replace(revision=revision)

        wanted = "compiled", game, version, revision, overlays, extra
        if wanted not in self._loaded:
            sources = self.sources_in(game, revision, request.choices)
            self._loaded[wanted] = cached(request, revision, sources, compile_them)
        return self._loaded[wanted]

    def leagues_part(self, request: Request) -> Sources:
        """Those of a league's files that these rules are made from."""
        sources = self.sources(request.game, request.choices, Place(request.game))
        own = self.leagues_files(request.game, sources)
        chosen = [request.version, *request.overlays] if own else []
        used = {file for each in chosen for file in lineage(sources, declared_name(each, sources))}
        return {file: own[file] for file in own if file in used or not declared(own[file])}


def has_pin(logic: str, pin: str) -> bool:
    return len(pin) >= MIN_PIN and logic.startswith(pin)


def is_hash(pin: str) -> bool:
    return len(pin) >= MIN_PIN and set(pin) <= set("0123456789abcdef")


def declared_name(chosen: Choice | None, sources: Sources) -> str | None:
    if not isinstance(chosen, Path):
        return chosen
    heading = declared(sources[spelling(chosen, sources)])
    return heading and heading.name


def cached(
    request: Request, purpose: object, sources: Sources, make: Callable[[], Rulebook]
) -> Rulebook:
    """The key is the same in any folder: a file counts by its content and its turn."""
    turns = {file: turn for turn, file in enumerate(sources)}
    chosen = [
        turns.get(spelling(each, sources), each) if isinstance(each, Path) else each
        for each in (request.version, *request.overlays)
    ]
    key = cache.key([repr((request.game, purpose, chosen)).encode(), *sources.values()])
    rulebook = cache.fetch(key, [*sources])
    if rulebook is None:
        cache.store(key, [*sources], rulebook := make())
    return rulebook


def parse_game(game: str, sources: Sources) -> "Game":
    # Imported late: a verdict from cached rules has no need of Lark or the compiler.
    from cadsl.language.parser import parse_file
    from cadsl.language.resolution import Game

    return Game(
        game, [parse_file(decode(content, file), file) for file, content in sources.items()]
    )


def edition_name(parsed: "Game", chosen: Choice, sources: Sources) -> str:
    if isinstance(chosen, str):
        return chosen
    file = spelling(chosen, sources)
    for name, (heading, _) in parsed.editions.items():
        if heading.place.file == file:
            return name
    cause = "This file is no version, overlay or proposal."
    raise error(Place(str(chosen), 1), cause, 'Begin it with: proposal my-idea "My idea"')


def resolve_sources(
    game: str,
    sources: Sources,
    version: Choice | None,
    overlays: Sequence[Choice],
    places: Mapping[str, Place],
) -> "Resolution":
    from cadsl.language.resolution import Resolution

    parsed = parse_game(game, sources)
    name = edition_name(parsed, version, sources) if version else parsed.default()
    names = [edition_name(parsed, overlay, sources) for overlay in overlays]
    return Resolution(parsed, name, names, places)


def compile_sources(
    game: str,
    sources: Sources,
    version: Choice | None,
    overlays: Sequence[Choice],
    places: Mapping[str, Place],
) -> Rulebook:
    from cadsl.language.compiler import compile_version

    return compile_version(resolve_sources(game, sources, version, overlays, places))
