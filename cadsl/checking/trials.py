"""Examples, fixtures and logs as tests: each says for itself how it must come out."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from typing import NamedTuple

from cadsl.checking.aids import read_block
from cadsl.faults import Fault, InputError, Place, suggest
from cadsl.judging.opening import read_as_typed, rules_for
from cadsl.judging.replay import Replayed, open_log, play_through
from cadsl.judging.source import Source
from cadsl.language.rulebook import Example, Rule, Rulebook
from cadsl.logs.incidents import SUFFIX, read_incidents
from cadsl.logs.lines import Line, read_lines
from cadsl.logs.reader import Log, read_log, rule_names, wanted_rules
from cadsl.versions.loader import Loader

_ILLEGAL = re.compile(r"\S\s*#\s*illegal(?: under ([\w.-]*\w))?")
_REFUSED = re.compile(r"\S\s*#\s*refused:(.*)")
_MEND = "Mend the rule; or, if it has changed on purpose, replace or drop the {}."


class Trial(NamedTuple):
    """It must be legal with its claims true, but for a line marked `# illegal`.

    An example has the `rule` that must refuse that line. A log may instead be marked
    `# refused: WORDS`, and then has to be refused with those words.
    """

    kind: str
    title: str
    place: Place
    lines: list[Line]
    rule: str | None = None

    @property
    def size(self) -> int:
        return len(self.lines)

    def read(self, rulebook: Rulebook) -> Log:
        if self.kind == "log":  # as `cadsl replay` reads it; what teaches the notation keeps to it
            return read_as_typed(self.lines, self.place.file, rulebook).log
        return read_log(self.lines, self.place.file, rulebook.program)

    def faults(
        self,
        rulebook: Rulebook,
        log: Log | None = None,
        play: Callable[[Log, Rulebook], Replayed] = play_through,
    ) -> list[Fault]:
        """`log` spares reading it again."""
        words = self._marked(_REFUSED)[1] if self.kind in ("log", "incident") else None
        try:
            log = log or self.read(rulebook)
            if self.kind == "example":
                rulebook = switched(rulebook, self.lines)
            found = list(self._compare(log, play(log, rulebook), rulebook))
        except InputError as problem:
            first = problem.faults[0]
            ours = first.place.file == self.place.file
            expected = (
                words is not None and ours and words.strip() in f"{first.cause} {first.suggestion}"
            )
            found = [] if expected else list(problem.faults)
        else:
            found = found if words is None else [Fault(self.place, "it is not refused.")]
        name = f'The {self.kind} "{self.title}"' if self.title else f"The {self.kind}"
        intro = f"{name} fails (under {rulebook.label}): "
        return [self._placed(fault, intro) for fault in found]

    def _placed(self, fault: Fault, intro: str) -> Fault:
        """An incident's log is put together from several lines, so its own numbers mean nothing."""
        if self.kind != "incident" or fault.place.file != self.place.file:
            return fault._replace(cause=intro + fault.cause)
        said = [line.bare for line in self.lines if line.number == fault.place.line]
        at = f"at '{said[0][:60]}', " if said and fault.place != self.place else ""
        return Fault(self.place, intro + at + fault.cause, fault.suggestion)

    def _compare(self, log: Log, replayed: Replayed, rulebook: Rulebook) -> Iterator[Fault]:
        _, finding, claims = replayed
        line, cited = self._marked(_ILLEGAL) if self.kind != "fixture" else (None, None)
        mend, wanted = _MEND.format(self.kind), cited or self.rule
        if self.kind == "example" and not line and not claims and finding is None:
            yield Fault(self.place, "it tests nothing.", "Add a claim, or mark a line '# illegal'.")
        elif finding and (finding.outcome, finding.line) != ("illegal", line):
            yield Fault(log.place(finding.line), f"{finding.reason} [{finding.rule}]", mend)
        elif line and not finding:
            yield Fault(log.place(line), "this line is legal.", mend)
        elif line and finding and wanted and finding.rule != wanted:
            hint = f"If that is right, mark it '# illegal under {finding.rule}'."
            hint = hint if wanted in rulebook.rules else suggest(wanted, rulebook.rules, hint)
            cause = f"this line is illegal under '{finding.rule}', not '{wanted}'."
            yield Fault(log.place(line), cause, hint)

    def _marked(self, mark: re.Pattern[str]) -> tuple[int | None, str | None]:
        for line in self.lines:
            if "#" in line.text and (found := mark.search(line.text)):
                return line.number, found[1]
        return None, None


def switched(rulebook: Rulebook, lines: list[Line]) -> Rulebook:
    """The rules for an example: those in hand, with any switch that its `with:` names turned on."""
    program = rulebook.program
    named = [name for line in lines if line.key == "with" for name in rule_names(line)]
    on = {name: True for name in named if program.switches.get(name) is False}
    if not on:
        return rulebook
    return rulebook._replace(program=program._replace(switches=program.switches | on))


def example(rule: Rule, written: Example) -> Trial:
    return Trial(
        "example", written.title, written.place, read_block(written.log, written.place), rule.id
    )


def fixture(written: Example) -> Trial:
    """Matches start from a fixture, so it has to be legal."""
    return Trial("fixture", written.title, written.place, read_block(written.log, written.place))


def of_logs(
    logs: Iterable[Source], loader: Loader, games: Container[str], unread: list[Fault]
) -> Iterator[tuple[Rulebook, Trial]]:
    """Each log of one of these games, with the rules that it names."""

    def kinds_of(game: str, place: Place) -> Container[str]:
        loader.library.require(game, place)
        return loader.load(game).program.roster.kinds if game in games else ()

    for each in logs:
        try:
            kind, texts = "log", [(0, each.read())]
            if each.name.lower().endswith(SUFFIX):
                kind, texts = "incident", list(read_incidents(texts[0][1], each.name, kinds_of))
            for number, text in texts:
                lines = read_lines(text, each.name)
                game = (wanted := wanted_rules(lines, each.name)).game
                if game is None or game not in loader.library.games():
                    open_log(text, each.name, loader)  # for its fault
                elif game in games:
                    place = Place(each.name, number)
                    asked = dict.fromkeys(("version", "overlay"), place)
                    _, version, _, overlays, _ = rules_for(lines, wanted, loader)[0]
                    # A switch is turned on as it is for an example, which spares compiling.
                    plain = loader.load(game, version, (), asked) if overlays else None
                    switches = plain.program.switches.keys() - plain.editions if plain else ()
                    written = [name for name in overlays if name not in switches]
                    rulebook = switched(loader.load(game, version, written, asked), lines)
                    yield rulebook, Trial(kind, "", place, lines)
        except InputError as problem:
            unread += problem.faults
