"""The three to five sentences with which a proposal's report opens, and their form for a chat."""

import re
from pathlib import PurePath

from cadsl.comparison.bot_matches import Simulated
from cadsl.comparison.gainers import HANDFUL
from cadsl.comparison.intervals import CONFIDENCE, FEW
from cadsl.comparison.topics import Topic
from cadsl.comparison.totals import Impact, Totals
from cadsl.comparison.views.diff import counted
from cadsl.comparison.views.rates import between, logs_named, notable, often, per_match, rate
from cadsl.comparison.views.who_gains import by_chances, by_places, by_play
from cadsl.judging.chat import inert
from cadsl.language.prose import plain
from cadsl_engine.values import listed

MAX_NAMED = 3  # rules or numbers in one sentence
MAX_ABOUT = 220  # characters of an author's sentence


def summary(impact: Impact) -> list[str]:
    """What changes, how often it is felt, what it does, who gains, and how sure that is."""
    impact = impact.best_measured
    tally, played = impact.recorded, impact.simulated
    if impact.before.hash == impact.after.hash:
        said = ["It changes no logic, so it has no effect on any outcome.", _NOBODY]
    elif _only_the_table(impact):
        said = [by_places(impact), "No change was found in how a match is played."]
    elif impact.led_by_bots:
        said = _by_bots(impact, played) if played and played.pairs else _unmeasured(impact)
    elif tally.found_nothing:
        said = _never(impact)
    elif not tally.expectations.total.opportunities:
        said = [_felt(tally), _UNRECKONED]
    else:
        said = [_felt(tally), _effects(impact), by_chances(impact), _sure(impact)]
    return [_change(impact), *said]


def warnings(impact: Impact) -> list[str]:
    """What the trial found, with no folder named, and any change to a league's table."""
    found = []
    if impact.trial and (trouble := impact.trial.trouble):
        what = "a rule failed" if trouble.mishap.fault else "play could not go on"
        where = f"{PurePath(trouble.place.file).name}, line {trouble.place.line}"
        found.append(f"It is not ready for a vote: when bots played it, {what} ({where}).")
    if impact.tables and not _only_the_table(impact.best_measured):
        found.append(by_places(impact))
    if impact.trial and (untrue := len(impact.trial.untrue)):
        found.append(f"It makes {untrue:,} of the rulebook's examples untrue.")
    return found


def chat_message(impact: Impact) -> str:
    """The limits on its parts keep it within one message."""
    lines = [f"**Proposal: {inert(impact.title, 120)}**", ""]
    lines += [f"- {inert(each, 300)}" for each in summary(impact)]
    return "\n".join([*lines, "", inert(" ".join(warnings(impact)), 300)]).strip()


_NOBODY = "Nobody gains, and nobody loses."
_UNRECKONED = (
    "The chances could not be worked out, as happens when a log leaves out a rating, so its effect"
    " is unknown, and so is who gains."
)


def _only_the_table(impact: Impact) -> bool:
    played = impact.simulated
    alike = not played or played.alike == played.pairs
    unfelt = impact.recorded.found_nothing and alike and not impact.changes_choices
    return bool(impact.tables) and unfelt


def _change(impact: Impact) -> str:
    outline = impact.outline
    own = [re.split(r"(?<=[.?!]) (?=[A-Z])", " ".join(plain(t).split()))[0] for t in outline.about]
    if own and all(own) and sum(map(len, own)) <= MAX_ABOUT:
        rest = [each[0].lower() + each[1:] for each in own[1:]]
        return "; and ".join(each.rstrip(".?!") for each in [own[0], *rest]) + "."
    changes = [each for each in impact.changes if each.logic] or impact.changes
    if not changes:
        return "It leaves every rule as it is."
    titles = [f"“{each.title}”" for each in changes[:MAX_NAMED]]
    titles += [counted(len(changes) - MAX_NAMED, "other")] * (len(changes) > MAX_NAMED)
    numbers = [
        f"{name.rpartition('.')[2].replace('-', ' ')} goes from {old} to {new}"
        for name, (old, new) in [*outline.numbers.items()][:MAX_NAMED]
    ]
    added = _added_text(impact)
    if added and len(added) <= MAX_ABOUT and not numbers:
        return added
    told = f": {listed(numbers)}" if numbers else ""
    return f"It changes the rule{'s' * (len(changes) > 1)} {listed(titles)}{told}."


