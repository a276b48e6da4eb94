"""From a name or a pin to a rulebook: the one way to rules, by the cache or by compiling them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path

from cadsl.faults import InputError, Place, error
from cadsl.language.rulebook import Rulebook
from cadsl.versions.archive import Sources as Sources
from cadsl.versions.compiling import (
    Request,
    RuleCompiler,
    cached,
    declared_name,
    has_pin,
    is_hash,
    resolve_sources,
)
from cadsl.versions.compiling import edition_name as edition_name
from cadsl.versions.compiling import parse_game as parse_game
from cadsl.versions.library import SUFFIX
from cadsl.versions.rule_files import Choice as Choice
from cadsl.versions.rule_files import adopted_by


class Loader(RuleCompiler):
    """Reads each game's files once, so make a new one to see later edits."""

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

        No `version` is the latest, with a league's overlays. `extra` lists files to take as part of
        the game though they lie outside its folders. A log's `pin` is a release's name, or the hash
        of the version with these very overlays. A version's name may end in `@` and a pin, which
        may also be that of the version alone.
        """
        wanted = game, version, pin, tuple(overlays), tuple(extra)
        if wanted not in self._loaded:
            named = isinstance(version, str) and "@" in version
            if named:
                version, _, pin = str(version).partition("@")
            for latest in () if version else self.seasons(game)[:1]:
                version, overlays = latest.name, (*latest.overlays, *overlays)
                if overlays == latest.overlays and self.library.league:
                    places = {"overlay": self.library.league.place}
            request = Request(game, version, tuple(overlays), tuple(extra), places or {})
            request = self.without_adopted(request)
            if pin is None:
                self._loaded[wanted] = self._fitting(request)
            else:
                self._loaded[wanted] = (self._of_revision if named else self._pinned)(request, pin)
        return self._loaded[wanted]

    def translated(self, rulebook: Rulebook) -> Rulebook:
        """In this loader's language, wherever these rules came from."""
        return rulebook

    def beneath(self, amended: Rulebook, base: Rulebook) -> Rulebook:
        """`base` in the release that a league's file needs, so that only that file differs."""
        if base.revision or not amended.fit.misfits:
            return base
        return self.load(base.game, f"{base.version}@{amended.revision}", base.overlays)

    def without_adopted(self, request: Request) -> Request:
        """A proposal that the version has adopted would otherwise count twice."""
        if not request.overlays:
            return request
        sources = self.sources(request.game, request.choices, Place(request.game))
        adopted = adopted_by(declared_name(request.version, sources), sources)
        kept = [each for each in request.overlays if declared_name(each, sources) not in adopted]
        return request._replace(overlays=tuple(kept))

    def _fitting(self, request: Request) -> Rulebook:
        """Today's rules, unless a league's file was written for others and does not fit them."""
        own = self.leagues_part(request)
        if not own or not any(release.shipped for release in self.releases(request.game)):
            return self.compiled(request)

        def decide() -> Rulebook:
            from cadsl.versions.fitting import fitting_rules

            return fitting_rules(self, request)

        return cached(request, ("fitting", len(own)), self._everything(request), decide)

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

        return cached(request, f"@{pin}", self._everything(request), search)

    def _everything(self, request: Request) -> Sources:
        sources = self.sources(request.game, request.choices, Place(request.game))
        return sources | {release.file: release.content for release in self.releases(request.game)}


def choice(text: str | PathLike[str]) -> Choice:
    """On a command line or in a call, a name that ends in `.cadsl` is a file."""
    is_name = isinstance(text, str) and not text.lower().endswith(SUFFIX)
    return str(text).lower() if is_name else Path(text)
