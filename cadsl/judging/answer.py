"""Words a verdict, once, for every place that shows it: `answer(grounds, rulebook)`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cadsl.judging import phrases
from cadsl.judging.incident import Incident, Met, side_of
from cadsl.judging.narration import tell_roll
from cadsl.judging.verdict import Alternative, Answer, ClaimResult, Grounds
from cadsl.judging.words import Phrase, Verbatim, Words, joined
from cadsl.language.prose import plain
from cadsl.language.rulebook import Rulebook
from cadsl.logs.typed import READ_AS
from cadsl_engine import messages
from cadsl_engine.answers import Opening
from cadsl_engine.events import ROLLED, RawEvent, Rolled
from cadsl_engine.inputs import ROLLS
from cadsl_engine.program import DUE

MAX_NUMBERS = 6
CLAIMED = "claimed"  # a test of wording: the name of what the verdict's claim is about


class _Told(NamedTuple):
    """What an incident came to. It has not `ended` if all that can be said is how it began."""

    sentences: list[str]
    reasons: list[str]
    rule: str | None
    ended: bool
    events: Sequence[RawEvent]


def answer(grounds: Grounds, rulebook: Rulebook, translations: Mapping[str, str] = {}) -> Answer:
    """For another language, give the translated rulebook and the sentences by their English."""
    words = Words(rulebook, grounds.names, translations)
    sentences, reasons, cited, _, events = _finding(grounds, words)
    rule = rulebook.rules.get(cited or "")
    rolls = [Rolled(*event[3]) for event in events if event[0] == ROLLED][-MAX_NUMBERS:]
    return Answer(
        verdict=grounds.verdict,
        label=words.say(phrases.LABELS[grounds.verdict]),
        headline=" ".join(sentences),
        reasons=tuple(dict.fromkeys(each for each in reasons if each not in sentences)),
        numbers=tuple(words.retell(tell_roll(roll, ())) for roll in rolls),
        line=grounds.line,
        text=grounds.text,
        rule=rule.id if rule else None,
        rule_title=rule.title if rule else None,
        rule_text=plain(rule.text) if rule else None,
        rests_on=(*map(words.retell, grounds.notes), *credits(words)),
        read_as=tuple(words.retell(note) for note in grounds.notes if READ_AS.match(note)),
        readings=tuple(
            _one_line(rulebook.rules[owner].readings[name])
            for owner, name in grounds.relied
            if name in rulebook.rules[owner].readings
        ),
        otherwise=tuple(alternative(each, grounds, words) for each in grounds.alternatives),
        next=next_step(grounds, words),
        rules=words.say(
            phrases.RULES, game=Verbatim(rulebook.title), version=Verbatim(version_title(words))
        ),
        at_line=grounds.text
        and words.say(phrases.LINE, line=grounds.line, text=Verbatim(grounds.text)),
        under_rule=words.say(phrases.RULE, title=Verbatim(rule.title)) if rule else None,
    )


def credits(words: Words) -> list[str]:
    return [words.say(phrases.TRANSLATED_BY, who=Verbatim(n)) for n in words.rulebook.translators]


def headline(grounds: Grounds, words: Words) -> str:
    return " ".join(_finding(grounds, words).sentences)


def cited_rule(grounds: Grounds, words: Words) -> str | None:
    return _finding(grounds, words).rule


def claim_reason(grounds: Grounds, words: Words) -> str:
    """Why a claim is not true, for a verdict's `reason`."""
    found = _finding(grounds, words)
    due = next_step(grounds, words) if grounds.verdict == "undecided" else None
    return " ".join(dict.fromkeys([*found.sentences, *found.reasons[-1:], *filter(None, [due])]))


def version_title(words: Words) -> str:
    """Such as `Season 7, with By the guide`."""
    rulebook = words.rulebook
    title, *overlays = (rulebook.editions[n].title for n in (rulebook.version, *rulebook.overlays))
    if rulebook.revision:
        title = words.say(
            phrases.OF_RELEASE, rules=Verbatim(title), release=Verbatim(rulebook.revision)
        )
    if not overlays:
        return title
    return words.say(
        phrases.RULES_WITH, rules=Verbatim(title), overlays=tuple(map(Verbatim, overlays))
    )