def _added_text(impact: Impact) -> str:
    """The paragraphs that it adds, if it adds one to every rule that it changes."""
    added = []
    for change in impact.changes:
        old, new = (plain(t).strip().split("\n\n") for t in (change.text_before, change.text_after))
        own = new[len(old) :] if change.text_before else new
        if not own:
            return ""
        added += own
    return " ".join(" ".join(added).split())


def _never(impact: Impact) -> list[str]:
    tally, outline = impact.recorded, impact.outline
    unused = [own for own in outline.actions if own and tally.words.isdisjoint(own)]
    why = ": play never reached what it changes"
    if traits := [f"“{each}”" for each in outline.traits if each not in tally.words]:
        why = f": no card has the trait {listed(traits, 'or')}"
    elif unused:
        why = f": nobody chose to {next(iter(unused[0].values()))}"
    elif tally.reached:
        why = ": wherever its rules applied, every chance stayed the same"
    said = [
        f"It never came into play in {logs_named(tally)}{why}.",
        f"So it would have had no effect there{_on_headings(impact)}, and nobody gains or loses.",
    ]
    if tally.in_play:
        said[0] = f"No outcome or chance was found to change in {logs_named(tally)}."
    if lost := max(tally.kinds["not-comparable"], tally.in_play):
        said.append(f"That leaves out {counted(lost, 'incident')} that could not be worked out.")
    elif traits:
        said.append("It would bear on the sides that field such a card.")
    else:
        said.append("It could still matter in a case that did not come up there.")
    if (played := impact.simulated) and played.pairs:
        said.append(_bots_found(impact, played))
    return said


def _on_headings(impact: Impact) -> str:
    return f" on {listed(list(impact.topics.headings), 'or')}" if impact.topics.headings else ""


def _felt(tally: Totals) -> str:
    times = f"{counted(tally.in_play, 'incident')} in {logs_named(tally)}"
    flips = f"and with the same dice {counted(tally.flips, 'outcome flips', 'outcomes flip')}"
    flips = flips if tally.flips else "though with the same dice no outcome is sure to flip"
    if not tally.of_matches:
        return f"It could make a difference to {times}, {flips}."
    felt = f"It would change the odds about {often(float(tally.in_play / tally.played))}"
    if tally.expected_flips >= HANDFUL:
        felt += f", and an outcome about {often(float(tally.expected_flips / tally.played))}"
    return f"{felt} ({times})."


def _named(impact: Impact) -> list[str]:
    """The changed measures that every summary speaks of, the proposal's own, and the largest."""
    shown = notable(impact)
    told = [each for each in shown if each in (*impact.topics.spoken, *impact.outline.statistics)]
    largest = max(shown, key=lambda each: abs(shown[each]), default=None)
    return told + [each for each in shown if each not in told and (each == largest or not told)][:1]


def _effects(impact: Impact) -> str:
    tally, topics, changes = impact.recorded, impact.topics, per_match(impact)
    if not changes:
        if tally.expectations.moved:
            return "What one side gains the other loses, so no total changes."
        return f"It has no direct effect{_on_headings(impact)}, nor on any other statistic."
    told = _named(impact)
    rates = [rate(topics[each], changes[each], a_match=tally.of_matches) for each in told]
    still = [word for word, own in topics.headings.items() if not {*own} & {*told}]
    slight = any(each in changes for word in still for each in topics.headings[word])
    rest = f"{'next to ' * slight}no direct change in {listed(still or ['anything'], 'or')}"
    if not rates:
        return f"Expect {rest if still else 'next to no change in any statistic'}."
    where = "that log" if tally.matches == 1 else "all these logs together"
    opening = "Expect about" if tally.of_matches else f"In {where}, expect"
    return f"{opening} {listed(rates)}{f', with {rest}' * bool(still)}."


