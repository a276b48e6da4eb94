"""A log that can be opened, from a file or from the store. This needs no database."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cadsl.faults import Fault, InputError
from cadsl.files import read_text
from cadsl.judging.opening import open_log, open_stored
from cadsl.language.rulebook import Rulebook
from cadsl.logs.reader import Log
from cadsl.versions.loader import Choice, Loader

if TYPE_CHECKING:
    from cadsl.versions.kept_rules import KeptRules


class Source(NamedTuple):
    """It can be sent to another process. With no `text`, `name` is a file that is yet to be read.

    A stored match has the `rules` that judged it, its `version` and `overlays`, and the hash of
    their `logic`.
    """

    name: str
    text: str | None = None
    rules: "KeptRules | None" = None
    version: str | None = None
    logic: str = ""
    overlays: tuple[str, ...] = ()
    faults: tuple[Fault, ...] = ()

    def read(self) -> str:
        if self.faults:
            raise InputError(self.faults)
        return read_text(Path(self.name)) if self.text is None else self.text

    def open(
        self, loader: Loader, version: Choice | None = None, overlays: Sequence[Choice] = ()
    ) -> tuple[Log, Rulebook, tuple[str, ...]]:
        """A stored match has its own rule files, unless other rules are asked for."""
        if self.rules and not version and not overlays:
            log, rulebook, notes = open_stored(
                self.read(), self.name, self.rules, self.version, self.logic, loader, self.overlays
            )
            return log, loader.translated(rulebook), notes
        overlays = overlays if version else (*self.overlays, *overlays)
        return open_log(self.read(), self.name, loader, version or self.version, overlays)
