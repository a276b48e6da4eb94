"""Counter Attack's rule files stay easy to amend."""

from functools import cache

import pytest

from cadsl.faults import Place
from cadsl.language import extensions
from cadsl.language.endings import never_returns
from cadsl.language.symbols import Symbols
from cadsl.versions.loader import resolve_sources
from support import shipped

GAME = "counter-attack"
OVERLAYS = [(), ("core", "attack-v-defence"), ("outnumbered",), ("away-goal",), ("top-v-bottom",)]


@cache
def linked(overlays):
    place = Place("test", 1, 1)
    sources = shipped().sources(GAME, [], place)
    symbols = Symbols(
        resolve_sources(GAME, sources, None, overlays, dict.fromkeys(overlays, place))
    )
    extensions.link(symbols)
    return symbols


def field(*nodes):
    """A match's field by its name, and a piece's or a side's with a dot before it."""
    words = [each.text for node in nodes if node for each in node.walk() if each.kind == "word"]
    return words[0] if len(words) == 1 else f".{words[-1]}"


def statements(symbols, kind):
    for routine in symbols.all_routines():
        yield from ((routine, node) for node in routine.node.walk() if node.kind == kind)


@pytest.mark.parametrize("overlays", OVERLAYS)
def test_each_rule_alone_writes_its_state(overlays):
    symbols = linked(overlays)
    owners = {field(*state.node.parts[:2]): rule.id for rule, state in symbols.members("state")}
    writes = [(each.rule.id, field(node.parts[0])) for each, node in statements(symbols, "assign")]
    for name in ("ball", ".moved"):
        assert (owners[name], name) in writes
    assert [(rule, name) for rule, name in writes if owners.get(name, rule) != rule] == []


@pytest.mark.parametrize("overlays", OVERLAYS)
def test_a_call_that_never_returns_says_go_to(overlays):
    symbols = linked(overlays)
    leaving = {name for name, to in symbols.routines["call"].items() if never_returns(to, symbols)}
    calls = [node for _, node in statements(symbols, "call")]
    assert "end-action" in leaving
    assert [str(call.place) for call in calls if call.parts[0].text in leaving] == []