def alternative(other: Alternative, ours: Grounds, words: Words) -> str:
    """What a disputed point, taken the other way, would give."""
    rulebook, theirs = words.rulebook, other.grounds
    if other.overlay:
        title = rulebook.editions[other.overlay].title
        whole = title.startswith("By ") or words.translations
        lead = title if whole else words.say(phrases.UNDER, rules=Verbatim(title))
    else:
        usual = any(rulebook.program.switches[name] for _, name in other.switches)
        lead = words.say(phrases.USUAL_RULES if usual else phrases.OTHER_READING)
    said = _finding(theirs, words).sentences
    if ours.verdict == "illegal" and theirs.verdict in ("legal", "true-claim"):
        said = [words.say(phrases.IS_LEGAL)]
    elif ours.verdict == "illegal" and (theirs.line or 0) > (ours.line or 0):
        said = [words.say(phrases.LINE_IS_LEGAL, line=ours.line)]
    elif theirs.verdict == "illegal":
        said = [words.say(phrases.LINE_NOT_ALLOWED, line=theirs.line), *said[1:]]
    elif said == _finding(ours, words).sentences:
        changed = [(name, now) for name, now in theirs.facts.items() if ours.facts.get(name) != now]
        said = [words.fact(*each) for each in changed[:2]]
        said = said or [next_step(theirs, words) or ""]
    for rule, name in other.switches:
        switch = rulebook.rules[rule].switches[name]
        said.append(_one_line(switch.no if rulebook.program.switches[name] else switch.yes))
    whole_text = Verbatim(" ".join(filter(None, said)))
    return words.say(phrases.OTHER_RULES, rules=Verbatim(lead), headline=whole_text)


def next_step(grounds: Grounds, words: Words) -> str | None:
    """The roll that is due, or else what those who are asked first can do."""
    if due := _roll_due(grounds.pending):
        return _about_roll(due, words, phrases.NEXT_ROLL, phrases.NEXT_DIE)
    program = words.rulebook.program
    if grounds.pending and (met := Incident(program, grounds.events, grounds.facts).first("next")):
        return words.say(met.line.text, **met.values)
    choices = [
        each for each in grounds.pending if each.verb != ROLLS and words.is_listed(each.verb)
    ]
    by_side: dict[str | None, list[Opening]] = {}
    for each in choices:
        sides = [*dict.fromkeys(side_of(program, who) for who in each.who)] or [None]
        if each.required == choices[0].required:
            for side in (side for side in sides if each.required or side in (by_side or sides)):
                by_side.setdefault(side, []).append(each)
    clauses = []
    for side, able in by_side.items():
        actors = {who for each in able for who in each.who if side_of(program, who) == side}
        who = actors.pop() if len(actors) == 1 else side or Phrase(phrases.ANYONE)
        verbs = [*map(Phrase, dict.fromkeys(words.verb(each.verb) for each in able))]
        clauses.append(Phrase(phrases.CAN, {"who": who, "verbs": joined(verbs, phrases.OR)}))
    if not clauses:
        return None
    return words.say(phrases.NEXT_CHOICE, options=joined(clauses, phrases.EITHER_CLAUSE))


def _finding(grounds: Grounds, words: Words) -> _Told:
    told = _incident(grounds, words)
    if grounds.claim:
        return _claim(grounds, grounds.claim, told, words)
    if grounds.verdict == "legal":
        return told._replace(rule=told.rule or grounds.rule)
    said = words.recognise(grounds.reason or "")
    first, *rest = [words.say(each.pattern, **each.values) for each in said]
    if grounds.verdict == "unreadable":
        return _Told([words.say(phrases.TOO_LITTLE), first], rest, None, False, ())
    lead = words.say(phrases.STANDS if grounds.verdict == "stands" else phrases.NOT_ALLOWED)
    after_dice = bool(told.events) and any(
        kind == ROLLED and line == told.events[-1][2] for kind, _, line, _ in told.events
    )
    found = _Told([lead, first], rest, grounds.rule, True, told.events if after_dice else ())
    program, word = words.rulebook.program, grounds.word
    vague = said[0].pattern in messages.OUT_OF_PLACE
    verb_rule = next((verb.rule for verb in program.verbs.values() if verb.word == word), None)
    closed = verb_rule and all(each.verb != word for each in grounds.pending)
    stopped = told.ended and Incident(program, grounds.events, grounds.facts).first("next")
    # What has just happened is the cause, if the refusal names none or play has stopped.
    cause = [" ".join(told.sentences), *told.reasons, *rest]
    if said[0].pattern == messages.GAME_OVER and told.ended:
        return found._replace(reasons=cause)
    if (stopped and closed and grounds.rule != verb_rule) or (
        vague and told.ended and not verb_rule
    ):
        return found._replace(reasons=cause, rule=told.rule)
    if words.is_general(grounds.rule) or (
        vague and all(o.rule != grounds.rule for o in grounds.pending)
    ):
        instead = [verb_rule, told.rule, *(each.rule for each in grounds.pending)]
        better = (rule for rule in instead if rule and not words.is_general(rule))
        found = found._replace(rule=next(better, grounds.rule))
    return found._replace(reasons=cause) if vague and told.ended else found