def _sure(impact: Impact) -> str:
    tally, changes = impact.recorded, per_match(impact)
    exact = "These chances are exact for the choices that were made"
    if (played := impact.simulated) and played.pairs >= FEW:
        return _bots_found(impact, played)
    if tally.in_play < HANDFUL:
        few = counted(tally.in_play, "incident is", "incidents are")
        return f"{exact}, but {few} too few to go by."
    if tally.unreckoned * 10 > tally.in_play:
        return (
            f"{exact}, but leave out {counted(tally.unreckoned, 'incident')}, and so may mislead."
        )
    lead = next(iter(_named(impact)), None)
    if lead and tally.of_matches and (margin := tally.margin(lead)):
        span = _span(impact.topics[lead], changes[lead] - margin, changes[lead] + margin)
        return f"{span}, unless players change how they play."
    return f"{exact}, but players may choose otherwise under a new rule."


def _unmeasured(impact: Impact) -> list[str]:
    why = _CHOICES + "." if impact.changes_choices else "No recorded match could be used."
    bots = "finished no match under both sets of rules" if impact.simulated else "have not tried it"
    return [why, f"Bots {bots}, so its effect is unknown.", by_play(impact)]


_CHOICES = "It changes what players may choose, so recorded matches cannot measure it"


def _by_bots(impact: Impact, played: Simulated) -> list[str]:
    pairs = f"{counted(played.pairs, 'pair')} of matches"
    source = f"{_CHOICES}, and bots" if impact.changes_choices else "Bots"
    source += f" played {pairs}, with it and without"
    actions = impact.outline.new_actions
    times = {word: played.actions[word] / played.pairs for word in actions}
    if used := [f"“{word}” about {often(times[word])}" for word in actions if times[word]]:
        source += f", using {listed(used)}"
    if unused := [f"“{word}”" for word in actions if not times[word]]:
        source += f", but never tried {listed(unused, 'or')}"
    if unused and not used:
        why = "bots need a tactic for a new action"
        why = why if impact.outline.untaught else "its tactic never found a use for it"
        return [f"{source}.", f"So its effect is unknown, and so is who gains: {why}."]
    if played.alike == played.pairs and impact.changes_choices:
        unused_choice = "They never made a choice that it changes"
        return [f"{source}.", f"{unused_choice}, so its effect is unknown, and so is who gains."]
    if played.alike == played.pairs:
        none = f"Every pair went exactly alike, so it had no effect{_on_headings(impact)}."
        return [f"{source}.", none, "Nobody gained or lost in those matches."]
    topics, effects = impact.topics, {each.measure: each for each in played.effects}
    lead = next((effects[each] for each in (*topics.spoken, *effects) if each in effects), None)
    sure = "People may play it otherwise than bots do."
    if lead and lead.low is not None and lead.high is not None and played.pairs >= FEW:
        sure = f"{_span(topics[lead.measure], lead.low, lead.high)}, but people play otherwise."
    return [f"{source}.", _bots_found(impact, played), by_play(impact), sure]


def _bots_found(impact: Impact, played: Simulated) -> str:
    topics = impact.topics
    if played.alike == played.pairs:
        return f"Bots played {counted(played.pairs, 'pair')} of matches, and each went alike."
    wanted = [*topics.spoken, *impact.outline.statistics] or [e.measure for e in played.effects]
    clear = {e.measure: e.change for e in played.effects if e.clear and e.measure in wanted}
    still = [word for word, own in topics.headings.items() if not {*own} & {*clear}]
    rest = f"no change in {listed(still or ['any statistic'], 'or')} that luck could not explain"
    if played.pairs < FEW:
        few = counted(played.pairs, "pair of matches is", "pairs of matches are")
        return f"{few} too few to tell an effect{_on_headings(impact)} from luck."
    if not clear:
        return f"The bots' matches show {rest}."
    rates = [rate(topics[measure], change) for measure, change in clear.items()][:MAX_NAMED]
    return f"The bots' matches show about {listed(rates)}{f', and {rest}' * bool(still)}."


def _span(topic: Topic, low: float, high: float) -> str:
    span = between(topic, low, high)
    return f"On average, 100 such matches have {span} ({CONFIDENCE:.0%} sure)"
