"""Turns a resolved version into a rulebook: checked prose, and a program for the engine."""

from collections.abc import Iterator
from contextlib import contextmanager

from cadsl.faults import Fault, InputError, error, gather
from cadsl.language import build, call_graph, drawings, extensions, prose, switches, wording
from cadsl.language.assembly import assemble
from cadsl.language.beginnings import asking_phases
from cadsl.language.endings import never_returns
from cadsl.language.nodes import Heading, Node, RuleFile
from cadsl.language.reported import reported
from cadsl.language.resolution import PROSE, Resolution, ResolvedRule
from cadsl.language.routines import Routines
from cadsl.language.rule_text import WRITTEN, worded
from cadsl.language.rulebook import AIDS, Block, Edition, Example, Rule, Rulebook, Switch
from cadsl.language.symbols import Symbols
from cadsl.language.timers import timers
from cadsl_engine import builds
from cadsl_engine.program import FIRST_PHASE, Program
from cadsl_engine.values import Value


def compile_version(resolution: Resolution) -> Rulebook:
    while True:
        try:
            return _compile(resolution)
        except InputError as problem:
            if not resolution.lapse_tactics(problem.faults):
                raise


def _compile(resolution: Resolution) -> Rulebook:
    symbols = Symbols(resolution)
    extensions.link(symbols)
    routines = Routines(symbols)
    gather(symbols.faults, switches.check(resolution))
    params = {name: [*value] if of.item else value for name, (of, value) in symbols.params.items()}
    shown = params | {f"{rule}.{name}": "" for name, rule in symbols.switches.items()}
    for rule, member in symbols.members(*WRITTEN):
        gather(symbols.faults, prose.check(member.node.parts[-1], rule.id, shown, resolution.rules))
    program = _program(symbols, routines)
    game = resolution.game
    editions = {name: _edition(*each) for name, each in game.editions.items()}
    for name in resolution.overlays:
        editions.setdefault(name, Edition("switch", name, name.replace("-", " "), None, None, ""))
    in_words = prose.worded_params(params, program)
    rules = [
        _rule(rule, symbols, in_words, program.switches)
        for rule in resolution.rules.values()
        if not rule.tactics
    ]
    chapters = {
        title: _text(heading.text)
        for title, heading in resolution.chapters.items()
        if any(rule.chapter == title for rule in rules)
    }
    return Rulebook(
        game=game.heading.name,
        title=game.heading.title,
        text=_text(game.heading.text),
        version=resolution.version,
        overlays=resolution.overlays,
        hash=resolution.hash(),
        chapters=chapters,
        rules={rule.id: rule for title in chapters for rule in rules if rule.chapter == title},
        repealed=tuple(resolution.repealed),
        editions=editions,
        fixtures=_fixtures(resolution),
        lapsed=tuple(resolution.lapsed),
        blocks=tuple(
            block
            for rule in resolution.rules.values()
            for block in _blocks(rule, (*AIDS, "phrases", *(() if rule.tactics else WRITTEN)))
        ),
        params=params,
        program=program,
    )


def _edition(heading: Heading, file: RuleFile) -> Edition:
    kind, name, title, after, date, text, _ = heading
    settings = switches.settings(file) if kind == "overlay" else ()
    return Edition(kind, name, title, after and after.text, date, _text(text), settings)


def _text(block: Node | None) -> str:
    return block.text if block else ""


def _logs(rule: ResolvedRule, kind: str) -> tuple[Example, ...]:
    return tuple(
        Example(
            member.name, member.node.parts[1].text, member.node.parts[1].place, rule.authors[key]
        )
        for key, member in rule.members.items()
        if member.kind == kind
    )


def _blocks(rule: ResolvedRule, kinds: tuple[str, ...]) -> list[Block]:
    """Aids are not checked here: one that no longer fits must never block a verdict."""
    return [
        Block(rule.id, kind, member.name, block.text, block.place, rule.authors[kind, name])
        for (kind, name), member in rule.members.items()
        if kind in kinds
        for block in member.node.parts[-1:]
    ]


def _fixtures(resolution: Resolution) -> tuple[Example, ...]:
    """An overlay with fixtures of its own is another kind of match, which the others do not fit."""
    found = [each for rule in resolution.rules.values() for each in _logs(rule, "fixture")]
    for overlay in reversed(resolution.overlays):
        if own := [each for each in found if each.version == overlay]:
            return tuple(own)
    return tuple(found)