def _incident(grounds: Grounds, words: Words) -> _Told:
    program, events, due = words.rulebook.program, grounds.events, _roll_due(grounds.pending)
    spoken = [
        e for e in events if e[0] not in program.happenings or not program.happenings[e[0]].note
    ]
    signs = {DUE: due.detail} if due else {}
    signs |= {CLAIMED: grounds.claim.fact.rpartition(".")[2]} if grounds.claim else {}
    incident = Incident(program, events, {**grounds.facts, **signs})

    def say(met: Met) -> str:
        return words.say(met.line.text, **met.values)

    minor = Incident(program, spoken[-1:], grounds.facts).first("minor")
    if minor and not due and not grounds.claim:
        return _Told([say(minor)], [], minor.rule, False, spoken[-1:])
    lead, reasons = incident.first("headline"), incident.every("reason")
    if lead:
        sentences, rule = [say(lead)], lead.rule
    elif due:
        sentences, rule = [_about_roll(due, words, phrases.ROLL_DUE, phrases.DIE_DUE)], due.rule
    elif (opening := incident.first("begins")) and opening.line.text:
        sentences, rule = [say(opening)], opening.rule
    else:
        sentences, rule = [*map(words.retell, grounds.narrated)], spoken[-1][1] if spoken else None
    sentences += map(say, incident.every("then"))
    plain_one = words.say(phrases.ALL_LEGAL if grounds.played else phrases.NOTHING_PLAYED)
    rule = next((met.line.rule for met in reasons if met.line.rule), rule)
    said = [*dict.fromkeys(sentences)] or [plain_one]
    return _Told(said, [*map(say, reasons)], rule, lead is not None, events)


def _claim(grounds: Grounds, claim: ClaimResult, told: _Told, words: Words) -> _Told:
    if claim.actual == "unknown":
        said = [
            words.say(phrases.CLAIM_UNKNOWN),
            words.say(grounds.reason or "", who=grounds.doubted),
        ]
        return _Told(said, [], grounds.rule, False, ())
    if grounds.named:
        state = words.say(grounds.reason) if grounds.reason else ""
    else:
        state = words.fact(claim.fact, claim.actual)
    happened = told.sentences if told.ended else []
    if claim.status == "undecided":
        said = [words.say(phrases.CLAIM_OPEN), chance_of(claim, words)]
        reasons = [" ".join(happened), *told.reasons]
        return _Told(said, [*filter(None, reasons)], grounds.rule, False, told.events)
    # A claim that something happened is answered by saying that it did not, before what did.
    if grounds.named and happened and happened[0].startswith(state.rstrip(".")):
        state = ""
    said = [state, *happened] if grounds.named or not happened else happened
    if claim.status == "true":
        said = [*said, words.say(phrases.CLAIM_TRUE)]
    else:
        said = [words.say(phrases.CLAIM_FALSE), *said]
    story = "" if happened or grounds.named else words.retell(" ".join(grounds.narrated))
    reasons = [story, *told.reasons, state]
    decided = told.rule if told.reasons and happened else None
    rule = decided or grounds.rule or told.rule
    return _Told([*filter(None, said)], [*filter(None, reasons)], rule, True, told.events)


def chance_of(claim: ClaimResult, words: Words) -> str:
    if claim.chance is None:
        return words.say(phrases.SOME_CHANCE)
    from fractions import Fraction

    chance = Fraction(claim.chance)
    patterns = phrases.SURE, phrases.ONE_CHANCE, phrases.CHANCE
    if claim.holds:
        chance = 1 - chance
        patterns = phrases.SURE_AGAINST, phrases.ONE_CHANCE_AGAINST, phrases.CHANCE_AGAINST
    pattern = patterns[0 if chance == 1 else 1 if chance.numerator == 1 else 2]
    return words.say(pattern, count=chance.numerator, all=chance.denominator)


def _roll_due(pending: Sequence[Opening]) -> Opening | None:
    return next((each for each in pending if each.required and each.verb == ROLLS), None)


def _about_roll(due: Opening, words: Words, by_player: str, by_official: str) -> str:
    official = due.who[0] in words.rulebook.program.roster.officials
    return words.say(by_official if official else by_player, who=due.who[0], roll=due.detail)


def _one_line(prose: str) -> str:
    return " ".join(plain(prose).split())
