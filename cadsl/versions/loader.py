"""From a name or a pin to a rulebook: the one way to rules, by the cache or by compiling them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cadsl.faults import InputError, Place, error
from cadsl.files import decode
from cadsl.language.rulebook import Rulebook
from cadsl.versions import cache
from cadsl.versions.archive import Sources as Sources
from cadsl.versions.headings import ADOPTS, declared, lineage, remark
from cadsl.versions.library import SUFFIX, Library
from cadsl.versions.rule_files import Choice as Choice
from cadsl.versions.rule_files import RuleFiles, spelling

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


class Loader(RuleFiles):
    """Reads each game's files once, so make a new one to see later edits."""

    def __init__(self, library: Library) -> None:
        super().__init__(library)
        self._loaded: dict[tuple[object, ...], Rulebook] = {}

    def load(
        self,
        game: str,
        version: Choice | None = None,
        overlays: Sequence[Choice] = (),
        places: Mapping[str, Place] | None = None,
        extra: Sequence[Path] = (),
        *,
        pin: str | None = None,
    ) -> Rulebook:
        """`places` says where the `version` and the `overlay`s were asked for, in case of a fault.

        No `version` is the latest. `extra` lists files to take as part of the game though they lie
        outside its folders. A log's `pin` is a release's name, or the hash of the version with
        these very overlays. A version's name may end in `@` and a pin, which may also be that of
        the version alone.
        """
        wanted = game, version, pin, tuple(overlays), tuple(extra)
        if wanted not in self._loaded:
            named = isinstance(version, str) and "@" in version
            if named:
                version, _, pin = str(version).partition("@")
            version = version or next((season.name for season in self.seasons(game)), None)
            request = Request(game, version, tuple(overlays), tuple(extra), places or {})
            request = self.without_adopted(request)
            if pin is None:
                self._loaded[wanted] = self._fitting(request)
            else:
                self._loaded[wanted] = (self._of_revision if named else self._pinned)(request, pin)
        return self._loaded[wanted]

    def compiled(self, request: Request, revision: str = "") -> Rulebook:
        """In this revision, whether or not a league's files were written for it."""
        game, version, overlays, extra, places = request

        def compile_them() -> Rulebook:
            rulebook = compile_sources(game, sources, version, overlays, places)
            return rulebook._replace(revision=revision)

        wanted = "compiled", game, version, revision, overlays, extra
        if wanted not in self._loaded:
            sources = self.sources_in(game, revision, request.choices)
            self._loaded[wanted] = _cached(request, revision, sources, compile_them)
        return self._loaded[wanted]

    def beneath(self, amended: Rulebook, base: Rulebook) -> Rulebook:
        """`base` in the release that a league's file needs, so that only that file differs."""
        if base.revision or not amended.fit.misfits:
            return base
        return self.load(base.game, f"{base.version}@{amended.revision}", base.overlays)

    def leagues_part(self, request: Request) -> Sources:
        """Those of a league's files that these rules are made from."""
        sources = self.sources(request.game, request.choices, Place(request.game))
        own = self.leagues_files(request.game, sources)
        chosen = [request.version, *request.overlays] if own else []
        used = {file for each in chosen for file in lineage(sources, _name(each, sources))}
        return {file: own[file] for file in own if file in used or not declared(own[file])}

    def without_adopted(self, request: Request) -> Request:
        """A proposal that the version has adopted would otherwise count twice."""
        if not request.overlays:
            return request
        sources = self.sources(request.game, request.choices, Place(request.game))
        seasons = lineage(sources, _name(request.version, sources))
        adopted = {name for file in seasons for name in remark(sources[file], ADOPTS)}
        kept = [each for each in request.overlays if _name(each, sources) not in adopted]
        return request._replace(overlays=tuple(kept))

    def _fitting(self, request: Request) -> Rulebook:
        """Today's rules, unless a league's file was written for others and does not fit them."""
        own = self.leagues_part(request)
        if not own or not any(release.shipped for release in self.releases(request.game)):
            return self.compiled(request)

        def decide() -> Rulebook:
            from cadsl.versions.fitting import fitting_rules

            return fitting_rules(self, request)

        return _cached(request, ("fitting", len(own)), self._everything(request), decide)

    def _of_revision(self, request: Request, pin: str) -> Rulebook:
        if not request.overlays or not is_hash(pin):
            return self._pinned(request, pin)
        try:
            alone = self._pinned(request._replace(overlays=()), pin)
        except InputError:
            return self._pinned(request, pin)
        return self.compiled(request, alone.revision) if alone.revision else self._fitting(request)

    def _pinned(self, request: Request, pin: str) -> Rulebook:
        """Today's rules if they have this hash, since their wording is the best."""
        releases = self.releases(request.game) if not is_hash(pin) else []
        if any(release.name == pin for release in releases):
            return self.compiled(request, pin)
        try:
            today = self._fitting(request)
        except InputError:
            with suppress(LookupError):
                return self._archived(request, pin)
            raise
        with suppress(LookupError):
            return today if has_pin(today.hash, pin) else self._archived(request, pin)
        cause = f"The log is pinned to '{pin}', but the logic of {today.label} is {today.hash}."
        hint = "Use the rule files that it was played under, or pass --rules to use these."
        if names := ", ".join(release.name for release in self.releases(request.game)):
            hint = f"No release has that pin either ({names}). {hint}"
        raise error(request.places.get("version", Place(f"{request.version}@{pin}")), cause, hint)

    def _archived(self, request: Request, pin: str) -> Rulebook:
        """Compiles only the revision that has the pin, and reads others only on the first run."""
        game, version, overlays, _, places = request
        if not is_hash(pin):
            raise LookupError(pin)
        releases = self.releases(game)
        for release in releases:
            if has_pin(release.hashes.get(request.label, ""), pin):
                with suppress(InputError):
                    if has_pin((found := self.compiled(request, release.name)).hash, pin):
                        return found

        def search() -> Rulebook:
            for revision in [*(release.name for release in releases), ""]:
                sources = self.sources_in(game, revision, request.choices)
                with suppress(InputError):
                    if has_pin(
                        resolve_sources(game, sources, version, overlays, places).hash(), pin
                    ):
                        return self.compiled(request, revision)
            raise LookupError(pin)

        return _cached(request, f"@{pin}", self._everything(request), search)

    def _everything(self, request: Request) -> Sources:
        sources = self.sources(request.game, request.choices, Place(request.game))
        return sources | {release.file: release.content for release in self.releases(request.game)}


def has_pin(logic: str, pin: str) -> bool:
    return len(pin) >= MIN_PIN and logic.startswith(pin)


def is_hash(pin: str) -> bool:
    return len(pin) >= MIN_PIN and set(pin) <= set("0123456789abcdef")


def _name(chosen: Choice | None, sources: Sources) -> str | None:
    if not isinstance(chosen, Path):
        return chosen
    heading = declared(sources[spelling(chosen, sources)])
    return heading and heading.name


def _cached(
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


def choice(text: str | PathLike[str]) -> Choice:
    """On a command line or in a call, a name that ends in `.cadsl` is a file."""
    is_name = isinstance(text, str) and not text.lower().endswith(SUFFIX)
    return str(text).lower() if is_name else Path(text)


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