def _rule(
    rule: ResolvedRule, symbols: Symbols, params: dict[str, Value], on: dict[str, bool]
) -> Rule:
    members = rule.members.values()
    bare = Rule(
        id=rule.id,
        title=rule.title,
        chapter=rule.chapter,
        text="",
        readings={},
        examples=_logs(rule, "example"),
        logic="\n".join(
            m.logic if m.kind == "switch" else m.source for m in members if m.kind not in PROSE
        ),
        uses=tuple(symbols.uses[rule.id]),
        changes=tuple(rule.changes),
        place=rule.place,
        switches={
            m.name: Switch("", "", _text(m.node.parts[1])) for m in members if m.kind == "switch"
        },
    )
    return worded(bare, _blocks(rule, WRITTEN), lambda b: prose.fill(b.text, b.rule, params), on)


def _program(symbols: Symbols, routines: Routines) -> Program:
    def identifiers(space: str) -> dict[str, str]:
        return {name: routine.identifier for name, routine in symbols.routines[space].items()}

    everything, faults = symbols.all_routines(), symbols.faults
    counted = call_graph.recursive(everything, faults)
    faults += call_graph.check_timeless(everything) + call_graph.check_set_up(everything)
    if FIRST_PHASE not in symbols.routines["phase"]:
        cause = f"This game has no phase called '{FIRST_PHASE}', where play begins."
        faults.append(Fault(symbols.resolution.game.heading.place, cause, "Add one to a rule."))
    statistics, drawing = _statistics(symbols), drawings.drawings(symbols)
    clocks = timers(symbols, routines.verbs)
    for_reports = reported(symbols, routines.facts)
    phrasings = wording.phrasings(symbols)
    if faults:
        raise InputError(faults)
    # Regions come last: a counted routine has to be wrapped before a region takes hold of it.
    wrapped = [(routine.identifier, "nested") for routine in counted]
    wrapped += [(identifier, "Region") for identifier in identifiers("region").values()]
    wrappers = [build.assign(name, build.call(by, build.name(name))) for name, by in wrapped]
    setups = symbols.routines["setup"].values()
    with _within_pythons_limits(symbols):
        code, origins = assemble([*routines.definitions, *wrappers], everything, routines.origins)
        builds.check(code)
    rolling = call_graph.rolling(symbols.routines["call"].values())
    return Program(
        code=code,
        origins=origins,
        board=symbols.board,
        roster=symbols.roster,
        dice=symbols.dice,
        fields=symbols.fields,
        columns=symbols.columns,
        verbs=routines.verbs,
        headers=routines.headers,
        setups=tuple((setup.identifier, bool(setup.params)) for setup in setups),
        phases=identifiers("phase"),
        facts=routines.facts,
        happenings=routines.happenings,
        regions=identifiers("region"),
        simple=tuple(each.identifier for each in symbols.routines["call"].values() if each.simple),
        tactics=identifiers("tactic"),
        statistics=statistics,
        drawing=drawing,
        timers=clocks,
        reported=for_reports,
        switches=symbols.resolution.switches(),
        rolling={each.identifier: each.name for each in rolling},
        final=tuple(each.identifier for each in rolling if never_returns(each, symbols)),
        formulas=call_graph.formulas(everything, symbols.roll),
        announcing=call_graph.announcing(everything, symbols.roll),
        asking=asking_phases(symbols),
        wording=phrasings,
        sentences=wording.sentences(symbols),
    )


def _statistics(symbols: Symbols) -> dict[str, tuple[str, ...]]:
    statistics = {}
    for _, member in symbols.members("statistic"):
        with symbols.collecting():
            for name in member.node.parts[1].parts:
                params = symbols.routine("event", name).params
                if not params or params[0][1].kind not in ("piece", "side"):
                    cause = f"'{name.text}' does not say whom it counts for."
                    raise error(name.place, cause, "Make its first value a side or a piece.")
            statistics[member.name] = tuple(name.text for name in member.node.parts[1].parts)
    return statistics


@contextmanager
def _within_pythons_limits(symbols: Symbols) -> Iterator[None]:
    try:
        yield
    except (RecursionError, SyntaxError, MemoryError):  # the last is its parser's word for depth
        place = symbols.resolution.game.heading.place
        raise error(place, "A rule has too many cases in one place.", "Split it up.") from None
