"""Habits that the shipped rule files keep, so that an organiser can follow and amend them."""

from functools import cache

import pytest

from cadsl.language import extensions
from cadsl.language.endings import never_returns
from cadsl.language.symbols import Symbols
from cadsl.versions.compiling import resolve_sources
from support import shipped


@cache
def declared(game, revision=""):
    """What each version declares, and each overlay or proposal on the version that it needs."""
    sources = shipped().sources_in(game, revision)
    found = []
    for name, edition in shipped().load(game, pin=revision or None).editions.items():
        alone = edition.kind in ("version", "draft")
        version, overlays = (name, ()) if alone else (None, (name,))
        found.append(Symbols(resolve_sources(game, sources, version, overlays, {})))
        extensions.link(found[-1])
    return found


def statements(game, revision, kind):
    for symbols in declared(game, revision):
        for routine in symbols.all_routines():
            yield from ((symbols, routine, n) for n in routine.node.walk() if n.kind == kind)


def foreign_writes(game, revision=""):
    found = set()
    for symbols, routine, node in statements(game, revision, "assign"):
        target = node.parts[0]
        field = symbols.fields.get((target.parts[1] if target.kind == "dot" else target).text)
        is_state = field and (target.kind == "dot") == (field.owner in ("piece", "side"))
        if is_state and field.rule != routine.rule.id:
            found.add(f"{node.place}: {routine.rule.id} writes {field.slot.name} of {field.rule}")
    return sorted(found)


def plain_calls_that_never_return(game, revision=""):
    return sorted(
        {
            f"{node.place}: {node.parts[0].text}"
            for symbols, _, node in statements(game, revision, "call")
            if (called := symbols.routines["call"].get(node.parts[0].text))
            and never_returns(called, symbols)
        }
    )


@pytest.mark.parametrize("game", shipped().library.games())
def test_state_is_written_only_by_the_rule_that_declares_it(game):
    assert foreign_writes(game) == []


@pytest.mark.parametrize("game", shipped().library.games())
def test_a_procedure_that_never_returns_is_reached_only_by_go_to(game):
    assert plain_calls_that_never_return(game) == []


def test_both_checks_find_fault_with_the_first_release():
    written = "shootout writes winded of agility"
    assert any(each.endswith(written) for each in foreign_writes("d20-football", "0.1"))
    calls = plain_calls_that_never_return("d20-football", "0.1")
    assert any(each.endswith("score-goal") for each in calls)
