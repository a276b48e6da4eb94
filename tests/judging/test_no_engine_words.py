"""Nothing that a player reads holds a name from the rule files' logic."""

import re

import pytest

from cadsl.checking import trials
from cadsl.faults import InputError
from cadsl.judging.replay import judge
from cadsl.judging.source import Source
from cadsl.judging.words import Words
from cadsl.language.wording import events_in
from support import ROOT, shipped

LEGAL_INCIDENTS = 6  # one in so many is read: there are thousands, in a few dozen sentences

# Hyphenated names that are ordinary words too.
ORDINARY = re.compile(
    r"\b(one-on-one|kick-off|throw-in|first-time pass|"
    r"roll-off|line-up|anti-aircraft|set-up|half-time|lay-off)"
)
TO_BE_WRITTEN = re.compile(r"(?<!\w)'[^']*'(?!\w)|\"[^\"]*\"")
LEAKS = re.compile(r"\b[A-Z]+\d+\.[a-z]\S*|one of:|\(unknown\)|[{}]|is not open|, or has had it")


def names_of(program):
    slots = [slot for verb in program.verbs.values() for slot in verb.slots]
    words = [word for slot in slots for word in slot.words]
    verbs = [verb.word for verb in program.verbs.values()]
    named = [name for line in program.wording if line.kind == "word" for name in line.names]
    every = [*program.fields, *program.phases, *program.facts, *program.switches, *verbs]
    return {name for name in (*every, *words, *named, *program.roster.attributes) if "-" in name}


def leaks(sentence, names):
    said = ORDINARY.sub("", TO_BE_WRITTEN.sub("", sentence).lower().replace("first-time shot", ""))
    return [*LEAKS.findall(sentence), *names.intersection(re.findall(r"[a-z]+(?:-[a-z]+)+", said))]


def read_by_a_player(verdict, rulebook):
    answer, words = verdict.answer, Words(rulebook, verdict.names)
    yield from (answer.headline, *answer.reasons, *answer.numbers, *answer.rests_on)
    yield answer.next or ""
    yield from (words.retell(said) for passage in verdict.story[-20:] for said in passage.sentences)


def logs_of(game):
    rulebook = shipped().load(game)
    for rule in rulebook.rules.values():
        for written in rule.examples:
            trial = trials.example(rule, written)
            yield trials.switched(rulebook, trial.lines), trial
    cases = sorted(
        p for p in (ROOT / "tests/cases").rglob("*") if p.suffix in (".match", ".incidents")
    )
    found = trials.of_logs([Source(str(path)) for path in cases], shipped(), [game], [])
    for number, (own, trial) in enumerate(found):
        refused = any("# illegal" in line.text for line in trial.lines)
        if refused or trial.kind != "incident" or number % LEGAL_INCIDENTS == 0:
            yield own, trial


@pytest.mark.parametrize("game", ["counter-attack", "counterstrike", "d20-football"])
def test_every_example_and_case_is_answered_in_a_players_words(game, monkeypatch):
    monkeypatch.setattr("cadsl.judging.replay.otherwise", lambda *_: ())  # a replay for each switch
    found, judged, names = {}, 0, names_of(shipped().load(game).program)
    for rulebook, trial in logs_of(game):
        try:
            verdict = judge(trial.read(rulebook), rulebook)
        except InputError:
            continue  # it is marked as refused
        judged += 1
        assert verdict.headline.endswith((".", "!")), trial.place
        for sentence in read_by_a_player(verdict, rulebook):
            for leak in leaks(sentence, names):
                found.setdefault(leak, f"{trial.place}: {sentence}")
        if verdict.verdict == "illegal" and verdict.rule == "actions":
            found.setdefault(verdict.reason, f"{trial.place} cites the rule 'actions'")
    assert judged > 50
    assert not found, "\n".join(f"{leak}: {where}" for leak, where in found.items())


def test_a_leak_would_be_seen():
    names = names_of(shipped().load("counter-attack").program)
    assert leaks("After any-other, H8.at is in-hands.", names)
    assert not leaks("Throw-in to Home. Write 'H8 high-pass H9'.", names)


@pytest.mark.parametrize("game", ["counter-attack", "counterstrike", "d20-football"])
def test_the_wording_names_real_events_and_every_fact(game):
    rulebook = shipped().load(game)
    program = rulebook.program
    assert {name for line in program.wording for name in events_in(line)} <= {*program.happenings}
    assert {line.rule for line in program.wording} <= {None, *rulebook.rules}
    worded = {line.names[0].split()[0] for line in program.wording if line.kind == "fact"}
    assert {*program.facts} <= worded
